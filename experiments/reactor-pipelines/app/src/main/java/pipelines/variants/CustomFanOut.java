package pipelines.variants;

import static pipelines.variants.Operators.inOrder;
import static pipelines.variants.Operators.lanes;

import java.util.function.UnaryOperator;
import pipelines.rig.Item;
import pipelines.rig.Pipeline;
import pipelines.rig.Shape;
import pipelines.rig.Source;
import pipelines.rig.Work;
import reactor.core.publisher.Flux;

/** Step 2's workers send each item to every lane, and the lanes filter. */
public final class CustomFanOut implements Pipeline {
  @Override
  public boolean keepsOrder() {
    return false;
  }

  @Override
  public void run(Source source, Work work, Shape shape) {
    FanOut fanOut = new FanOut();
    UnaryOperator<Item> step2 = item -> fanOut.toEveryLane(work.handOver(work.step2(item)));
    Flux<Item> steps =
        source
            .pushed()
            .transform(inOrder(work::step1, shape.window()))
            .transform(inOrder(step2, shape.window()));
    fanOut.run(steps, lanes(fanOut::filtered, work, shape));
  }
}
