/**
 * The rule that judges every test: a sequential test on its pairs. site/docs/method/claims.md explains it, and
 * `calibrate` simulates its error rates.
 */
import tQuantile from '@stdlib/stats-base-dists-t-quantile';
import { cumulativeStdNormalProbability, mean, sampleStandardDeviation, sum } from 'simple-statistics';
import type { Test } from '../format/plan.ts';
import { type Bound, type Reading, combine, provesAbove, provesBelow } from './bound.ts';
import { type Interval, alphaAt, typicalInterval } from './statistics.ts';

export const MIN_PAIRS = 3;
/** One run measures a test so often at most. */
export const MAX_PAIRS = 20;
/** With those of earlier runs, a verdict rests on the newest so many. */
export const MAX_POOLED_PAIRS = 40;

/** "beats" fails once a lead of this size is ruled out, and the estimate is under its threshold. */
export const CLEAR_LEAD = 1.1;
/** Pairs that all clear a threshold by this factor decide a test, however they scatter. */
const FAR = 10;
/** An undecided test is too close to tell, and not merely noisy, if its whole interval lies this near a threshold. */
export const CLOSE = 1.05;
/** Fewer pairs say too little of their own spread to give up on. */
const PAIRS_TO_GIVE_UP = 5;
const LEAST_CHANCE = 0.05;

/** An interval that lies wholly between these decides a test. */
export type Zone = [above: number, below: number];

/** What a test asks. The first zone is the one in which it passes. */
export interface Question {
  kind?: Test['kind'];
  zones: Zone[];
}

export function questionOf({
  kind,
  min = -Infinity,
  max = Infinity,
}: Pick<Test, 'kind' | 'min' | 'max'>): Question {
  if (min === -Infinity && max === Infinity) return { kind, zones: [] };
  const zones: Zone[] = [
    [min, max],
    [-Infinity, min],
    [max, Infinity],
  ];
  return { kind, zones: zones.filter(([above, below]) => above < below) };
}

export interface Decision {
  outcome: 'pass' | 'fail' | 'undecided';
  /** Absent where there is no pair, or bounds pull both ways. */
  interval?: Interval;
  bound: Bound;
  /** Every pair cleared the threshold by far. */
  isFar?: true;
  /** "beats" failed, though its interval reaches over the threshold. */
  hasNoLead?: true;
  isTooClose?: true;
}

/** A lower bound cannot prove that a figure is below a threshold, nor an upper bound that it is above one. */
function withinReach(zones: Zone[], bound: Bound): Zone[] {
  return zones.filter(
    ([above, below]) =>
      (above === -Infinity || provesAbove(bound)) && (below === Infinity || provesBelow(bound)),
  );
}

export function decide({ kind, zones }: Question, pairs: readonly Reading[]): Decision {
  const values = pairs.map(({ value }) => value);
  const bound = pairs.reduce<Bound>((all, pair) => combine(all, pair.bound), null);
  if (pairs.length === 0 || bound === 'both') return { outcome: 'undecided', bound };
  const interval = typicalInterval(values);
  const open = { outcome: 'undecided', interval, bound } as const;
  if (pairs.length < MIN_PAIRS) return open;

  const { value, low, high } = interval as Required<Interval>;
  const holding = (least: number, most: number): Zone | undefined =>
    withinReach(zones, bound).find(([above, below]) => above < least && most < below);
  const far = holding(Math.min(...values) / FAR, Math.max(...values) * FAR);
  const zone = far ?? holding(low, high);
  if (zone) return { ...open, outcome: zone === zones[0] ? 'pass' : 'fail', ...(far && { isFar: true }) };
  if (kind === 'beats' && provesBelow(bound) && value < zones[0]![0] && high < CLEAR_LEAD)
    return { ...open, outcome: 'fail', hasNoLead: true };
  const isTooClose = zones.flat().some((threshold) => threshold / CLOSE <= low && high <= threshold * CLOSE);
  return isTooClose ? { ...open, isTooClose } : open;
}

/** The probability that the interval lies in a zone after `more` pairs, if those are like the ones so far. */
function chanceOfDeciding(values: number[], zones: Zone[], more: number): number {
  const scale = values.every((value) => value > 0)
    ? (x: number) => Math.log(Math.max(0, x))
    : (x: number) => x;
  const scaled = values.map(scale);
  const [centre, spread, last] = [mean(scaled), sampleStandardDeviation(scaled), values.length + more];
  if (spread === 0) return 0;
  const half = (tQuantile(1 - alphaAt(last) / 2, last - 1) * spread) / Math.sqrt(last);
  const drift = spread * Math.sqrt(1 / values.length - 1 / last);
  const chanceBelow = (edge: number): number => cumulativeStdNormalProbability((edge - centre) / drift);
  return sum(
    zones.map(([above, below]) =>
      Math.max(0, chanceBelow(scale(below) - half) - chanceBelow(scale(above) + half)),
    ),
  );
}

/**
 * Whether a run that has measured `own` of the pairs should measure another. Noise never makes it give up, since more
 * pairs reduce noise. Giving up can lose a verdict, and cannot make a false one.
 */
export function needsMore({ kind, zones }: Question, pairs: readonly Reading[], own = pairs.length): boolean {
  const { outcome, bound, isTooClose } = decide({ kind, zones }, pairs);
  const reachable = withinReach(zones, bound);
  if (outcome !== 'undecided' || own >= MAX_PAIRS || reachable.length === 0) return false;
  if (pairs.length < PAIRS_TO_GIVE_UP || !(isTooClose || bound)) return true;
  const deciding = reachable.map((zone): Zone =>
    kind === 'beats' && zone !== zones[0] ? [-Infinity, CLEAR_LEAD] : zone,
  );
  const values = pairs.map(({ value }) => value);
  return chanceOfDeciding(values, deciding, MAX_PAIRS - own) >= LEAST_CHANCE;
}
