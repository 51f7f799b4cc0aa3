/** Every run that tested a claim. */
import type { Runner } from '../format/plan.ts';
import { METHOD_VERSION, type Run, type RunInfo } from '../format/run.ts';
import type { ClaimResult, Verdict } from '../judge/judge.ts';
import { cpuModelOf, whyNotPooled } from '../judge/pool.ts';
import type { Entry } from '../summary/history.ts';
import { describeResult } from './result.ts';

export interface Tested {
  run: string;
  date: string;
  runner: Runner;
  cpu: string;
  method: number;
  verdict: Verdict;
  /** One for each of the claim's tests, as they stood after this run. */
  effects: string[];
  /** Why its pairs do not count toward the verdict shown, such as "another CPU model". */
  leftOut?: string;
}

/** Such as "AMD EPYC, family 25 model 17, speed 21.5". */
export function describeCpu(run: Run): string {
  const { referenceSpeed } = run.info;
  return cpuModelOf(run) + (referenceSpeed ? `, speed ${referenceSpeed}` : '');
}

function whyLeftOut(other: Run, { restsOn, tests }: ClaimResult, run: Run): string | undefined {
  if (other.info.id === run.info.id || restsOn.some((each) => each.run === other.info.id)) return undefined;
  const reasons = tests.flatMap((test) => whyNotPooled(run, other, test) ?? []);
  return (
    reasons[0] ??
    (restsOn.length > 0 ? 'newer pairs took its place, or it had no sound one' : 'no sound pair')
  );
}

interface Options {
  /** A verdict and the run whose claim it is. Each entry then says whether it counts toward that verdict. */
  shown?: { run: Run; result: ClaimResult };
  /** Words in place of a variant's name. */
  label?: (variant: string) => string;
}

export function trackRecord(
  history: readonly Entry[],
  claim: string,
  { shown, label }: Options = {},
): Tested[] {
  return history.flatMap(({ run: tested, results }) => {
    const result = results.find((each) => each.claim === claim);
    if (!result || result.verdict === 'not-measured') return [];
    const { id: run, startedAt, runner, method } = tested.info;
    const { verdict, tests } = result;
    const date = startedAt.slice(0, 'YYYY-MM-DD'.length);
    const leftOut = shown && whyLeftOut(tested, shown.result, shown.run);
    return {
      run,
      date,
      runner,
      cpu: describeCpu(tested),
      method,
      verdict,
      effects: tests.map((test) => describeResult(test, label)),
      leftOut,
    };
  });
}

export function olderMethodNote({ method }: RunInfo): string | undefined {
  if (method >= METHOD_VERSION) return undefined;
  return `Measured by an older method: version ${method}, where today's is ${METHOD_VERSION}.`;
}
