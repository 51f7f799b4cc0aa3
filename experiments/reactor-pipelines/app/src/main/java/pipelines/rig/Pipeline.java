package pipelines.rig;

/** One way to take every item through step 1, step 2, the handover and the final stage. */
public interface Pipeline {
  /** Whether it promises to hand items to the final stage in the source's order. */
  boolean keepsOrder();

  /** Returns once the source has ended and its last item is finished. */
  void run(Source source, Work work, Shape shape) throws Exception;
}
