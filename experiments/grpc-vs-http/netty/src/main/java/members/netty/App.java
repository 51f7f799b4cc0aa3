package members.netty;

import members.http.Refusals;
import members.jpa.OffloadedMembers;
import org.springframework.boot.SpringApplication;
import org.springframework.boot.autoconfigure.SpringBootApplication;
import org.springframework.context.annotation.Import;

@SpringBootApplication
@Import({OffloadedMembers.class, Refusals.class})
public class App {
  public static void main(String[] args) {
    SpringApplication.run(App.class, args);
  }
}
