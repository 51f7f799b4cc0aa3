/** What the samples of a window come to: its counts, its latencies and its timeline. */
import * as z from 'zod';
import { sum } from 'simple-statistics';
import { type Histogram, QUANTILES, type Timeline, quantileOf } from '#analysis';
import { MAX_UNSENT_SHARE } from '../method.ts';
import { fellBehind } from './fell-behind.ts';
import type { WindowResult } from './source.ts';

const count = z.number().int().nonnegative();

export const sampleSchema = z
  .object({
    time_s: z.number().nonnegative(),
    offered: count,
    ok: count,
    failed: count.default(0),
    unsent: count.default(0),
    metrics: z.record(z.string(), z.number()).default({}),
    latency: z.array(z.tuple([z.number().positive(), count.positive()])).default([]),
  })
  .refine(({ offered, ok, failed }) => ok + failed <= offered, '"ok" and "failed" exceed "offered"');

export type Sample = z.infer<typeof sampleSchema>;

/** As the load generator's. */
const BUCKET_GROWTH = 1.02;
const MOST_INTERVALS = 60;

function coarsened(latencies: Histogram): Histogram {
  const buckets = new Map<number, { totalMs: number; count: number }>();
  for (const [ms, count] of latencies) {
    const key = Math.floor(Math.log(ms) / Math.log(BUCKET_GROWTH));
    const before = buckets.get(key) ?? { totalMs: 0, count: 0 };
    buckets.set(key, { totalMs: before.totalMs + ms * count, count: before.count + count });
  }
  return [...buckets.values()].map(({ totalMs, count }) => [totalMs / count, count]);
}

function latencyOf(sorted: Histogram): Record<string, number> {
  const totalMs = sum(sorted.map(([ms, count]) => ms * count));
  return {
    min_ms: sorted[0]![0],
    mean_ms: totalMs / sum(sorted.map(([, count]) => count)),
    ...Object.fromEntries(Object.entries(QUANTILES).map(([name, at]) => [name, quantileOf([sorted], at)])),
    max_ms: sorted.at(-1)![0],
  };
}

const waitingOf = ({ offered, ok, failed }: Sample): number => offered - ok - failed;

/** The first sample opens the window, and the last closes it. The timeline keeps at least one in `mostStep`. */
export function resultOf(samples: Sample[], mostStep = Infinity): WindowResult {
  const [first, last] = [samples[0]!, samples.at(-1)!];
  const latencies = samples
    .slice(1)
    .flatMap(({ latency }) => latency)
    .sort(([a], [b]) => a - b);
  const latency = latencies.length > 0 ? latencyOf(latencies) : null;
  const offered = last.offered - first.ok - first.failed;
  // Behind a growing queue, the items that are left would have taken longer than those that were seen.
  const queue = { offered, growth: waitingOf(last) - waitingOf(first), isTrend: true };
  return {
    duration_s: last.time_s - first.time_s,
    offered,
    ok: last.ok - first.ok,
    failed: last.failed - first.failed,
    unfinished: waitingOf(last),
    latency,
    lower_bounds: fellBehind(queue) ? Object.keys(latency ?? {}).filter((name) => name !== 'min_ms') : [],
    histogram: coarsened(latencies),
    timeline: timelineOf(samples, mostStep),
    readings: [first.metrics, last.metrics],
    lagged: sourceLagged(samples),
  };
}

/** Whether the program's own source missed its rate. */
function sourceLagged(samples: Sample[]): boolean {
  const [first, last] = [samples[0]!, samples.at(-1)!];
  return last.unsent - first.unsent > (last.offered - first.offered) * MAX_UNSENT_SHARE;
}

/** Timed from the window's opening. A long one is thinned, which loses no count. */
function timelineOf(samples: Sample[], mostStep: number): Timeline {
  const step = Math.min(mostStep, Math.ceil((samples.length - 1) / MOST_INTERVALS));
  const kept = samples.filter((_, index) => index % step === 0 || index === samples.length - 1);
  const keys = new Set(kept.flatMap(({ metrics }) => Object.keys(metrics)));
  const valuesOf = (key: string): (number | null)[] =>
    kept.map(({ metrics: { [key]: value } }) => (value === undefined ? null : Number(value.toFixed(2))));
  return {
    time_s: kept.map(({ time_s }) => Number((time_s - kept[0]!.time_s).toFixed(4))),
    metrics: Object.fromEntries([...keys].map((key) => [key, valuesOf(key)])),
  };
}
