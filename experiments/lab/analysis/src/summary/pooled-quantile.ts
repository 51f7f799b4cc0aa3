/** Percentiles across repetitions. They come from merged histograms, since an average of percentiles is not one. */
import { mean } from 'simple-statistics';
import { type Histogram, quantileFinder } from '../format/histogram.ts';
import { typicalInterval, type Interval } from '../judge/statistics.ts';

/**
 * A quantile of all the requests of two or more processes. Its interval is the jackknife's, on logs: it leaves
 * out one process at a time, so that processes and not requests count as the samples.
 */
export function pooledQuantile(histograms: readonly Histogram[], quantile: number): Interval {
  const find = quantileFinder(histograms, quantile);
  const value = find();
  const without = histograms.map((_, index) => Math.log(find(index)));
  const centre = mean(without);
  const spread = typicalInterval(without.map((each) => Math.exp((histograms.length - 1) * (centre - each))));
  return { value, low: (value * spread.low!) / spread.value, high: (value * spread.high!) / spread.value };
}
