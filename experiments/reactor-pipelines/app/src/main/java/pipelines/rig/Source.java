package pipelines.rig;

import java.lang.management.ManagementFactory;
import java.util.OptionalDouble;
import java.util.SplittableRandom;
import java.util.concurrent.locks.LockSupport;
import org.jspecify.annotations.Nullable;
import reactor.core.publisher.Flux;
import reactor.core.scheduler.Scheduler;
import reactor.core.scheduler.Schedulers;

/** Emits items on a fixed schedule, sleeping between them and catching up after a late wake. */
public final class Source {
  private final Load load;
  private final Ledger ledger;
  private final SplittableRandom random;
  private final Scheduler ownThread = Schedulers.newBoundedElastic(1, Integer.MAX_VALUE, "source");
  private long nextId;
  private volatile long beganNanos;
  private volatile @Nullable Thread emitter;
  private volatile boolean pushing;
  private volatile boolean stopped;

  Source(Load load, Ledger ledger) {
    this.load = load;
    this.ledger = ledger;
    this.random = new SplittableRandom(load.seed());
  }

  /** Waits until the next item is due. Null once the source has ended. For one thread only. */
  public @Nullable Item next() {
    if (stopped || nextId == load.items()) {
      return null;
    }
    if (nextId == 0) {
      beganNanos = System.nanoTime();
      emitter = Thread.currentThread();
    }
    long due = load.paced() ? beganNanos + (long) (nextId * 1e9 / load.rate()) : System.nanoTime();
    for (long early; (early = due - System.nanoTime()) > 0; ) {
      LockSupport.parkNanos(early);
    }
    ledger.emitted();
    return new Item(nextId++, due, delayMs(0), delayMs(1), delayMs(2));
  }

  private int delayMs(int stage) {
    return random.nextInt(load.mostDelaysMs().get(stage) + 1);
  }

  /** Emits an item only once it has been asked for. */
  public Flux<Item> pulled() {
    Flux<Item> items =
        Flux.generate(
            sink -> {
              Item item = next();
              if (item == null) {
                sink.complete();
              } else {
                sink.next(item);
              }
            });
    return items.subscribeOn(ownThread);
  }

  /** Emits each item when it is due, and buffers without bound what has not been asked for. */
  public Flux<Item> pushed() {
    if (!load.paced()) {
      return pulled();
    }
    pushing = true;
    Flux<Item> items =
        Flux.create(
            sink -> {
              for (Item item; !sink.isCancelled() && (item = next()) != null; ) {
                sink.next(item);
              }
              sink.complete();
            });
    // A request must not queue behind the loop above.
    return items.subscribeOn(ownThread, false);
  }

  /** Only once the pipeline has ended: until then a request may come, even after the last item. */
  void close() {
    ownThread.dispose();
  }

  void stop() {
    stopped = true;
  }

  /** How many items have been due so far, emitted or not. */
  long due() {
    if (emitter == null || !load.paced()) {
      return ledger.count(Stage.SOURCE);
    }
    return Math.min(
        load.items(), 1 + (long) ((System.nanoTime() - beganNanos) * load.rate() / 1e9));
  }

  /** Items that are due and not yet emitted, though no backpressure holds them. */
  long unsent() {
    return pushing ? Math.max(0, due() - ledger.count(Stage.SOURCE)) : 0;
  }

  /** Of the emitting thread. The JVM keeps none for a virtual thread, or one that has ended. */
  OptionalDouble cpuSeconds() {
    Thread thread = emitter;
    long nanos =
        thread == null
            ? -1
            : ManagementFactory.getThreadMXBean().getThreadCpuTime(thread.threadId());
    return nanos < 0 ? OptionalDouble.empty() : OptionalDouble.of(nanos / 1e9);
  }
}
