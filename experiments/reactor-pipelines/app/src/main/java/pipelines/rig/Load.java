package pipelines.rig;

import java.util.List;

/**
 * What the source offers.
 *
 * @param rate items a second, or {@link #ON_DEMAND}
 * @param items how many in all
 * @param mostDelaysMs the longest delay of step 1, step 2 and the final stage
 * @param seed fixes every item's delays
 */
public record Load(double rate, long items, List<Integer> mostDelaysMs, long seed) {
  public static final double ON_DEMAND = Double.POSITIVE_INFINITY;

  boolean paced() {
    return Double.isFinite(rate);
  }
}
