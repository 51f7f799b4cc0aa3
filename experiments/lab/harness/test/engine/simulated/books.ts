/** What the simulated generator counts in a window: all that `open` zeroes and `rewind` goes back to. */
import { quantileSorted, sum } from 'simple-statistics';
import type { Part } from '../../../src/load/source.ts';

export const STRETCHES = 40;

const part = (): Part => ({ ok: 0, sum_ms: 0 });
export const add = (to: Part, seconds: number) =>
  Object.assign(to, { ok: to.ok + 1, sum_ms: to.sum_ms + 1000 * seconds });

const sample = () => ({ ms: [] as number[], leastCensoredMs: Infinity });
export type Sample = ReturnType<typeof sample>;

export const newBooks = (mixSize: number, lengthS = Infinity) => ({
  counts: {
    ...{
      offered: 0,
      carried_in: 0,
      ok: 0,
      on_time: 0,
      failed: 0,
      wrong: 0,
      refused: 0,
      broken: 0,
      timeouts: 0,
    },
    requests: Array.from({ length: mixSize }, () => ({
      ...part(),
      on_time: 0,
      failed: 0,
      abandoned: 0,
      overdue: 0,
    })),
  },
  abandoned: 0,
  overdue: 0,
  parts: { first: part(), late: part(), unloaded: part() },
  stretches: Array.from({ length: lengthS === Infinity ? 0 : STRETCHES }, part),
  latencies: sample(),
  requestLatencies: Array.from({ length: mixSize }, sample),
  okSumMs: 0,
  fastestMs: Infinity,
  slowestMs: 0,
  slowestRightS: 0,
  lengthS,
  activeS: 0,
  /** These are all in sending time. */
  sendingS: 0,
  endS: lengthS,
  nextDueS: 0,
  lastReplyS: 0,
  stuckS: 0,
  gaveUpSinceReply: false,
});

export function latenciesOf({ ms, leastCensoredMs }: Sample) {
  if (ms.length === 0) return { latency: null, lower_bounds: [] };
  const sorted = ms.toSorted((a, b) => a - b);
  const at = (share: number) => quantileSorted(sorted, share);
  const ranked = { min_ms: at(0), p50_ms: at(0.5), p95_ms: at(0.95), p99_ms: at(0.99), max_ms: at(1) };
  const raised = Object.entries(ranked).flatMap(([name, value]) => (value >= leastCensoredMs ? name : []));
  return {
    latency: { ...ranked, mean_ms: sum(sorted) / sorted.length },
    lower_bounds: raised.length > 0 ? ['mean_ms', ...raised] : [],
  };
}
