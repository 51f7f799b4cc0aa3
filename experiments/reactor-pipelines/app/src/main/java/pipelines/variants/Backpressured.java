package pipelines.variants;

import static pipelines.variants.Operators.anyOrder;
import static pipelines.variants.Operators.inOrder;

import pipelines.rig.Pipeline;
import pipelines.rig.Shape;
import pipelines.rig.Source;
import pipelines.rig.Work;

/** A wide ordered window and one pool. Demand reaches the source, so nothing piles up. */
public final class Backpressured implements Pipeline {
  @Override
  public boolean keepsOrder() {
    return true;
  }

  @Override
  public void run(Source source, Work work, Shape shape) {
    source
        .pulled()
        .transform(inOrder(item -> work.step2(work.step1(item)), shape.window()))
        .map(work::handOver)
        // Twice the threads, so that one which ends an item finds the next already queued.
        .transform(anyOrder(work::finish, shape.finalThreads(), 2 * shape.finalThreads()))
        .blockLast();
  }
}
