package concurrency.r2dbc;

import concurrency.onloop.WorkOnLoop;
import org.springframework.boot.SpringApplication;
import org.springframework.boot.autoconfigure.SpringBootApplication;
import org.springframework.context.annotation.Import;

@SpringBootApplication
@Import(WorkOnLoop.class)
public class App {
  public static void main(String[] args) {
    SpringApplication.run(App.class, args);
  }
}
