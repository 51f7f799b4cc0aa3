package pipelines.variants;

import static pipelines.variants.Operators.anyOrder;
import static pipelines.variants.Operators.inOrder;

import pipelines.rig.Pipeline;
import pipelines.rig.Shape;
import pipelines.rig.Source;
import pipelines.rig.Work;

/** The final stage is one flatMap on one pool. */
public final class NoFanOut implements Pipeline {
  @Override
  public boolean keepsOrder() {
    return true;
  }

  @Override
  public void run(Source source, Work work, Shape shape) {
    source
        .pushed()
        .transform(inOrder(work::step1, shape.window()))
        .transform(inOrder(work::step2, shape.window()))
        .map(work::handOver)
        .transform(anyOrder(work::finish, shape.finalThreads()))
        .blockLast();
  }
}
