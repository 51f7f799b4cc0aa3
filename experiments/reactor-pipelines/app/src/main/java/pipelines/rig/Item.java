package pipelines.rig;

/** One unit of work. It carries its own delays, so every pipeline meets the same ones. */
public final class Item {
  final long id;
  final long dueNanos;
  final long emittedNanos = System.nanoTime();
  final int step1Ms;
  final int step2Ms;
  final int finalMs;
  private Stage reached = Stage.SOURCE;

  Item(long id, long dueNanos, int step1Ms, int step2Ms, int finalMs) {
    this.id = id;
    this.dueNanos = dueNanos;
    this.step1Ms = step1Ms;
    this.step2Ms = step2Ms;
    this.finalMs = finalMs;
  }

  /** Counts from 0, in the source's order. */
  public long id() {
    return id;
  }

  public int lane() {
    return (int) (id % Shape.LANES);
  }

  /** Moves on to a stage if that is its next, and returns where it was. */
  synchronized Stage advance(Stage stage) {
    Stage before = reached;
    if (stage.follows(before)) {
      reached = stage;
    }
    return before;
  }
}
