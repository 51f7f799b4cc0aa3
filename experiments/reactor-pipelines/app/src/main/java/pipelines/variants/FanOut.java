package pipelines.variants;

import static pipelines.rig.Shape.LANES;

import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import pipelines.rig.Item;
import reactor.core.publisher.Flux;
import reactor.core.publisher.FluxSink;

/**
 * A hand-made fan-out that any thread may feed. As in the original, it has a flaw: a lane that
 * falls behind buffers without bound, and slows nothing upstream.
 */
final class FanOut {
  private final Map<Integer, FluxSink<Item>> sinks = new ConcurrentHashMap<>(LANES);

  /** Everything sent to a lane once it has subscribed. */
  Flux<Item> all(int lane) {
    return Flux.create(sink -> sinks.put(lane, sink));
  }

  Flux<Item> filtered(int lane) {
    return all(lane).filter(item -> item.lane() == lane);
  }

  Item toEveryLane(Item item) {
    sinks.values().forEach(sink -> sink.next(item));
    return item;
  }

  Item toItsLane(Item item) {
    sinks.get(item.lane()).next(item);
    return item;
  }

  /** Subscribes the lanes and then the steps that feed them, and waits for both to end. */
  void run(Flux<Item> steps, Flux<Item> lanes) {
    Flux<Item> feeding = steps.doOnComplete(() -> sinks.values().forEach(FluxSink::complete));
    Flux.merge(lanes.then(), feeding.then()).blockLast();
  }
}
