/** `load` as a small study: a cell for each running URL, measured once and held to the call's requirements. */
import { type Row, formatNumber } from '#analysis';
import type { Lab } from '../deploy/lab.ts';
import { Failure } from '../errors.ts';
import { type Measured, type Observer, measureLevel } from '../measure/level.ts';
import type { Observation } from '../measure/observe.ts';
import { type Assessment, type Checked, assess, checkValue } from '../measure/requirements.ts';
import { type Search, type Step, endsOf } from '../measure/search.ts';
import { Targets } from '../measure/target.ts';
import type { Cell } from '../study/cell.ts';
import type { Requirement } from '../study/requirements.ts';
import { columnPrefix } from '../study/settings.ts';

/** What a call of `load` or a gate comes to. It sets the exit status. */
export type Judgement = 'passed' | 'missed' | 'untrusted' | 'failed';

export function worstOf(all: Judgement[]): Judgement {
  return (['failed', 'untrusted', 'missed'] as const).find((each) => all.includes(each)) ?? 'passed';
}

/** One URL's window, or one step of its search. */
export interface Judged extends Assessment {
  row: Row;
  seen: Observation;
  judgement: Judgement;
}

export interface Found {
  url: string;
  /** They rise by rate. */
  steps: (Step & Judged)[];
  /** The highest step that passed. */
  best?: Step;
  /** The true capacity may be higher. */
  atLeast: boolean;
  /** The requirements on throughput, which the rate found must meet. */
  checked: Checked[];
  /** Why the search could not tell. */
  problem?: string;
  judgement: Judgement;
}

function judged(row: Row, seen: Observation, assessment: Assessment): Judged {
  const { checked, implied, doubt, labStatus } = assessment;
  const budgets = checked.filter(({ figure }) => figure === 'errors');
  const isInBudget = budgets.length > 0 && [...budgets, ...implied].every(({ met }) => met);
  const status = isInBudget && !seen.crash ? labStatus : row.status;
  const hasErrors = checked.length > 0 ? implied.some(({ met }) => !met) : status === 'wrong-replies';
  const judgement = worstOf([
    seen.crash || hasErrors || (budgets.length === 0 && !seen.result.ok) ? 'failed' : 'passed',
    doubt && checked.length > 0 ? 'untrusted' : 'passed',
    checked.every(({ met }) => met) ? 'passed' : 'missed',
  ]);
  return { ...assessment, row: { ...row, status }, seen, judgement };
}

/** Takes the lab that `unpinnedFor` gives. */
async function measure(lab: Lab, cells: Cell[], observer?: Observer): Promise<[Measured[], Targets]> {
  const targets = new Targets(lab, 1);
  const results = await measureLevel(lab, cells, targets, observer);
  const unmeasured = results.find(({ seen, search }) => !seen && !search);
  if (unmeasured) throw new Failure(unmeasured.measurement.problem);
  return [results, targets];
}

export async function measureUrls(
  lab: Lab,
  cells: Cell[],
  requirements: Requirement[] = [],
): Promise<Judged[]> {
  const [results, targets] = await measure(lab, cells);
  return Promise.all(
    results.map(async ({ measurement, seen }, index) =>
      judged(measurement.row, seen!, assess(await targets.get(cells[index]!), seen!, requirements)),
    ),
  );
}

function foundBy(search: Search, requirements: Requirement[]): Found {
  const { best, limit, atLeast } = endsOf(search);
  const throughputOf = (request?: string): number | undefined =>
    request ? best?.measurement.row.values[`${columnPrefix(request)}_throughput_rps`] : best?.rate;
  const checked = requirements
    .filter(({ figure }) => figure === 'throughput')
    .map((each) => checkValue(each, { value: throughputOf(each.request), atLeast: false }));
  const doubt = limit?.doubt && `at ${formatNumber(limit.rate)}/s ${limit.doubt}`;
  const steps = search.steps
    .toSorted((a, b) => a.rate - b.rate)
    .map((step) => {
      const own = judged({ ...step.measurement.row, load: step.rate }, step.seen, step);
      return {
        ...step,
        ...own,
        judgement: worstOf([own.judgement, step.missed.length > 0 ? 'missed' : 'passed']),
      };
    });
  return {
    ...{ url: search.cell.variant, steps, best, atLeast, checked },
    problem: search.problem ?? doubt,
    judgement: worstOf([
      search.problem ? 'failed' : doubt ? 'untrusted' : 'passed',
      best && checked.every(({ met }) => met) ? 'passed' : 'missed',
    ]),
  };
}

export async function findRates(
  lab: Lab,
  cells: Cell[],
  requirements: Requirement[],
  observer?: Observer,
): Promise<Found[]> {
  const [results] = await measure(lab, cells, observer);
  return results.map(({ search }) => foundBy(search!, requirements));
}
