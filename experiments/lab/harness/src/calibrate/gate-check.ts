/** How often `run --fail-on does-not-hold` raises a false alarm, and how often it misses a slowdown. */
import { median } from 'simple-statistics';
import { type ClaimResult, isUnsound } from '#analysis';
import { type Bench, type Findings, figure } from './bench.ts';
import { decide } from './rule-checks.ts';

const TRIALS = 20;
const TRIAL_PLANNED_S = 45;
export const GATE_PLANNED_S = 2 * TRIALS * TRIAL_PLANNED_S;

export async function gate(bench: Bench): Promise<Findings> {
  const trials = bench.smoke ? 1 : TRIALS;
  const [unchanged, slower]: [ClaimResult[], ClaimResult[]] = [[], []];
  const samples: number[] = [];
  for (let trial = 0; trial < trials; trial++) {
    for (const [claim, all] of [
      ['unchanged-passes', unchanged],
      ['slower-passes', slower],
    ] as const) {
      const { results, minutes } = await decide(bench, [claim], TRIAL_PLANNED_S);
      all.push(results[0]!);
      samples.push(minutes);
    }
  }
  const isCaught = ({ verdict }: ClaimResult): boolean => verdict === 'does-not-hold';
  const count = (all: ClaimResult[], test: (result: ClaimResult) => boolean): number =>
    all.filter(test).length;
  const ratio = median(slower.map(({ tests }) => tests[0]!.ratio ?? 0));
  return {
    title: 'A gate for pull requests',
    method: `${trials} trials each of an unchanged build and of one with 15% more work, on a small native server. Each trial measures "not over 5% slower" until it is decided, with 2 s of slices for each process. A trial that could not be trusted fails the gate too.`,
    figures: [
      figure(
        'false-alarms',
        `Unchanged builds that fail, of ${trials}`,
        count(unchanged, (each) => isCaught(each) || isUnsound(each)),
        '',
        { max: 1 },
      ),
      figure(
        'undecided',
        `Unchanged builds left inconclusive, of ${trials}`,
        count(unchanged, ({ verdict }) => verdict === 'inconclusive'),
        '',
      ),
      figure('caught', `Slower builds that are caught, of ${trials}`, count(slower, isCaught), '', {
        min: 19,
      }),
      figure('ratio', 'Throughput of the slower build over its base', ratio, '×'),
      figure('time', 'Median trial, after the build', median(samples), 'min', { max: 3, samples }),
    ],
  };
}
