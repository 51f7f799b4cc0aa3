package pipelines.rig;

import java.util.EnumMap;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.atomic.AtomicLong;
import java.util.concurrent.atomic.AtomicReference;
import java.util.concurrent.atomic.LongAdder;

/** Checks that each item passes each stage exactly once, and in order where that was promised. */
final class Ledger {
  private final boolean orderPromised;
  private final Map<Stage, LongAdder> passed = new EnumMap<>(Stage.class);
  private final AtomicLong highestHandedOver = new AtomicLong(-1);
  private final LongAdder overtaken = new LongAdder();
  private final AtomicReference<String> firstFault = new AtomicReference<>();

  Ledger(boolean orderPromised) {
    this.orderPromised = orderPromised;
    for (Stage stage : Stage.values()) {
      passed.put(stage, new LongAdder());
    }
  }

  void emitted() {
    passed.get(Stage.SOURCE).increment();
  }

  void pass(Item item, Stage stage) {
    Stage before = item.advance(stage);
    if (stage.follows(before)) {
      passed.get(stage).increment();
    } else if (stage.compareTo(before) > 0) {
      fault("item " + item.id + " skipped from " + before + " to " + stage);
    } else {
      fault("item " + item.id + " passed " + stage + " twice");
    }
  }

  void handOver(Item item) {
    pass(item, Stage.HANDOVER);
    long highest = highestHandedOver.getAndAccumulate(item.id, Math::max);
    if (item.id < highest) {
      overtaken.increment();
      if (orderPromised) {
        fault("item " + item.id + " was handed over after item " + highest);
      }
    }
  }

  void fault(String what) {
    firstFault.compareAndSet(null, what);
  }

  long count(Stage stage) {
    return passed.get(stage).sum();
  }

  /** Items that were handed over after a later one. */
  long overtaken() {
    return overtaken.sum();
  }

  /** Asked once the pipeline has ended. A repeat is never counted, so it cannot hide a loss. */
  Optional<String> problem() {
    long lost = count(Stage.SOURCE) - count(Stage.FINAL);
    if (lost > 0) {
      fault(lost + " of " + count(Stage.SOURCE) + " items never arrived");
    }
    return Optional.ofNullable(firstFault.get());
  }
}
