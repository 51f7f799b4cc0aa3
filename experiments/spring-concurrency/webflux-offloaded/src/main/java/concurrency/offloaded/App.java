package concurrency.offloaded;

import concurrency.jdbc.JdbcNotes;
import concurrency.offloop.NotesOffLoop;
import org.springframework.boot.SpringApplication;
import org.springframework.boot.autoconfigure.SpringBootApplication;
import org.springframework.context.annotation.Import;

@SpringBootApplication
@Import({JdbcNotes.class, NotesOffLoop.class})
public class App {
  public static void main(String[] args) {
    SpringApplication.run(App.class, args);
  }
}
