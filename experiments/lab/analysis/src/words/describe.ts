/** Figures and verdicts in words, the same in a terminal and on the site. */
import type { Test } from '../format/plan.ts';
import { METRICS } from '../format/row.ts';
import type { ClaimResult, Verdict } from '../judge/judge.ts';
import type { TestResult } from '../judge/judge-test.ts';

export const VERDICT_LABELS: Record<Verdict, string> = {
  holds: 'Holds',
  'holds-for-another-reason': 'Holds for another reason',
  'does-not-hold': 'Does not hold',
  inconclusive: 'Inconclusive',
  'not-measured': 'Not measured',
};

const threeDigits = new Intl.NumberFormat('en-US', { maximumSignificantDigits: 3 });

export function formatNumber(value: number): string {
  return threeDigits.format(value === 0 ? 0 : value);
}

/**
 * A number with only the digits that its interval supports: three at most, and never fewer than two. The last
 * digit's place is that of a third of the interval's half-width, so ±0.4 keeps tenths and ±0.2 hundredths.
 */
export function roundWithin(value: number, low?: number | null, high?: number | null): number {
  const place = (of: number): number => Math.floor(Math.log10(Math.abs(of)));
  const width = (high ?? NaN) - (low ?? NaN);
  const digits = width > 0 && value !== 0 ? place(value) - place(width / 6) + 1 : 3;
  return digits >= 3 ? value : Number(value.toPrecision(2));
}

export const formatWithin: (...args: Parameters<typeof roundWithin>) => string = (...args) =>
  formatNumber(roundWithin(...args));

/** "1.41 to 1.63", or "range 410 to 930" where those are the smallest and the largest of the measurements. */
export function describeRange(low: number, high: number, isRange = false): string {
  return `${isRange ? 'range ' : ''}${formatWithin(low, low, high)} to ${formatWithin(high, low, high)}`;
}

function suffix(kind: Test['kind'], unit: string): string {
  if (kind !== 'value') return '×';
  return unit === '' ? '' : ` ${unit}`;
}

export type Effect = Pick<
  TestResult,
  'kind' | 'unit' | 'ratio' | 'low' | 'high' | 'isRange' | 'bound' | 'overloaded'
>;

/** For a ratio whose size means nothing. */
export function describeDirection({ ratio, low, high }: Effect): string {
  return (low ?? ratio ?? 1) > 1 ? 'above 1×' : (high ?? ratio ?? 1) < 1 ? 'below 1×' : 'unknown';
}

/** "1.52×", or "≥ 120 ms" for a lower bound. */
export function describeSize(effect: Effect): string {
  const { kind, unit, ratio, low, high, bound, overloaded } = effect;
  if (bound === 'both') return 'unknown';
  if (ratio === null) return 'no figure';
  if (overloaded) return `${describeDirection(effect)} (${overloaded.join(' and ')} overloaded)`;
  const sign = bound === null ? '' : { lower: '≥ ', upper: '≤ ' }[bound];
  return `${sign}${formatWithin(ratio, low, high)}${suffix(kind, unit)}`;
}

/** The same with its interval: "1.52× (1.41 to 1.63)". */
export function describeEffect(effect: Effect): string {
  const { low, high, bound, overloaded } = effect;
  if (low === null || high === null || bound === 'both' || overloaded) return describeSize(effect);
  return `${describeSize(effect)} (${describeRange(low, high, effect.isRange)})`;
}

/** "above 1.05×", "below 1 ms", "between 0.909× and 1.1×"; empty for a test without a threshold. */
export function describeThreshold({ kind, metric, min, max, unit }: Test & { unit?: string }): string {
  const show = (value: number): string =>
    formatNumber(value) + suffix(kind, unit ?? METRICS[metric]?.unit ?? '');
  if (min !== undefined && max !== undefined) return `between ${show(min)} and ${show(max)}`;
  if (min !== undefined) return `above ${show(min)}`;
  return max === undefined ? '' : `below ${show(max)}`;
}

/** A claim in a run that is still going: its verdict, or how near its open tests have come. */
export function describeStanding({ claim, verdict }: ClaimResult, open: TestResult[]): string {
  if (open.length === 0) return `${claim}: ${VERDICT_LABELS[verdict]}.`;
  const tests = open.map((test) => `  ${test.label}: ${describeEffect(test)} after ${test.pairs} pairs`);
  return [`${claim} is still open:`, ...tests].join('\n');
}
