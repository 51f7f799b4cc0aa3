/** How each URL of a call of `load` compares with the first, and how far that ratio can be trusted. */
import { chunk, sum } from 'simple-statistics';
import { CLOSE, type Interval, type Status, formatNumber, geometricInterval, isTooWide } from '#analysis';
import type { Part } from '../load/source.ts';
import type { Cell } from '../study/cell.ts';
import type { Judged, Judgement } from './urls.ts';

/** Neighbouring stretches are not independent, so they are pooled into this many batches. */
const BATCHES = 10;
const FEWEST_BATCHES = 3;

/**
 * Each batch's share of the replies, less its share of the time that they took: how hard it pulls on the log of
 * replies per time. In a closed loop that time is the users' own, so this serves throughput as well as latency.
 */
function pulls(stretches: Part[]): (number | undefined)[] {
  const total = (parts: Part[], key: keyof Part): number => sum(parts.map((part) => part[key]));
  return chunk(stretches, Math.ceil(stretches.length / BATCHES)).map((batch) => {
    const share = (key: keyof Part): number => total(batch, key) / total(stretches, key);
    return share('ok') > 0 ? share('ok') - share('sum_ms') : undefined;
  });
}

/**
 * The 95% interval of a ratio of two whole figures, by the delta method over paired batches, so that shared drift
 * cancels. A mean of the batches' own ratios would be another number, in which one long stall hardly counts.
 */
export function intervalAround(ratio: number, stretches: Part[], baseline: Part[]): Interval {
  const theirs = pulls(baseline);
  const differences = pulls(stretches).flatMap((pull, batch) =>
    pull === undefined && theirs[batch] === undefined ? [] : (pull ?? 0) - (theirs[batch] ?? 0),
  );
  if (differences.length < FEWEST_BATCHES) return { value: ratio };
  const { low, high } = geometricInterval(differences.map((each) => Math.exp(differences.length * each)));
  return isTooWide({ low, high })
    ? { value: ratio }
    : { value: ratio, low: ratio * low!, high: ratio * high! };
}

/** Above 1 is better than the first URL. */
export type Comparison = { url: string; metric: 'mean_ms' | 'throughput_rps'; requirement?: RatioCheck } & (
  { ratio: Interval; flag?: Status } | { whyNoRatio: string }
);

/** What `--require 'ratio>0.95'` comes to for one URL. */
export interface RatioCheck {
  least: number;
  outcome: Judgement;
  /** Follows the requirement in a sentence. */
  why: string;
}

/** As a gate judges its claim, and with its exit status. `sides` are the two URLs. */
export function checkRatio(comparison: Comparison, least: number, sides: Judged[]): RatioCheck {
  const result = (outcome: Judgement, why: string): RatioCheck => ({ least, outcome, why });
  const untrusted = (cause: string): RatioCheck => result('untrusted', `cannot be judged, since ${cause}`);
  if ('whyNoRatio' in comparison) return untrusted(comparison.whyNoRatio);
  const doubt = sides.find((side) => side.doubt)?.doubt;
  if (doubt) return untrusted(doubt);
  if (sides.some(({ seen }) => seen.turns?.wholeBecause)) return untrusted('the URLs could not take turns');
  const { low = 0, high = Infinity } = comparison.ratio;
  if (low > least) return result('passed', 'is met');
  if (high < least) return result('missed', 'is MISSED');
  return low > least / CLOSE && high < least * CLOSE
    ? result('passed', 'is too close to tell, which passes')
    : untrusted('the interval is too wide. Give a longer --duration');
}

function whyNoRatio(
  { row: { variant, values, lowerBounds }, seen }: Judged,
  byLatency: boolean,
): string | undefined {
  if (values.failed) return 'requests failed';
  if (!values.ok) return `${variant} answered nothing`;
  if (seen.crash) return `${variant} stopped answering`;
  if (seen.limitedBy === 'pool') return `the pool of connections to ${variant} was the limit`;
  if (seen.limitedBy)
    return `${variant} fell behind, and served ${formatNumber(values.throughput_rps!)} req/s`;
  const isCensored = values.unanswered_pct || (byLatency && lowerBounds.includes('mean_ms'));
  return isCensored ? `${variant} left requests unanswered` : undefined;
}

function compared(side: Judged, baseline: Judged, byLatency: boolean): Comparison {
  const about = { url: side.row.variant, metric: byLatency ? 'mean_ms' : 'throughput_rps' } as const;
  const why = whyNoRatio(side, byLatency) ?? whyNoRatio(baseline, byLatency);
  if (why) return { ...about, whyNoRatio: why };
  const speed = ({ row: { values } }: Judged): number =>
    byLatency ? 1 / values.mean_ms! : values.throughput_rps!;
  const ratio = intervalAround(
    speed(side) / speed(baseline),
    side.seen.result.stretches!,
    baseline.seen.result.stretches!,
  );
  return { ...about, ratio, flag: [baseline, side].find(({ row }) => row.status !== 'ok')?.row.status };
}

export function comparisonsOf(
  { loadModel, timing }: Cell,
  [baseline, ...others]: Judged[],
  leastRatio?: number,
): Comparison[] {
  // Below capacity, the throughput of an open loop, or of users who think, only repeats what was offered.
  const byLatency = loadModel !== 'users' || !!timing.thinkS;
  return others.map((side) => {
    const comparison = compared(side, baseline!, byLatency);
    return leastRatio
      ? { ...comparison, requirement: checkRatio(comparison, leastRatio, [side, baseline!]) }
      : comparison;
  });
}
