package pipelines.rig;

import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import org.HdrHistogram.Histogram;
import org.HdrHistogram.HistogramIterationValue;

/** One pipeline at work, from empty queues to the check of its last item. */
public final class Trial {
  private final long beganNanos = System.nanoTime();
  private final Shape shape;
  private final Ledger ledger;
  private final Source source;
  private final Work work;
  private final CompletableFuture<Void> running;

  public Trial(Pipeline pipeline, Shape shape, Load load) {
    this.shape = shape;
    ledger = new Ledger(pipeline.keepsOrder());
    source = new Source(load, ledger);
    work = new Work(ledger);
    running = CompletableFuture.runAsync(() -> run(pipeline), Thread.ofPlatform()::start);
  }

  private void run(Pipeline pipeline) {
    try {
      pipeline.run(source, work, shape);
    } catch (Exception e) {
      ledger.fault("the pipeline threw " + e);
    } finally {
      source.close();
    }
  }

  /** Running totals, as the protocol's "sample" has them. */
  public Map<String, Object> sample() {
    double timeS = (System.nanoTime() - beganNanos) / 1e9;
    // Read first, so that it is never ahead of the counts upstream.
    long finished = ledger.count(Stage.FINAL);
    return Map.of(
        "time_s", timeS,
        "offered", source.due(),
        "ok", finished,
        "unsent", source.unsent(),
        "metrics", metrics(finished),
        "latency", latencySinceLastSample());
  }

  private Map<String, Number> metrics(long finished) {
    Map<String, Number> metrics = new LinkedHashMap<>();
    long emitted = ledger.count(Stage.SOURCE);
    metrics.put("source", emitted);
    metrics.put("step1", ledger.count(Stage.STEP1));
    metrics.put("step2", ledger.count(Stage.STEP2));
    metrics.put("final", finished);
    metrics.put("backlog", emitted - finished);
    metrics.put("overtaken", ledger.overtaken());
    metrics.put("transit_ms", work.transitNanos.sum() / 1_000_000);
    metrics.put("step2_slept_ms", work.step2SleptNanos.sum() / 1_000_000);
    metrics.put("final_slept_ms", work.finalSleptNanos.sum() / 1_000_000);
    // These two rise by 100 a second when fully busy.
    metrics.put("final_busy", work.finalSleptNanos.sum() / 1e7 / shape.finalThreads());
    source.cpuSeconds().ifPresent(seconds -> metrics.put("source_busy", 100 * seconds));
    for (int lane = 0; lane < Shape.LANES; lane++) {
      metrics.put("lane" + lane, work.byLane.get(lane));
    }
    return metrics;
  }

  private List<List<Number>> latencySinceLastSample() {
    Histogram micros = work.latencyMicros.getIntervalHistogram();
    List<List<Number>> buckets = new ArrayList<>();
    for (HistogramIterationValue bucket : micros.recordedValues()) {
      double ms = micros.medianEquivalentValue(bucket.getValueIteratedTo()) / 1e3;
      buckets.add(List.of(ms, bucket.getCountAtValueIteratedTo()));
    }
    return buckets;
  }

  /** Ends the source, lets the backlog through without its delays, and says what was wrong. */
  public Optional<String> finish() {
    source.stop();
    work.hurry();
    return awaitEnd();
  }

  /** Waits for a source that ends by itself, and says what was wrong. */
  public Optional<String> awaitEnd() {
    running.join();
    return ledger.problem();
  }
}
