package members;

import java.util.Optional;
import java.util.concurrent.CompletableFuture;

/** A lookup that an event loop may call. */
public interface AsyncMembers {
  CompletableFuture<Optional<Member>> find(MemberNumber number);
}
