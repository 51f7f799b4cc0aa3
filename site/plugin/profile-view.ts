import path from 'node:path';
import { mean, sum } from 'simple-statistics';
import {
  type CellName,
  type Costs,
  type Naming,
  type Plan,
  cellKey,
  costsOf,
  describeExplanation,
  explanationsOf,
  labelOf,
  variantLabel,
} from '#analysis';
import { type StoredRun, readStacks, stacksFile, stacksIn, unlessDamaged } from '#store';
import type { ProfileView, RunView } from '../src/data/types.ts';
import { rounded } from './amounts.ts';

/** Where the site serves a file of a run: the same path as within its data folder. */
export function servedPath({ dir }: StoredRun, file: string): string {
  return ['runs', ...dir.split(path.sep).slice(-3), file].join('/');
}

const MOST_LINES = 5;

/** Of all its processes together. */
function viewOf(run: StoredRun, cell: CellName, costs: Costs[]): ProfileView {
  const samples = sum(costs.map((each) => each.samples));
  const sharesOf = (counts: [string, number][]): Record<string, number> => {
    const shareOf = (key: string): number =>
      Number((sum(counts.map(([name, count]) => (name === key ? count : 0))) / samples).toFixed(3));
    return Object.fromEntries(counts.map(([name]) => [name, shareOf(name)]));
  };
  const kernel = costs.flatMap(({ kernelShare }) => kernelShare ?? []);
  return {
    ...cell,
    path: servedPath(run, stacksFile(cell)),
    samples,
    shares: sharesOf(costs.flatMap(({ libraries }) => libraries)),
    kinds: costs.every(({ kinds }) => kinds) ? sharesOf(costs.flatMap(({ kinds = [] }) => kinds)) : undefined,
    kernelShare: kernel.length > 0 ? rounded(mean(kernel)) : undefined,
  };
}

/** The stacks themselves stay out of the page. */
export function profileViews(run: StoredRun, today: Plan): Pick<RunView, 'profiles' | 'explanations'> {
  // In quotes, since a label such as "virtual threads" need not fit the sentence.
  const naming: Naming = ({ scenario, variant }) => {
    const label = variantLabel(today, scenario, variant);
    return {
      variant: label === variant ? variant : `“${label}”`,
      scenario: labelOf(today.scenarios, scenario),
    };
  };
  const drawn = stacksIn(run.dir).flatMap((cell) =>
    unlessDamaged(run.dir, 'profile', () => ({ cell, root: readStacks(run.dir, cell) })),
  );
  // Where a run has only its stacks, their light branches count for their callers.
  const profiles =
    run.profiles ?? drawn.map(({ cell, root }) => ({ ...cell, repetition: 1, ...costsOf(root) }));
  const costs = profiles.filter((each) => 'samples' in each);
  return {
    profiles: drawn.map(({ cell }) =>
      viewOf(
        run,
        cell,
        costs.filter((each) => cellKey(each) === cellKey(cell)),
      ),
    ),
    explanations: explanationsOf({ ...run, profiles }).map((explanation) => {
      const { subject, base, claims, cpuUs, isByKind } = explanation;
      const text = describeExplanation(explanation, run.info.plan, MOST_LINES, naming);
      return {
        ...text,
        claims,
        isByKind,
        cells: [subject, base],
        cpuUs: [rounded(cpuUs[0]), rounded(cpuUs[1])],
      };
    }),
  };
}
