/** A ratio as people say it: "76% higher", "4.1 times as high". */
import { type Bound, invert } from '../judge/bound.ts';
import type { TestResult } from '../judge/judge-test.ts';
import { formatWithin } from './describe.ts';

export interface Change {
  words: string;
  /** In the same terms: "+60% to +90%", "3.8 to 4.4". */
  interval?: string;
  /** The words say "at least" or "at most", and the interval is that of the bound. */
  isBound?: true;
  /** `interval` is the range of the pairs. */
  isRange?: true;
}

type Ratio = { value: number; low: number | null; high: number | null; bound: Bound };

/** From this factor on, a percentage is harder to read than the factor. */
const LARGE = 2;

function inverse({ value, low, high, bound }: Ratio): Ratio {
  return { value: 1 / value, low: high && 1 / high, high: low && 1 / low, bound: invert(bound) };
}

/** For a size that grows as the ratio does. */
const boundWords = (bound: Bound): string => (bound ? `at ${bound === 'lower' ? 'least' : 'most'} ` : '');

function asFactor(ratio: Ratio, wordsFor: (size: string) => string): Change {
  const { value, low, high, bound } = ratio.value > 1 ? ratio : inverse(ratio);
  const show = (factor: number): string => formatWithin(factor, low, high);
  return {
    words: wordsFor(boundWords(bound) + show(value)),
    interval: low === null || high === null ? undefined : `${show(low)} to ${show(high)}`,
  };
}

function asPercentage({ value, low, high, bound }: Ratio): Change {
  const decimals = (high ?? Infinity) - (low ?? 0) < 0.03 ? 1 : 0;
  const percent = (ratio: number): number => Number((100 * (ratio - 1)).toFixed(decimals));
  const size = (ratio: number): string => `${Math.abs(percent(ratio)).toLocaleString('en-US')}%`;
  const signed = (ratio: number): string => ['−', '', '+'][Math.sign(percent(ratio)) + 1] + size(ratio);
  const interval = low === null || high === null ? undefined : `${signed(low)} to ${signed(high)}`;
  if (percent(value) === 0) return { words: `${boundWords(bound)}the same`, interval };
  const isMore = value > 1;
  return {
    words: `${boundWords(isMore ? bound : invert(bound))}${size(value)} ${isMore ? 'higher' : 'lower'}`,
    interval,
  };
}

function asDifference(ratio: Ratio): Change {
  if (ratio.value >= LARGE) return asFactor(ratio, (size) => `${size} times as high`);
  return ratio.value > 1 / LARGE
    ? asPercentage(ratio)
    : asFactor(ratio, (size) => `lower by a factor of ${size}`);
}

/**
 * How the subject's figure differs from the other's, in the metric's own direction: a shorter latency is lower.
 * Undefined where the test has no ratio whose size means anything.
 */
export function describeChange({
  kind,
  terms,
  ratio,
  low,
  high,
  isRange,
  bound,
  overloaded,
}: TestResult): Change | undefined {
  if (kind === 'value' || !ratio || bound === 'both' || overloaded) return undefined;
  const measured = { value: ratio, low, high, bound };
  const change =
    terms.length === 2
      ? asDifference(terms[0]!.power < 0 ? inverse(measured) : measured)
      : asFactor(measured, (size) => `the two changes differ by a factor of ${size}`);
  return { ...change, ...(bound && { isBound: true }), ...(isRange && { isRange }) };
}
