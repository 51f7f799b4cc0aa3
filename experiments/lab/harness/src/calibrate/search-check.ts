/** Whether the search for capacity gives the same answer twice, where nothing sets the limit but a JVM's own CPU. */
import { Failure } from '../errors.ts';
import { withCapacities } from '../campaign/schedule.ts';
import { measureLevel } from '../measure/level.ts';
import { Targets } from '../measure/target.ts';
import { adHocCell } from '../study/cell.ts';
import { quickToStart } from '../study/programs.ts';
import type { Row } from '#analysis';
import { type Bench, type Findings, JVM, figure, get, specimen } from './bench.ts';

const SEARCHES = 5;
export const SEARCHES_PLANNED_S = 300;

export async function repeatedSearches({ lab, progress, smoke }: Bench): Promise<Findings> {
  const launch = specimen({ ...(smoke ? quickToStart(JVM) : JVM), ...get('/work/200000') });
  const search = { require: ['p99<100ms'], from: smoke ? 20 : 500, mostSteps: smoke ? 1 : undefined };
  const times = smoke ? { windowS: 0.5, settleS: 0.1 } : { windowS: 4, warm: true };
  const cell = adHocCell('jvm', launch, ['rate', 100_000], 'search', {
    ...times,
    search,
    arrivals: 'poisson',
  });
  const targets = new Targets(lab, 1);
  const rows: Row[] = [];
  try {
    while (rows.length < (smoke ? 1 : SEARCHES)) {
      const [result] = await measureLevel(lab, [withCapacities(cell, rows)!], targets);
      const { row, problem } = result!.measurement;
      if (problem) throw new Failure(`A specimen failed. ${problem}`);
      rows.push(row);
      progress.advance(SEARCHES_PLANNED_S / SEARCHES);
    }
  } finally {
    await targets.stop();
  }
  const samples = rows.map(({ values }) => values.capacity_rps ?? 0);
  const [lowest, highest] = [Math.min(...samples), Math.max(...samples)];
  return {
    title: 'Searches of one warm JVM',
    method: `${SEARCHES} searches for the highest rate with p99 under 100 ms, with random arrivals, on one Spring WebFlux process whose CPU is the limit.`,
    figures: [
      figure(
        'spread',
        'The highest capacity found, over the lowest',
        100 * (highest / Math.max(1, lowest) - 1),
        '%',
        { max: 10 },
      ),
      figure('capacity', 'The lowest', lowest, 'req/s', { samples }),
    ],
  };
}
