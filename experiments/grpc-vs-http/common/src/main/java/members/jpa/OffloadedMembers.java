package members.jpa;

import static java.util.concurrent.TimeUnit.SECONDS;

import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.ThreadPoolExecutor;
import members.AsyncMembers;
import members.Member;
import members.MemberNumber;
import org.springframework.beans.factory.annotation.Value;
import org.springframework.context.annotation.Import;

/** JPA blocks, so it runs on a thread for each database connection. */
@Import(JpaMembers.class)
public class OffloadedMembers implements AsyncMembers, AutoCloseable {
  private static final int MOST_WAITING = 100_000;

  private final JpaMembers members;
  private final ExecutorService threads;

  OffloadedMembers(JpaMembers members, @Value("${members.pool-size}") int size) {
    this.members = members;
    threads =
        new ThreadPoolExecutor(size, size, 0, SECONDS, new LinkedBlockingQueue<>(MOST_WAITING));
  }

  @Override
  public CompletableFuture<Optional<Member>> find(MemberNumber number) {
    return CompletableFuture.supplyAsync(() -> members.find(number), threads);
  }

  @Override
  public void close() {
    threads.close();
  }
}
