package members.r2dbc;

import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import members.AsyncMembers;
import members.Member;
import members.MemberNumber;
import org.springframework.stereotype.Component;

/** No thread waits for the database. */
@Component
class ReactiveMembers implements AsyncMembers {
  private final MemberRepository repository;

  ReactiveMembers(MemberRepository repository) {
    this.repository = repository;
  }

  @Override
  public CompletableFuture<Optional<Member>> find(MemberNumber number) {
    return repository.idOf(number.digits()).map(Member::new).singleOptional().toFuture();
  }
}
