package members.r2dbc;

import io.r2dbc.pool.ConnectionPool;
import members.grpc.GrpcSetup;
import org.springframework.beans.factory.SmartInitializingSingleton;
import org.springframework.boot.SpringApplication;
import org.springframework.boot.autoconfigure.SpringBootApplication;
import org.springframework.context.annotation.Bean;
import org.springframework.context.annotation.Import;

@SpringBootApplication
@Import(GrpcSetup.class)
public class App {
  public static void main(String[] args) {
    SpringApplication.run(App.class, args);
  }

  /** Connections that a request opened would all stay on that request's event loop. */
  @Bean
  SmartInitializingSingleton fillPool(ConnectionPool pool) {
    return () -> pool.warmup().block();
  }
}
