package members.grpcjdbc;

import members.grpc.GrpcSetup;
import members.jpa.OffloadedMembers;
import org.springframework.boot.SpringApplication;
import org.springframework.boot.autoconfigure.SpringBootApplication;
import org.springframework.context.annotation.Import;

@SpringBootApplication
@Import({OffloadedMembers.class, GrpcSetup.class})
public class App {
  public static void main(String[] args) {
    SpringApplication.run(App.class, args);
  }
}
