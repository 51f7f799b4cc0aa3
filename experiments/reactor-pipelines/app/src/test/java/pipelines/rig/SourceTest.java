package pipelines.rig;

import static org.assertj.core.api.Assertions.assertThat;

import java.time.Duration;
import java.util.List;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicReference;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import reactor.core.scheduler.Schedulers;
import reactor.test.StepVerifier;

@Timeout(value = 60, threadMode = Timeout.ThreadMode.SEPARATE_THREAD)
class SourceTest {
  private final Ledger ledger = new Ledger(false);
  private final Source source = new Source(new Load(10_000, 100, List.of(0, 4, 9), 1), ledger);

  @AfterEach
  void close() {
    source.close();
  }

  @Test
  void pulledEmitsOnlyWhatIsAskedFor() {
    StepVerifier.create(source.pulled(), 3)
        .expectNextCount(3)
        .expectNoEvent(Duration.ofMillis(200))
        .then(() -> assertThat(ledger.count(Stage.SOURCE)).isEqualTo(3))
        .then(() -> assertThat(source.due()).isEqualTo(100))
        .then(() -> assertThat(source.unsent()).isZero())
        .thenRequest(Long.MAX_VALUE)
        .expectNextCount(97)
        .verifyComplete();
  }

  /** A worker may still ask for more just after the last item, and must not be rejected. */
  @Test
  void itsThreadTakesRequestsUntilItIsClosed() throws InterruptedException {
    AtomicReference<ExecutorService> thread = new AtomicReference<>();
    Schedulers.addExecutorServiceDecorator(
        "watch",
        (scheduler, executor) -> {
          thread.set(executor);
          return executor;
        });
    try {
      source.pulled().blockLast();
    } finally {
      Schedulers.removeExecutorServiceDecorator("watch");
    }
    assertThat(thread.get().awaitTermination(500, TimeUnit.MILLISECONDS)).isFalse();
    source.close();
    assertThat(thread.get().isShutdown()).isTrue();
  }

  @Test
  void pushedBuffersWhatIsNotAskedFor() {
    StepVerifier.create(source.pushed(), 3)
        .expectNextCount(3)
        .then(
            () -> {
              while (ledger.count(Stage.SOURCE) < 100) {
                Thread.onSpinWait();
              }
            })
        .thenRequest(Long.MAX_VALUE)
        .expectNextCount(97)
        .verifyComplete();
  }

  @Test
  void itemsAreDueEvenlyNeverLeaveEarlyAndDrawEveryDelay() {
    List<Item> items = source.pulled().collectList().block();
    assertThat(items.getLast().dueNanos - items.getFirst().dueNanos).isEqualTo(9_900_000);
    assertThat(items).allMatch(item -> item.emittedNanos >= item.dueNanos);
    assertThat(items).extracting(item -> item.step1Ms).containsOnly(0);
    assertThat(items).extracting(item -> item.step2Ms).containsOnly(0, 1, 2, 3, 4);
  }
}
