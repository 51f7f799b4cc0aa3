package members.client;

import io.grpc.Status;
import io.grpc.StatusRuntimeException;
import members.proto.FindRequest;
import members.proto.MembersGrpc;
import members.proto.MembersGrpc.MembersBlockingStub;
import org.springframework.boot.SpringApplication;
import org.springframework.boot.autoconfigure.SpringBootApplication;
import org.springframework.grpc.client.GrpcChannelFactory;

/** Takes a server's host:port and member numbers, and prints each one's id or status. */
@SpringBootApplication
public class App {
  public static void main(String[] args) {
    try (var context =
        SpringApplication.run(
            App.class, "--spring.main.banner-mode=off", "--logging.level.root=error")) {
      var channel = context.getBean(GrpcChannelFactory.class).createChannel("static://" + args[0]);
      MembersBlockingStub members = MembersGrpc.newBlockingStub(channel);
      for (int index = 1; index < args.length; index++) {
        System.out.println(answerFor(members, args[index]));
      }
    }
  }

  private static String answerFor(MembersBlockingStub members, String number) {
    try {
      return members.find(FindRequest.newBuilder().setNumber(number).build()).getId();
    } catch (StatusRuntimeException refusal) {
      Status status = refusal.getStatus();
      return status.getCode() + ": " + status.getDescription();
    }
  }
}
