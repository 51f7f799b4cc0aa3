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

export function quantileOf(histograms: readonly Histogram[], quantile: number): number {
  const buckets = histograms.flat().sort(([a], [b]) => a - b);
  let left = quantile * sum(buckets.map(([, count]) => count));
  return (buckets.find(([, count]) => (left -= count) <= 0) ?? buckets.at(-1)!)[0];
}
