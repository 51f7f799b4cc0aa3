/** The parts of a call of `run` that change nothing. They are no error, since one call may serve many studies. */
import type { Job, RunOptions } from '../campaign/jobs.ts';

export function idleOptions(jobs: Job[], options: RunOptions): string[] {
  const cells = jobs.flatMap(({ resolved }) => resolved.scenarios.flatMap((scenario) => scenario.cells));
  const unmeasured = (kind: 'variant' | 'scenario', why: string): string[] =>
    (options[kind] ?? [])
      .filter((name) => !cells.some((cell) => cell[kind] === name))
      .map((name) => `--${kind} ${name} has no effect: ${why}.`);
  const notes = [
    ...unmeasured('variant', 'none of the chosen scenarios runs it'),
    ...unmeasured('scenario', 'it runs none of the chosen variants'),
  ];
  if (options.timeLimit !== undefined && !cells.some(({ sequential }) => sequential))
    notes.push('--time-limit has no effect: nothing here is repeated until a claim is decided.');
  if (options.flameGraphs && !cells.some(({ profiled }) => profiled))
    notes.push('--flame-graphs has no effect: nothing here is profiled. See "flameGraph" in the manifest.');
  if (options.passes && jobs.every(({ resolved }) => resolved.inspections.length === 0))
    notes.push('--passes has no effect: no pass covers what is measured.');
  return notes;
}
