package concurrency.webfluxjdbc;

import concurrency.jdbc.JdbcNotes;
import concurrency.jpa.JpaNotes;
import concurrency.offloop.NotesOffLoop;
import concurrency.onloop.NotesOnLoop;
import concurrency.onloop.WorkOnLoop;
import org.springframework.boot.SpringApplication;
import org.springframework.boot.autoconfigure.SpringBootApplication;
import org.springframework.context.annotation.Configuration;
import org.springframework.context.annotation.Import;
import org.springframework.context.annotation.Profile;

@SpringBootApplication
@Import(WorkOnLoop.class)
public class App {
  public static void main(String[] args) {
    SpringApplication.run(App.class, args);
  }

  @Configuration
  @Profile("default")
  @Import({JpaNotes.class, NotesOnLoop.class})
  static class AsPublished {}

  @Configuration
  @Profile("off-loop")
  @Import({JpaNotes.class, NotesOffLoop.class})
  static class OffLoop {}

  @Configuration
  @Profile("one-trip")
  @Import({JdbcNotes.class, NotesOnLoop.class})
  static class OneTrip {}
}
