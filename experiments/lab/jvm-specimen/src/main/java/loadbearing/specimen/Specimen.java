package loadbearing.specimen;

import org.springframework.boot.SpringApplication;
import org.springframework.boot.autoconfigure.SpringBootApplication;
import org.springframework.web.bind.annotation.GetMapping;
import org.springframework.web.bind.annotation.RestController;
import reactor.core.publisher.Mono;

/** A server that does no work of its own, so that what varies is the JVM's warm-up and noise. */
@SpringBootApplication
@RestController
public class Specimen {
  public static void main(String[] args) {
    SpringApplication.run(Specimen.class, args);
  }

  @GetMapping("/ok")
  Mono<String> ok() {
    return Mono.just("ok");
  }
}
