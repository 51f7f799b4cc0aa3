/** Sequential testing: at how many pairs a test is judged (a "look"), and whether more are worth measuring. */
import tQuantile from '@stdlib/stats-base-dists-t-quantile';
import { cumulativeStdNormalProbability, mean, sampleStandardDeviation, sum } from 'simple-statistics';
import type { Rule } from '../format/plan.ts';
import type { LostPair } from './pairs.ts';

/** Five looks at 98.75% are together as sure as one at 95%: `calibrate` simulates it. */
export const RULE: Rule = { looks: [3, 5, 8, 12, 20], confidence: 0.9875 };

/** Fewer pairs say too little of their own spread to give up on. */
const PAIRS_TO_GIVE_UP = 5;
const LEAST_CHANCE = 0.05;
/** Disturbed pairs are replaced until this many times the needed number have been tried. */
const MOST_TRIES = 2;

/** An interval that lies wholly between these decides a test. */
export type Zone = [above: number, below: number];

/** An undecided test is too close to tell, and not merely noisy, if its whole interval lies this near a threshold. */
const CLOSE = 1.05;

export function isTooClose(
  { low, high }: { low: number | null; high: number | null },
  zones: Zone[],
): boolean {
  if (low === null || high === null) return false;
  return zones.flat().some((threshold) => threshold / CLOSE <= low && high <= threshold * CLOSE);
}

/** The probability that the last look's interval lies in a zone, if later pairs are like those so far. */
function chanceOfDeciding(values: number[], zones: Zone[], { looks, confidence }: Rule): number {
  const scale = values.every((value) => value > 0)
    ? (x: number) => Math.log(Math.max(0, x))
    : (x: number) => x;
  const scaled = values.map(scale);
  const [centre, spread, last] = [mean(scaled), sampleStandardDeviation(scaled), looks.at(-1)!];
  if (spread === 0) return 0;
  const half = (tQuantile((1 + confidence) / 2, last - 1) * spread) / Math.sqrt(last);
  const drift = spread * Math.sqrt(1 / values.length - 1 / last);
  const chanceBelow = (edge: number): number => cumulativeStdNormalProbability((edge - centre) / drift);
  return sum(
    zones.map(([above, below]) =>
      Math.max(0, chanceBelow(scale(below) - half) - chanceBelow(scale(above) + half)),
    ),
  );
}

interface Undecided {
  /** The values of the last look. */
  looked: number[];
  /** Those that the test can still end in. A figure that is only a lower or an upper bound rules some out. */
  zones: Zone[];
  pairs: number;
  lost: LostPair[];
  /** False where only noise keeps it undecided, which more pairs reduce. */
  mayGiveUp: boolean;
}

/** The pairs of the next look, or why there will be none. Giving up can only lose a verdict, never make a false one. */
export function nextLook(
  { looked, zones, pairs, lost, mayGiveUp }: Undecided,
  rule: Rule,
): number | 'lost' | 'hopeless' {
  const next = rule.looks.find((look) => look > pairs);
  if (next === undefined || zones.length === 0) return 'hopeless';
  if (mayGiveUp && looked.length >= PAIRS_TO_GIVE_UP && chanceOfDeciding(looked, zones, rule) < LEAST_CHANCE)
    return 'hopeless';
  const failed = lost.filter(({ disturbed }) => !disturbed).length;
  const triedEnough = pairs + lost.length >= rule.looks[0]!;
  return next + lost.length > MOST_TRIES * next || (triedEnough && failed > pairs) ? 'lost' : next;
}
