/** The rule's error rates. They take thousands of trials with a known truth, so the pairs are simulated. */
import { type Simulated, type Simulation, questionOf, simulate, storedErrors } from '#analysis';
import { DATA_DIR, readRuns } from '#store';
import { type Bench, type Findings, figure } from './bench.ts';

const BEATS = { kind: 'beats', min: 1.05 } as const;
const NOT_SLOWER = { kind: 'ratio', min: 0.95 } as const;
/** Of one pair. The stored runs have from the first to the last. */
const NOISES = [0.02, 0.05, 0.08, 0.11];

const trialsOf = ({ smoke }: Bench): number => (smoke ? 20 : 10_000);

/** For each kind of noise, a function that gives a percentage of the trials at each size of it. */
function simulators(bench: Bench) {
  const stored = storedErrors(readRuns([DATA_DIR]));
  const kinds = [
    { name: 'normal', label: 'normal noise', errors: undefined },
    { name: 'stored', label: `the noise of ${stored.length} stored pairs`, errors: stored },
    // They are skewed, and a claim may name either side first.
    { name: 'mirrored', label: 'that noise mirrored', errors: stored.map((error) => -error) },
  ];
  return kinds
    .filter(({ errors }) => errors?.length !== 0)
    .map(({ name, label, errors }) => ({
      name,
      label,
      percentages: (
        setup: Pick<Simulation, 'question' | 'trueRatio' | 'runs'>,
        share: (result: Simulated) => number,
      ): number[] =>
        NOISES.map(
          (noise, seed) => 100 * share(simulate({ ...setup, noise, errors, seed, trials: trialsOf(bench) })),
        ),
    }));
}

const worst = (name: string, label: string, samples: number[], max?: number) =>
  figure(name, label, Math.max(...samples), '%', { max, samples });

const describeTrials = (bench: Bench): string =>
  `${trialsOf(bench).toLocaleString('en-US')} seeded trials at each of 2%, 5%, 8% and 11% of noise in a pair, put through the rule that judges claims. Each figure is the worst of the four. The stored pairs have heavier tails than normal noise has.`;

export async function errorRates(bench: Bench): Promise<Findings> {
  const onThreshold = { question: questionOf(BEATS), trueRatio: BEATS.min };
  return {
    title: 'How often a false claim passes',
    method: `"beats" with a true lead of exactly 5%, which is as near as a false claim can come. ${describeTrials(bench)}`,
    figures: simulators(bench).flatMap(({ name, label, percentages }) => [
      worst(
        `false-pass-${name}`,
        `In one run, with ${label}`,
        percentages(onThreshold, ({ passed }) => passed),
        5,
      ),
      worst(
        `pooled-false-pass-${name}`,
        `In two runs that add up, with ${label}`,
        percentages({ ...onThreshold, runs: 2 }, ({ passed }) => passed),
        5,
      ),
    ]),
  };
}

export async function simulatedGate(bench: Bench): Promise<Findings> {
  const [slower, unchanged] = [0.9, 1].map((trueRatio) => ({ question: questionOf(NOT_SLOWER), trueRatio }));
  return {
    title: 'A simulated gate',
    method: `"Not over 5% slower" under --fail-on does-not-hold. ${describeTrials(bench)}`,
    figures: simulators(bench).flatMap(({ name, label, percentages }) => [
      worst(
        `missed-${name}`,
        `A 10% slowdown exits 0, with ${label}`,
        percentages(slower!, ({ passed, tooClose }) => passed + tooClose),
        2,
      ),
      worst(
        `false-alarm-${name}`,
        `An unchanged build is called slower, with ${label}`,
        percentages(unchanged!, ({ failed }) => failed),
        2,
      ),
      worst(
        `too-noisy-${name}`,
        `An unchanged build is too noisy to judge, with ${label}`,
        percentages(unchanged!, ({ passed, failed, tooClose }) => 1 - passed - failed - tooClose),
      ),
    ]),
  };
}
