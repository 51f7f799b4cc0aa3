/** Student's t intervals. Each sample must come from its own process: slices of one are not independent. */
import tQuantile from '@stdlib/stats-base-dists-t-quantile';
import { mean, sampleVariance } from 'simple-statistics';

export interface Interval {
  value: number;
  low?: number;
  high?: number;
  /** `low` and `high` are the smallest and the largest sample. */
  isRange?: true;
}

export const ALPHA = 0.05;
/** No printed interval spans more than a factor of 100, even after rounding. */
const WIDEST = 90;

/**
 * A figure is looked at after every sample, so each look may spend only a part of the error rate: at n samples,
 * 5%/n on each side. Over all looks, a false claim then passes under 5% of the time.
 */
export const alphaAt = (samples: number): number => (2 * ALPHA) / samples;

export const isTooWide = ({ low = 0, high = 0 }: Partial<Interval>): boolean =>
  low > 0 && high / low > WIDEST;

/** The samples' range stands in for an interval that is too wide to say anything. It may be too wide itself. */
export function shownInterval(interval: Interval, samples: readonly number[], asRange = false): Interval {
  if (!asRange && !isTooWide(interval)) return interval;
  const { value } = interval;
  const range = { value, low: Math.min(...samples), high: Math.max(...samples), isRange: true } as const;
  return isTooWide(range) ? { value } : range;
}

function around(value: number, variance: number, degrees: number, alpha: number): Interval {
  const half = variance === 0 ? 0 : tQuantile(1 - alpha / 2, degrees) * Math.sqrt(variance);
  return { value, low: value - half, high: value + half };
}

function exponential({ value, low, high }: Interval): Interval {
  if (low === undefined || high === undefined) return { value: Math.exp(value) };
  // With one degree of freedom and a small alpha, the upper end can overflow.
  return { value: Math.exp(value), low: Math.exp(low), high: Math.min(Math.exp(high), Number.MAX_VALUE) };
}

/** The mean of one or more samples, with its interval from two on. */
export function meanInterval(samples: readonly number[], alpha = ALPHA): Interval {
  const value = mean([...samples]);
  if (samples.length < 2) return { value };
  return around(value, sampleVariance([...samples]) / samples.length, samples.length - 1, alpha);
}

/** The geometric mean of one or more positive samples, with its interval from two on. */
export function geometricInterval(ratios: readonly number[], alpha = ALPHA): Interval {
  const [value] = ratios;
  // exp(log(x)) is not always x, which would decide a test that sits exactly on its threshold.
  if (value !== undefined && ratios.every((ratio) => ratio === value)) {
    return ratios.length < 2 ? { value } : { value, low: value, high: value };
  }
  return exponential(meanInterval(ratios.map(Math.log), alpha));
}

/** Geometric where it can be. With a zero among the samples it is arithmetic, and stops at zero. */
export function typicalInterval(samples: readonly number[]): Interval {
  const alpha = alphaAt(samples.length);
  if (samples.every((sample) => sample > 0)) return geometricInterval(samples, alpha);
  const interval = meanInterval(samples, alpha);
  return interval.low === undefined ? interval : { ...interval, low: Math.max(0, interval.low) };
}

/** Welch's interval for the ratio of the geometric means of two unpaired groups, `after` over `before`. */
export function welchRatio(before: readonly number[], after: readonly number[], alpha: number): Interval {
  const [a, b] = [before.map(Math.log), after.map(Math.log)];
  const difference = mean(b) - mean(a);
  if (a.length < 2 || b.length < 2) return exponential({ value: difference });
  const [varianceA, varianceB] = [sampleVariance(a) / a.length, sampleVariance(b) / b.length];
  const variance = varianceA + varianceB;
  const degrees = variance ** 2 / (varianceA ** 2 / (a.length - 1) + varianceB ** 2 / (b.length - 1));
  return exponential(around(difference, variance, degrees, alpha));
}
