/** How each URL of a call of `load` compares with the first. */
import { type Interval, type Row, type Status, formatNumber } from '#analysis';
import { intervalAround } from '../measure/turn-ratio.ts';
import type { Driven, Turns } from '../measure/turns.ts';
import type { LoadCall } from './load-call.ts';

type Side = Driven & { row: Row };

function whyNoRatio(
  { row: { variant, values, lowerBounds }, heldBackBy }: Side,
  byLatency: boolean,
): string | undefined {
  if (values.failed) return 'requests failed';
  if (!values.ok) return `${variant} answered nothing`;
  if (heldBackBy) return `${variant} fell behind, and served ${formatNumber(values.throughput_rps!)} req/s`;
  return byLatency && lowerBounds.includes('mean_ms') ? `${variant} left requests unanswered` : undefined;
}

/** Above 1 is better than the first URL. */
export type Comparison = { url: string; metric: 'mean_ms' | 'throughput_rps' } & (
  { ratio: Interval; flag?: Status } | { whyNoRatio: string }
);

function compared(side: Side, baseline: Side, byLatency: boolean): Comparison {
  const about = { url: side.row.variant, metric: byLatency ? 'mean_ms' : 'throughput_rps' } as const;
  const why = whyNoRatio(side, byLatency) ?? whyNoRatio(baseline, byLatency);
  if (why) return { ...about, whyNoRatio: why };
  const speed = ({ row: { values } }: Side): number =>
    byLatency ? 1 / values.mean_ms! : values.throughput_rps!;
  const ratio = intervalAround(
    speed(side) / speed(baseline),
    side.observation.result.stretches,
    baseline.observation.result.stretches,
  );
  return { ...about, ratio, flag: [baseline, side].find(({ row }) => row.status !== 'ok')?.row.status };
}

export function comparisonsOf({ model, targets }: LoadCall, driven: Driven[], rows: Row[]): Comparison[] {
  const [baseline, ...others] = driven.map((each, index): Side => ({ ...each, row: rows[index]! }));
  const { load } = targets[0]!.traffic;
  // Below capacity, the throughput of an open loop, or of users who think, only repeats what was offered.
  const byLatency = model !== 'users' || ('think_ms' in load && !!load.think_ms);
  return others.map((side) => compared(side, baseline!, byLatency));
}

function describeComparison(comparison: Comparison): string {
  if ('whyNoRatio' in comparison) return `no ratio, since ${comparison.whyNoRatio}.`;
  const {
    ratio: { value, low, high },
    flag,
  } = comparison;
  const shown = (ratio: number): string => (ratio < 0.1 ? ratio.toPrecision(3) : ratio.toFixed(3));
  const interval =
    low === undefined ? 'too few requests for an interval' : `95% interval ${shown(low)} to ${shown(high!)}`;
  return `ratio ${shown(value)} (${interval})${flag ? `, but a row is ${flag}` : ''}`;
}

function describeTurns({ lengthS, wholeBecause }: Turns, sliceMs: number): string {
  if (wholeBecause)
    return `The URLs finished in whole windows, since ${wholeBecause}, which turns would misstate. The machine's drift from one window to the next is not in the interval.`;
  const ms = Math.round(lengthS * 1000);
  return ms > sliceMs ? `Turns were lengthened to ${ms} ms, to suit the slowest replies.` : '';
}

export function renderRatios(
  { sliceMs, targets }: LoadCall,
  comparisons: Comparison[],
  turns: Turns,
): string {
  if (comparisons.length === 0) return '';
  return [
    `${comparisons[0]!.metric === 'mean_ms' ? 'Mean latency' : 'Throughput'}, turned so that above 1 is better:`,
    ...comparisons.map((each) => `  ${each.url} against ${targets[0]!.name}: ${describeComparison(each)}`),
    'The interval covers noise while these very processes ran. It does not cover restarts: a fresh process may differ.',
    describeTurns(turns, sliceMs),
  ]
    .filter(Boolean)
    .join('\n');
}
