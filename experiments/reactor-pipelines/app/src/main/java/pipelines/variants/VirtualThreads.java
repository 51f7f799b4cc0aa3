package pipelines.variants;

import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Semaphore;
import pipelines.rig.Item;
import pipelines.rig.Pipeline;
import pipelines.rig.Shape;
import pipelines.rig.Source;
import pipelines.rig.Work;

/** No Reactor: each item has a virtual thread, which waits for its turn at the handover. */
public final class VirtualThreads implements Pipeline {
  @Override
  public boolean keepsOrder() {
    return true;
  }

  @Override
  public void run(Source source, Work work, Shape shape) throws InterruptedException {
    // The backpressure: as many items under way as the Reactor design allows.
    Semaphore room = new Semaphore(shape.window() + 2 * shape.finalThreads());
    Semaphore finalSlots = new Semaphore(shape.finalThreads(), true);
    Semaphore turn = new Semaphore(1);

    try (ExecutorService threads = Executors.newVirtualThreadPerTaskExecutor()) {
      room.acquire();
      for (Item next; (next = source.next()) != null; room.acquire()) {
        Item item = next;
        Semaphore myTurn = turn;
        Semaphore nextTurn = new Semaphore(0);
        turn = nextTurn;
        threads.execute(
            () -> {
              try {
                stepsInTurn(item, work, myTurn, nextTurn);
                finishInSlot(item, work, finalSlots);
              } finally {
                room.release();
              }
            });
      }
    }
  }

  private static void stepsInTurn(Item item, Work work, Semaphore myTurn, Semaphore nextTurn) {
    try {
      work.step2(work.step1(item));
      myTurn.acquireUninterruptibly();
      work.handOver(item);
    } finally {
      nextTurn.release();
    }
  }

  private static void finishInSlot(Item item, Work work, Semaphore slots) {
    slots.acquireUninterruptibly();
    try {
      work.finish(item);
    } finally {
      slots.release();
    }
  }
}
