/** Searches for each variant's capacity. They take turns at each step, so that the host's drift falls on all alike. */
import { shuffle } from 'simple-statistics';
import { type SearchStep, type Status, isDisturbed, isHeldBack } from '#analysis';
import type { Lab } from '../deploy/lab.ts';
import { Failure, problemOf } from '../errors.ts';
import type { Result } from '../load/source.ts';
import { CAPACITY_PRECISION, MOST_WINDOWS } from '../method.ts';
import { type Cell, atRate } from '../study/cell.ts';
import { parseRequirement } from '../study/requirements.ts';
import { leftBacklog, shedsBacklog } from './backlog.ts';
import { RateSearch } from './rate-search.ts';
import { checkRequirements, missesOf, queueGrew, withErrorBudget } from './requirements.ts';
import { type Measurement, measured } from './row.ts';
import { gravest } from './status.ts';
import type { Subjects } from './subject.ts';
import { measureWindow } from './window.ts';

/** The longest wait for a step's last replies, and then for the work that was given up. */
const DRAIN_S = 10;
/** Near a known capacity: one such stride and one halving end a search. */
const SHORT_STRIDE = 1.1;

interface Step extends SearchStep {
  measurement: Measurement;
}

interface Searcher {
  cell: Cell;
  search: RateSearch;
  steps: Step[];
  failure?: Failure;
}

export interface SearchObserver {
  measuring(cell: Cell): void;
  sawNoise(cells: Cell[]): Promise<void>;
}

function searcherOf(cell: Cell): Searcher {
  const { load, earlierRps, timing } = cell;
  // On one fixed ladder of rates, pairs could agree exactly and give an interval with no width.
  const from = (earlierRps ?? timing.search!.from) * CAPACITY_PRECISION ** (Math.random() - 0.5);
  return { cell, search: new RateSearch(from, load, earlierRps && SHORT_STRIDE), steps: [] };
}

async function takeStep(lab: Lab, subjects: Subjects, cell: Cell): Promise<Step> {
  const subject = await subjects.get(cell);
  const { deployment } = subject;
  const timing = { ...cell.timing, drainS: Math.max(cell.timing.drainS, DRAIN_S) };
  const seen = await measureWindow(lab, { ...cell, timing }, subject);
  const result = seen.result as Result;
  deployment.assertAlive();
  if (
    leftBacklog(result) &&
    !(await deployment.whileThawed(() => shedsBacklog(lab, cell, deployment, DRAIN_S)))
  )
    await subjects.discard(cell.variant);

  const mix = Object.keys(cell.settings.mix ?? {});
  const requirements = withErrorBudget(timing.search!.require.map((text) => parseRequirement(text, mix)));
  const missed = missesOf(checkRequirements(requirements, result, mix), queueGrew(result));
  // Past its capacity a server may fail in any way. What matters of such a step is whether the lab set the limit.
  const judged = missed.length > 0 ? { ...seen, result: { ...result, wrong: 0, broken: 0 } } : seen;
  const measurement = measured(cell, subject, seen);
  const { values, lowerBounds } = measurement.row;
  return {
    rate: cell.load,
    missed,
    status: measured(cell, subject, judged).row.status,
    values,
    lowerBounds,
    measurement,
  };
}

/** A disturbance can make a step miss, and never pass. So only one that missed is taken again. */
async function advance(
  lab: Lab,
  subjects: Subjects,
  searcher: Searcher,
  observer: SearchObserver,
): Promise<void> {
  const cell = atRate(searcher.cell, searcher.search.next!);
  observer.measuring(cell);
  for (let attempt = 1; ; attempt++) {
    const step = await takeStep(lab, subjects, cell);
    const stands = step.missed.length === 0 || !isDisturbed(step.status);
    if (stands || attempt === MOST_WINDOWS || !cell.timing.warm) {
      searcher.steps.push(step);
      return searcher.search.note(step.missed.length === 0);
    }
    if (step.status === 'noisy') await observer.sawNoise([cell]);
  }
}

/** The figures of the highest step that passed, flagged by the lowest that missed: that one set the capacity. */
function conclusionOf({ steps }: Searcher): Measurement {
  const rising = steps.toSorted((a, b) => a.rate - b.rate);
  const best = rising.findLast(({ missed }) => missed.length === 0);
  const limit = rising.find(({ missed }) => missed.length > 0);
  const { measurement } = best ?? limit!;
  const { row } = measurement;
  const own: Status = best && (isDisturbed(row.status) || isHeldBack(row.status)) ? 'ok' : row.status;
  return {
    ...measurement,
    row: {
      ...row,
      status: gravest(own, limit?.status ?? 'ok'),
      values: { ...row.values, ...(best && { capacity_rps: best.rate }) },
      lowerBounds: limit ? row.lowerBounds : [...row.lowerBounds, 'capacity_rps'],
    },
    steps: steps.map(({ rate, missed, status, values, lowerBounds }) => ({
      rate,
      missed,
      status,
      values,
      lowerBounds,
    })),
  };
}

/** A variant's own failure is its result, and costs the others nothing. */
export async function searchCapacities(
  lab: Lab,
  cells: Cell[],
  subjects: Subjects,
  observer: SearchObserver,
): Promise<(Measurement | Failure)[]> {
  const searchers = cells.map(searcherOf);
  const isOpen = ({ cell, search, steps, failure }: Searcher): boolean =>
    !failure && search.next !== undefined && steps.length !== cell.timing.search!.mostSteps;
  for (let open = searchers; open.length > 0; open = open.filter(isOpen)) {
    for (const searcher of shuffle(open)) {
      await advance(lab, subjects, searcher, observer).catch((error: unknown) => {
        const problem = problemOf(error);
        searcher.failure = error instanceof Failure ? error : new Failure(problem);
      });
    }
  }
  return searchers.map((searcher) => searcher.failure ?? conclusionOf(searcher));
}
