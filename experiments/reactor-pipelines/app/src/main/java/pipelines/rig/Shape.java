package pipelines.rig;

/**
 * How wide a pipeline is.
 *
 * @param window how many items a middle step works on at once
 * @param finalThreads how many the final stage works on at once, all lanes together
 */
public record Shape(int window, int finalThreads) {
  public static final int LANES = 16;
}
