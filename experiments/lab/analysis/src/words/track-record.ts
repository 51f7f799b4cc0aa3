/** Every run that tested a claim. Runs are never pooled, since a ratio can differ between machines. */
import type { Runner } from '../format/plan.ts';
import { METHOD_VERSION, type RunInfo } from '../format/run.ts';
import type { Verdict } from '../judge/judge.ts';
import type { Entry } from '../summary/history.ts';
import { describeResult } from './result.ts';

export interface Tested {
  run: string;
  date: string;
  runner: Runner;
  cpu: string;
  method: number;
  verdict: Verdict;
  /** One for each of the claim's tests, as they were then. */
  effects: string[];
}

/** Such as "AMD EPYC, family 25 model 17, speed 21.5". One name can stand for very different machines. */
export function describeCpu({ machine, referenceSpeed }: RunInfo): string {
  const { cpuModel, cpuFamily, cpuModelNumber } = machine;
  const numbers = cpuFamily === undefined ? '' : `family ${cpuFamily} model ${cpuModelNumber}`;
  return [cpuModel, numbers, referenceSpeed && `speed ${referenceSpeed}`].filter(Boolean).join(', ');
}

export function trackRecord(history: readonly Entry[], claim: string): Tested[] {
  return history.flatMap(({ run: { info, rows }, results }) => {
    const result = results.find((each) => each.claim === claim);
    if (!result || result.verdict === 'not-measured') return [];
    const { id: run, startedAt, runner, method } = info;
    const { verdict, tests } = result;
    const date = startedAt.slice(0, 'YYYY-MM-DD'.length);
    const effects = tests.map((test) => describeResult(test, info.plan, rows));
    return { run, date, runner, cpu: describeCpu(info), method, verdict, effects };
  });
}

export function olderMethodNote({ method }: RunInfo): string | undefined {
  if (method >= METHOD_VERSION) return undefined;
  return `Measured by an older method: version ${method}, where today's is ${METHOD_VERSION}.`;
}
