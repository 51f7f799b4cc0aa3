package pipelines.variants;

import static org.assertj.core.api.Assertions.assertThat;

import java.time.Duration;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicLong;
import org.junit.jupiter.api.Test;
import reactor.core.publisher.Flux;
import reactor.test.StepVerifier;

class OperatorsTest {
  private static final Duration PATIENCE = Duration.ofSeconds(60);
  private final CompletableFuture<Void> gate = new CompletableFuture<>();
  private final AtomicLong taken = new AtomicLong();
  private final Flux<Integer> tenItems =
      Flux.range(0, 10).doOnNext(item -> taken.incrementAndGet());

  /** Holds item 0 until the gate opens. */
  private int firstIsSlow(int item) {
    if (item == 0) {
      gate.join();
    }
    return item;
  }

  @Test
  void anOrderedWindowWaitsForItsSlowestItem() {
    StepVerifier.create(tenItems.transform(Operators.inOrder(this::firstIsSlow, 4)))
        .expectSubscription()
        .expectNoEvent(Duration.ofMillis(200))
        .then(() -> assertThat(taken).hasValue(4))
        .then(() -> gate.complete(null))
        .expectNext(0, 1, 2, 3, 4, 5, 6, 7, 8, 9)
        .expectComplete()
        .verify(PATIENCE);
  }

  @Test
  void anUnorderedWindowLetsTheOthersPass() {
    StepVerifier.create(tenItems.transform(Operators.anyOrder(this::firstIsSlow, 4, 4)))
        .expectNextCount(9)
        .then(() -> gate.complete(null))
        .expectNext(0)
        .expectComplete()
        .verify(PATIENCE);
  }

  @Test
  void aFailedStepEndsTheFlux() {
    StepVerifier.create(Flux.just(0).transform(Operators.inOrder(item -> 1 / item, 4)))
        .expectError(ArithmeticException.class)
        .verify(PATIENCE);
  }
}
