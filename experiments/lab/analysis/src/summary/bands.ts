/** The shares of requests that were fast, middling and slow. */
import { sum } from 'simple-statistics';
import type { Histogram } from '../format/histogram.ts';

/** Those of Gatling's reports, so that ours can be held against one. */
export const BAND_EDGES_MS = [800, 1200] as const;

/** In percent: below the first edge, between the two, and from the second on. */
export function latencyBands(histograms: readonly Histogram[]): number[] | undefined {
  const buckets = histograms.flat();
  const countOf = (from: number, to: number): number =>
    sum(buckets.map(([ms, count]) => (from <= ms && ms < to ? count : 0)));
  const all = countOf(0, Infinity);
  if (all === 0) return undefined;
  return [0, ...BAND_EDGES_MS].map(
    (from, index) => (100 * countOf(from, BAND_EDGES_MS[index] ?? Infinity)) / all,
  );
}
