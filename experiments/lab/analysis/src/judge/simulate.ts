/** A check of the intervals themselves: simulated measurements with a known answer, judged like real ones. */
import { unsafeUniformIntDistribution, xoroshiro128plus } from 'pure-rand';
import { mean, probit } from 'simple-statistics';
import { rowsByCell } from '../format/cell.ts';
import type { Rule, Test } from '../format/plan.ts';
import { METRICS, type Row } from '../format/row.ts';
import { judgeTest, type TestResult } from './judge-test.ts';

const FIXED_PAIRS = 5;
const SLICES = 25;
/** Standard deviations, in logs: the host's step from one slice to the next, a process's luck, a slice's own noise. */
const DRIFT = 0.03;
const PROCESS_OFFSET = 0.03;
const SLICE_NOISE = 0.1;

const CELL = { scenario: 'simulated', load: 1 };
const TEST: Test = {
  id: 'simulated',
  label: 'fast beats slow',
  kind: 'beats',
  metric: 'throughput_rps',
  min: 1.05,
  terms: [
    { ...CELL, variant: 'fast', power: 1 },
    { ...CELL, variant: 'slow', power: -1 },
  ],
};

function seededNormal(seed: number): () => number {
  const generator = xoroshiro128plus(seed);
  const steps = 2 ** 30;
  return () => probit(unsafeUniformIntDistribution(1, steps - 1, generator) / steps);
}

/** Gives one repetition after another, on a host that goes on drifting. */
function simulator(normal: () => number, ratio: number): (repetition: number) => Row[] {
  let host = 0;
  return (repetition) => {
    const processes = Object.entries({ fast: ratio, slow: 1 }).map(([variant, speed]) => ({
      variant,
      speed: speed * Math.exp(PROCESS_OFFSET * normal()),
      work: 0,
    }));
    for (let slice = 0; slice < SLICES; slice += 1) {
      for (const each of normal() < 0 ? processes : [...processes].reverse()) {
        host += DRIFT * normal();
        each.work += each.speed * Math.exp(host + SLICE_NOISE * normal());
      }
    }
    return processes.map(({ variant, work }) => ({
      ...{ experiment: 'simulated', ...CELL, variant, loadModel: 'users', repetition, status: 'ok' },
      ...{ values: { throughput_rps: work / SLICES }, lowerBounds: [] },
    }));
  };
}

interface Simulated {
  /** Shares of the trials. */
  passed: number;
  covered: number;
  meanPairs: number;
}

/** Measures "fast beats slow" again and again, each time until `rule` stops, or on five pairs without one. */
export function simulate(seed: number, trials: number, ratio: number, rule?: Rule): Simulated {
  const normal = seededNormal(seed);
  const results = Array.from({ length: trials }, (): TestResult => {
    const measure = simulator(normal, ratio);
    const rows: Row[] = [];
    for (let [pairs, wanted] = [0, rule?.looks[0] ?? FIXED_PAIRS]; ;) {
      while (pairs < wanted) rows.push(...measure(++pairs));
      const result = judgeTest(TEST, { cells: rowsByCell(rows), metrics: METRICS, rule });
      if (!result.nextLook) return result;
      wanted = result.nextLook;
    }
  });
  return {
    passed: mean(results.map(({ outcome }) => Number(outcome === 'pass'))),
    covered: mean(results.map(({ low, high }) => Number(low! <= ratio && ratio <= high!))),
    meanPairs: mean(results.map(({ pairs }) => pairs)),
  };
}
