package pipelines.variants;

import static pipelines.variants.Operators.inOrder;
import static pipelines.variants.Operators.lanes;

import pipelines.rig.Item;
import pipelines.rig.Pipeline;
import pipelines.rig.Shape;
import pipelines.rig.Source;
import pipelines.rig.Work;
import reactor.core.publisher.Flux;
import reactor.core.publisher.Mono;
import reactor.extra.processor.TopicProcessor;
import reactor.extra.processor.WaitStrategy;

/** Fans out through a TopicProcessor. Each lane has a thread that reads every item. */
@SuppressWarnings("deprecation")
public class Topic implements Pipeline {
  @Override
  public boolean keepsOrder() {
    return true;
  }

  @Override
  public void run(Source source, Work work, Shape shape) {
    TopicProcessor<Item> topic =
        TopicProcessor.<Item>builder().bufferSize(8192).waitStrategy(waitStrategy()).build();
    Flux<Item> steps =
        source
            .pushed()
            .transform(inOrder(work::step1, shape.window()))
            .transform(inOrder(work::step2, shape.window()))
            .map(work::handOver);
    Flux<Item> lanes = lanes(lane -> topic.filter(item -> item.lane() == lane), work, shape);
    // A lane that subscribed after the first item would miss it.
    Flux.merge(lanes, Mono.fromRunnable(() -> steps.subscribe(topic))).blockLast();
  }

  /** The original's choice, and a mistake unless each of the 16 readers has a core to itself. */
  WaitStrategy waitStrategy() {
    return WaitStrategy.busySpin();
  }
}
