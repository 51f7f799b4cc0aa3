/** What one URL's window comes to: its row, its requirements, and whether it can be trusted. */
import type { Row, Status } from '#analysis';
import type { Venue } from '../deploy/lab.ts';
import { answers } from '../host/answers.ts';
import type { Neighbours } from '../measure/neighbours.ts';
import { type Checked, checkRequirements } from '../measure/requirements.ts';
import { valuesOf } from '../measure/row.ts';
import { gravest, statusOf } from '../measure/status.ts';
import type { Driven, Target } from '../measure/turns.ts';
import { workloadValues } from '../measure/workload-values.ts';
import type { LoadCall } from './load-call.ts';

export const EXIT_STATUSES = { passed: 0, failed: 1, untrusted: 1, missed: 3 };
export type Outcome = keyof typeof EXIT_STATUSES;

export interface Judged {
  row: Row;
  checked: Checked[];
  /** Why its figures may be the lab's and not the server's. */
  doubt?: string;
  outcome: Outcome;
}

const DOUBTS: Partial<Record<Status, string>> = {
  noisy: 'the machine was noisy',
  'generator-bound': 'the load generator was at its limit',
};

export const isListening = ({ traffic }: Target): Promise<boolean> => answers(traffic.addresses[0]!);

export function worstOf(outcomes: Outcome[]): Outcome {
  return (['failed', 'untrusted', 'missed'] as const).find((each) => outcomes.includes(each)) ?? 'passed';
}

export async function judgeTarget(
  { model, level, requirements, settings }: LoadCall,
  { cpuSets }: Venue,
  target: Target,
  { observation, heldBackBy }: Driven,
  neighbours: Neighbours,
): Promise<Judged> {
  const { result } = observation;
  const workload = workloadValues(settings, result);
  const values = { ...valuesOf(observation, cpuSets), ...workload.values };
  const statusWith = (changes: Row['values']): Status =>
    gravest(
      statusOf({ ...values, ...changes }, { cpuSets, warm: true }),
      neighbours.crowded ? 'noisy' : 'ok',
    );
  const machine = statusWith({ wrong: 0, broken: 0 });
  const doubt =
    DOUBTS[machine] ?? (heldBackBy === 'pool' ? 'the pool of connections was the limit' : undefined);

  const checked = checkRequirements(requirements, result, Object.keys(settings.mix ?? {}));
  const budgets = checked.filter(({ figure, request }) => figure === 'errors' && !request);
  const died = result.broken > 0 && !(await isListening(target));
  const inBudget = budgets.length > 0 && budgets.every(({ met }) => met);
  const status = died ? 'crashed' : inBudget ? machine : statusWith({});
  // Without a budget, a server could meet any limit on latency by failing quickly.
  const hasErrors = checked.length > 0 ? result.failed + result.abandoned > 0 : status === 'wrong-replies';
  const outcome = worstOf([
    died || (budgets.length === 0 && (hasErrors || !result.ok)) ? 'failed' : 'passed',
    doubt && checked.length > 0 ? 'untrusted' : 'passed',
    checked.every(({ met }) => met) ? 'passed' : 'missed',
  ]);
  const row: Row = {
    ...{
      experiment: 'load',
      scenario: 'load',
      variant: target.name,
      loadModel: model,
      load: level,
      repetition: 1,
    },
    values: { ...values, foreign_cpu_pct: neighbours.foreignPct },
    status,
    lowerBounds: [...result.lower_bounds, ...workload.lowerBounds],
  };
  return { row, checked, doubt, outcome };
}
