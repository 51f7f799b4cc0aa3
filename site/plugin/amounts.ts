/** Figures as they are stored in a page's data file. */
import type { MetricSummary, TestResult } from '#analysis';
import type { Amount } from '../src/data/types.ts';

/** Rounds to twice the digits that a page shows, which takes a third of the bytes of a full number. */
export function trim(value: number): number {
  return Number(value.toPrecision(6));
}

/** The digits that a page shows of a figure without an interval. */
export function rounded(value: number): number {
  return Number(value.toPrecision(3));
}

export function metricAmount({ value, low, high, isRange, lowerBound }: MetricSummary): Amount {
  return {
    value: trim(value),
    low: low && trim(low),
    high: high && trim(high),
    isRange,
    atLeast: lowerBound || undefined,
  };
}

/** Undefined for a ratio of backlogs too, since a chart would draw its size. */
export function effectAmount({
  ratio,
  low,
  high,
  isRange,
  bound,
  overloaded,
}: TestResult): Amount | undefined {
  if (ratio === null || overloaded) return undefined;
  return {
    value: trim(ratio),
    low: low === null ? undefined : trim(low),
    high: high === null ? undefined : trim(high),
    isRange,
    atLeast: bound === 'lower' || undefined,
    atMost: bound === 'upper' || undefined,
  };
}
