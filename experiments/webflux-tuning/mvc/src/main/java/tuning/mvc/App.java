package tuning.mvc;

import static org.springframework.web.servlet.function.RouterFunctions.route;
import static org.springframework.web.servlet.function.ServerResponse.ok;

import org.springframework.boot.SpringApplication;
import org.springframework.boot.autoconfigure.SpringBootApplication;
import org.springframework.context.annotation.Bean;
import org.springframework.context.annotation.Import;
import org.springframework.web.servlet.function.RouterFunction;
import org.springframework.web.servlet.function.ServerResponse;
import tuning.LineCounts;
import tuning.RedisConnection;

@SpringBootApplication
@Import(RedisConnection.class)
public class App {
  public static void main(String[] args) {
    SpringApplication.run(App.class, args);
  }

  /** Functional routes, as in the WebFlux app, so that the two differ in their stack alone. */
  @Bean
  RouterFunction<ServerResponse> routes(Lookup lookup) {
    return route()
        .POST("/ads", lookup)
        .GET("/metrics", request -> ok().body(LineCounts.read()))
        .build();
  }
}
