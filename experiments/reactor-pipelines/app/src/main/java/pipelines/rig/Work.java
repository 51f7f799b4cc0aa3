package pipelines.rig;

import java.util.concurrent.atomic.AtomicLongArray;
import java.util.concurrent.atomic.LongAdder;
import org.HdrHistogram.Recorder;

/** What is done to an item at each stage: a blocking sleep, timed and entered in the ledger. */
public final class Work {
  final LongAdder step2SleptNanos = new LongAdder();
  final LongAdder finalSleptNanos = new LongAdder();
  final LongAdder transitNanos = new LongAdder();
  final AtomicLongArray byLane = new AtomicLongArray(Shape.LANES);
  final Recorder latencyMicros = new Recorder(2);
  private final Ledger ledger;
  // A factor and not a flag, since a branch that is new to the JIT would undo the warm-up.
  private volatile long delayFactor = 1;

  Work(Ledger ledger) {
    this.ledger = ledger;
  }

  public Item step1(Item item) {
    sleep(item.step1Ms);
    ledger.pass(item, Stage.STEP1);
    return item;
  }

  public Item step2(Item item) {
    step2SleptNanos.add(sleep(item.step2Ms));
    ledger.pass(item, Stage.STEP2);
    return item;
  }

  /** Marks the place where an item is given to the final stage. Order is checked here. */
  public Item handOver(Item item) {
    ledger.handOver(item);
    return item;
  }

  public Item finish(Item item) {
    finalSleptNanos.add(sleep(item.finalMs));
    long now = System.nanoTime();
    transitNanos.add(now - item.emittedNanos);
    latencyMicros.recordValue(1 + (now - item.dueNanos) / 1000);
    ledger.pass(item, Stage.FINAL);
    return item;
  }

  public Item finishIn(int lane, Item item) {
    if (item.lane() != lane) {
      ledger.fault("item " + item.id + " reached lane " + lane);
    }
    finish(item);
    byLane.incrementAndGet(lane);
    return item;
  }

  /** Turns the delays off, so that a backlog can be checked without waiting for it. */
  void hurry() {
    delayFactor = 0;
  }

  /** Returns the nanoseconds really slept. Thread.sleep(0) would yield the CPU, so 0 is no call. */
  private long sleep(int delayMs) {
    long millis = delayMs * delayFactor;
    if (millis == 0) {
      return 0;
    }
    long began = System.nanoTime();
    try {
      Thread.sleep(millis);
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
      throw new IllegalStateException(e);
    }
    return System.nanoTime() - began;
  }
}
