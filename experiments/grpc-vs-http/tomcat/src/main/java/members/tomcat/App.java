package members.tomcat;

import members.http.Refusals;
import members.jpa.JpaMembers;
import org.springframework.boot.SpringApplication;
import org.springframework.boot.autoconfigure.SpringBootApplication;
import org.springframework.context.annotation.Import;

@SpringBootApplication
@Import({JpaMembers.class, Refusals.class})
public class App {
  public static void main(String[] args) {
    SpringApplication.run(App.class, args);
  }
}
