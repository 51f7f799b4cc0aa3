/** The rule's error rates, from simulated pairs whose true ratio is known. */
import { unsafeUniformIntDistribution, xoroshiro128plus } from 'pure-rand';
import { mean, probit, sampleStandardDeviation } from 'simple-statistics';
import type { Run } from '../format/run.ts';
import type { Reading } from './bound.ts';
import { pairUp } from './pairs.ts';
import { MIN_PAIRS, type Question, decide, needsMore } from './rule.ts';

/** Fewer pairs cannot show an outlier, since it would inflate their own deviation. */
const PAIRS_FOR_TAILS = 8;

/** How far each stored pair lies from its test's mean, in that test's standard deviations. They have heavy tails. */
export function storedErrors(runs: readonly Run[]): number[] {
  return runs.flatMap((run) => {
    const tests = run.info.plan.claims.flatMap((claim) =>
      [claim, ...claim.controls].flatMap((each) => each.tests),
    );
    return [...new Map(tests.map((test) => [test.id, test])).values()].flatMap((test) => {
      const logs = pairUp(test, run).sound.map(({ value }) => Math.log(value));
      const spread = logs.length < PAIRS_FOR_TAILS ? 0 : sampleStandardDeviation(logs);
      return spread > 0 ? logs.map((each) => (each - mean(logs)) / spread) : [];
    });
  });
}

export interface Simulation {
  question: Question;
  trueRatio: number;
  /** The standard deviation of one pair's logarithm. */
  noise: number;
  /** The errors to draw from, in standard deviations. By default they are normal. */
  errors?: number[];
  /** A test that is still open is run again, so often in all. */
  runs?: number;
  trials: number;
  seed: number;
}

/** Shares of the trials, but for `meanPairs`. */
export type Simulated = Record<'passed' | 'failed' | 'tooClose' | 'meanPairs', number>;

export function simulate({
  question,
  trueRatio,
  noise,
  errors,
  runs = 1,
  trials,
  seed,
}: Simulation): Simulated {
  const generator = xoroshiro128plus(seed);
  const below = (count: number): number => unsafeUniformIntDistribution(0, count - 1, generator);
  const STEPS = 2 ** 30;
  const error = (): number => (errors ? errors[below(errors.length)]! : probit((below(STEPS) + 0.5) / STEPS));

  const results = Array.from({ length: trials }, () => {
    const pairs: Reading[] = [];
    const measure = (): number => pairs.push({ value: trueRatio * Math.exp(noise * error()), bound: null });
    for (let run = 0; run < runs && decide(question, pairs).outcome === 'undecided'; run++)
      for (let own = 0; own < MIN_PAIRS || needsMore(question, pairs, own); own++) measure();
    return { ...decide(question, pairs), pairs: pairs.length };
  });
  const share = (test: (result: (typeof results)[number]) => unknown): number =>
    results.filter(test).length / trials;
  return {
    passed: share(({ outcome }) => outcome === 'pass'),
    failed: share(({ outcome }) => outcome === 'fail'),
    tooClose: share(({ isTooClose }) => isTooClose),
    meanPairs: mean(results.map(({ pairs }) => pairs)),
  };
}
