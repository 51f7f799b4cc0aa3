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

/** One worker does both steps, and sends the item to every lane. */
public final class MergedSteps implements Pipeline {
  @Override
  public boolean keepsOrder() {
    return false;
  }

  @Override
  public void run(Source source, Work work, Shape shape) {
    FanOut fanOut = new FanOut();
    UnaryOperator<Item> both =
        item -> fanOut.toEveryLane(work.handOver(work.step2(work.step1(item))));
    Flux<Item> steps = source.pushed().transform(inOrder(both, shape.window()));
    fanOut.run(steps, lanes(fanOut::filtered, work, shape));
  }
}
