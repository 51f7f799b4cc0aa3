package members.grpc;

import io.grpc.Status;
import io.grpc.stub.StreamObserver;
import members.AsyncMembers;
import members.MemberNumber;
import members.proto.FindReply;
import members.proto.FindRequest;
import members.proto.MembersGrpc;
import org.springframework.grpc.server.service.GrpcService;

@GrpcService
public class MemberService extends MembersGrpc.MembersImplBase {
  private static final Status UNKNOWN_MEMBER = Status.NOT_FOUND.withDescription("No such member.");

  private final AsyncMembers members;

  MemberService(AsyncMembers members) {
    this.members = members;
  }

  @Override
  public void find(FindRequest request, StreamObserver<FindReply> replies) {
    var unused =
        members
            .find(new MemberNumber(request.getNumber()))
            .thenApply(member -> member.orElseThrow(UNKNOWN_MEMBER::asRuntimeException))
            .whenComplete(
                (member, failure) -> {
                  if (failure == null) {
                    replies.onNext(FindReply.newBuilder().setId(member.id()).build());
                    replies.onCompleted();
                  } else {
                    replies.onError(GrpcSetup.refusal(failure.getCause()));
                  }
                });
  }
}
