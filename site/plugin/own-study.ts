/** A reader's own study has its manifest elsewhere, so the site knows it from its runs alone. */
import { type Plan, type Run, cellKey } from '#analysis';

/** The newest item of each key, in the order in which the keys first appeared. */
function union<T>(newestFirst: T[][], keyOf: (item: T) => string): T[] {
  return [
    ...new Map(
      newestFirst
        .toReversed()
        .flat()
        .map((item) => [keyOf(item), item]),
    ).values(),
  ];
}

const nameOf = ({ name }: { name: string }): string => name;

/** All that any of the runs measured, as the newest of them to have it describes it. */
export function planOfRuns(runs: readonly Run[]): Plan {
  const plans = newestFirst(runs).map(({ info }) => info.plan);
  const scenarios = union(
    plans.map((plan) => plan.scenarios),
    nameOf,
  ).map((scenario) => ({
    ...scenario,
    cells: union(
      plans.map((plan) => plan.scenarios.find(({ name }) => name === scenario.name)?.cells ?? []),
      (cell) => cellKey({ ...cell, scenario: scenario.name }),
    ),
  }));
  return {
    ...plans[0]!,
    scenarios,
    variants: union(
      plans.map((plan) => plan.variants),
      nameOf,
    ),
    metrics: union(
      plans.map((plan) => plan.metrics),
      nameOf,
    ),
    passes: union(
      plans.map((plan) => plan.passes ?? []),
      nameOf,
    ),
    claims: union(
      plans.map((plan) => plan.claims),
      nameOf,
    ),
  };
}

export function newestFirst<R extends Run>(runs: readonly R[]): R[] {
  return runs.toSorted((a, b) => Date.parse(b.info.startedAt) - Date.parse(a.info.startedAt));
}
