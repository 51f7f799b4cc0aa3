/** A study's runs on one runner class, one after another. */
import { hasTodaysHashes, librariesOf } from '../format/older-runs.ts';
import type { PlanVariant } from '../format/plan.ts';
import { type Run, type RunInfo, byStart } from '../format/run.ts';
import { isDecided, judge, type ClaimResult, type Verdict } from '../judge/judge.ts';
import { areSameTests } from '../judge/pool.ts';

export interface Entry<R extends Run = Run> {
  run: R;
  results: ClaimResult[];
  /** What differs from the run before. Effects on either side of a change do not form a trend. */
  changes: string[];
}

const CIRCUMSTANCES: Record<string, (info: RunInfo) => unknown> = {
  machine: ({ machine }) => `${machine.id} ${machine.cpuModel}`,
  JDK: ({ versions }) => versions.jdk,
  method: ({ method }) => method,
  profile: ({ profile }) => profile,
};

/** Oldest first. A smoke run measures nothing, and is left out. */
export function historyOf<R extends Run>(runs: readonly R[]): Entry<R>[] {
  const oldestFirst = runs.filter(({ info }) => info.profile !== 'smoke').sort(byStart);
  return oldestFirst.map((run, index) => {
    const before = oldestFirst[index - 1] ?? run;
    const changes = Object.entries(CIRCUMSTANCES)
      .filter(([, read]) => read(before.info) !== read(run.info))
      .map(([name]) => name);
    return { run, results: judge(run, oldestFirst.slice(0, index)), changes };
  });
}

/** A trial never replaces a standard run as the headline, so readers did not see its verdicts there. */
const isTrial = ({ info }: Run): boolean =>
  !info.plan.whole || info.source.dirty || info.profile !== 'standard';

/**
 * The last decided verdict before a run's own, if that one differs. Deciding what was inconclusive flips nothing,
 * and neither does a claim whose tests were edited in between.
 */
export function flippedFrom<R extends Run>(
  history: readonly Entry<R>[],
  run: R,
  claim: string,
): { run: R; verdict: Verdict } | undefined {
  const resultIn = (entry?: Entry): ClaimResult | undefined =>
    entry?.results.find((result) => result.claim === claim);
  const position = history.findIndex((entry) => entry.run === run);
  const now = resultIn(history[position]);
  if (!now || now.verdict === 'not-measured') return undefined;
  for (const entry of history.slice(0, position).reverse()) {
    const then = resultIn(entry);
    if (!then || !isDecided(then.verdict) || (isTrial(entry.run) && !isTrial(run))) continue;
    const sameTests = areSameTests(then.tests, now.tests);
    return sameTests && then.verdict !== now.verdict ? { run: entry.run, verdict: then.verdict } : undefined;
  }
  return undefined;
}

/** Whether a variant's code, settings or libraries differ from those that a run measured. */
export function changedSince(info: RunInfo, today: PlanVariant): boolean {
  const then = info.plan.variants.find(({ name }) => name === today.name);
  const libraries = librariesOf(info, today.name);
  const upgraded = Object.entries(today.libraries ?? {}).some(
    ([name, now]) => (libraries[name] ?? now) !== now,
  );
  return (hasTodaysHashes(info) && then?.hash !== today.hash) || upgraded;
}
