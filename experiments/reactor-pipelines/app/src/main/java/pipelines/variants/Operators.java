package pipelines.variants;

import static pipelines.rig.Shape.LANES;

import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.function.Function;
import java.util.function.IntFunction;
import java.util.function.UnaryOperator;
import pipelines.rig.Item;
import pipelines.rig.Shape;
import pipelines.rig.Work;
import reactor.core.publisher.Flux;
import reactor.core.publisher.Mono;
import reactor.core.scheduler.Schedulers;
import reactor.util.concurrent.Queues;

/** Ways to run a blocking step, each on a pool of its own that ends with the flux. */
final class Operators {
  /** Emits in the order received. A slow item holds the window shut for those behind it. */
  static <T> UnaryOperator<Flux<T>> inOrder(UnaryOperator<T> step, int window) {
    return items -> onPool(step, window, call -> items.flatMapSequential(call, window, 1));
  }

  /** Emits each item as it ends. Up to {@code window} are running, or waiting for a thread. */
  static <T> UnaryOperator<Flux<T>> anyOrder(UnaryOperator<T> step, int threads, int window) {
    return items -> onPool(step, threads, call -> items.flatMap(call, window, 1));
  }

  /** The same, with flatMap's default window of 256. */
  static <T> UnaryOperator<Flux<T>> anyOrder(UnaryOperator<T> step, int threads) {
    return anyOrder(step, threads, Queues.SMALL_BUFFER_SIZE);
  }

  /** The final stage as 16 lanes, each with its share of the threads. */
  static Flux<Item> lanes(IntFunction<Flux<Item>> feed, Work work, Shape shape) {
    int threads = shape.finalThreads() / LANES;
    return Flux.range(0, LANES)
        .flatMap(
            lane ->
                feed.apply(lane).transform(anyOrder(item -> work.finishIn(lane, item), threads)));
  }

  private static <T> Flux<T> onPool(
      UnaryOperator<T> step, int threads, Function<Function<T, Mono<T>>, Flux<T>> operator) {
    return Flux.using(
        () -> Executors.newFixedThreadPool(threads),
        pool -> {
          var scheduler = Schedulers.fromExecutorService(pool);
          return operator.apply(
              item -> Mono.fromCallable(() -> step.apply(item)).subscribeOn(scheduler));
        },
        ExecutorService::shutdown);
  }

  private Operators() {}
}
