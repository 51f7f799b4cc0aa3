/** histograms.json: each row's latencies, in buckets. */
import * as z from 'zod';
import { sum } from 'simple-statistics';
import { rowName } from './row-name.ts';

/** Buckets of milliseconds and count. */
const histogram = z.array(z.tuple([z.number().positive(), z.number().int().positive()]));

export const histogramsSchema = z.array(rowName.extend({ histogram }));

export type Histogram = z.infer<typeof histogram>;
export type RowHistogram = z.infer<typeof histogramsSchema>[number];

export const QUANTILES: Record<string, number> = {
  p50_ms: 0.5,
  p75_ms: 0.75,
  p95_ms: 0.95,
  p99_ms: 0.99,
  p999_ms: 0.999,
};

/** Gives a quantile of the merged histograms, or of all but the one at `leftOut`. They are sorted only once. */
export function quantileFinder(
  histograms: readonly Histogram[],
  quantile: number,
): (leftOut?: number) => number {
  const buckets = histograms
    .flatMap((histogram, owner) => histogram.map(([ms, count]) => ({ ms, count, owner })))
    .sort((a, b) => a.ms - b.ms);
  const totals = histograms.map((histogram) => sum(histogram.map(([, count]) => count)));
  return (leftOut = -1) => {
    let left = quantile * (sum(totals) - (totals[leftOut] ?? 0));
    return (buckets.find(({ count, owner }) => owner !== leftOut && (left -= count) <= 0) ?? buckets.at(-1)!)
      .ms;
  };
}

export const quantileOf = (histograms: readonly Histogram[], quantile: number): number =>
  quantileFinder(histograms, quantile)();
