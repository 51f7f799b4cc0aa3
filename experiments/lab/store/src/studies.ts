/** Sorts runs into studies. A name is not enough: any number of folders may be called `bench`. */
import { type Plan, type Provenance, type StudyKeys, byStart } from '#analysis';
import { type StoredRun, isPublished } from './read.ts';

export interface StoredStudy {
  /** Unique. It is the plan's name, with a suffix where a bundled or an earlier study has that too. */
  name: string;
  runs: StoredRun[];
}

/** Today's plan of each bundled study. It is asked for only where a run has no keys. */
export type BundledPlans = ReadonlyMap<string, () => Plan>;

/** No manifest's name has a tilde. */
export const NAMESAKE = '~own';

/** Of the four things that `likeness` counts. One alone, such as variants called before and after, is chance. */
const ALIKE = 2;

export function sharesKey(a: StudyKeys = {}, b: StudyKeys = {}): boolean {
  return (Object.keys(a) as (keyof StudyKeys)[]).some((kind) => a[kind] !== undefined && a[kind] === b[kind]);
}

/** Whether runs of one study would have shared a key. Only a repository's key is the same on two machines. */
function keysDecide(a: Provenance, b: Provenance): boolean {
  const [first, second] = [a.source.study, b.source.study];
  if (!first || !second) return false;
  return a.machine.id === b.machine.id || Boolean(first.repository && second.repository);
}

function sharesWork(a: Plan, b: Plan): boolean {
  const workOf = ({ scenarios }: Plan): string[] =>
    scenarios.flatMap(({ name, cells }) => cells.map(({ variant }) => `${name} ${variant}`));
  const known = new Set(workOf(b));
  return workOf(a).some((work) => known.has(work));
}

function likeness(a: Plan, b: Plan): number {
  const sharesCode = a.variants.some(({ hash }) => b.variants.some((each) => each.hash === hash));
  return [a.title === b.title, a.question === b.question, sharesWork(a, b), sharesCode].filter(Boolean)
    .length;
}

function fit({ info }: StoredRun, study: StoredRun[]): number {
  if (study.some((each) => sharesKey(each.info.source.study, info.source.study))) return Infinity;
  if (study.some((each) => keysDecide(each.info, info))) return 0;
  return Math.max(...study.map((each) => likeness(each.info.plan, info.plan)));
}

function studiesCalled(name: string, runs: StoredRun[], today?: () => Plan): StoredStudy[] {
  const hasKeys = ({ info }: StoredRun): boolean => info.source.study !== undefined;
  const bundled = runs.filter(
    (run) => today && (hasKeys(run) ? run.info.source.study!.bundled : isPublished(run.dir)),
  );
  const rest = runs.filter((run) => !bundled.includes(run)).sort(byStart);
  const own: StoredRun[][] = [];
  let plan: Plan | undefined;
  // Runs with keys settle which studies there are. The others join those, step by step back through any edits.
  for (const run of [...rest.filter(hasKeys), ...rest.filter((each) => !hasKeys(each)).reverse()]) {
    const mayBeBundled = today && !hasKeys(run) && sharesWork(run.info.plan, (plan ??= today()));
    const fits = [
      mayBeBundled ? Math.max(ALIKE, likeness(run.info.plan, plan!)) : 0,
      ...own.map((study) => fit(run, study)),
    ];
    const best = Math.max(...fits);
    if (best < ALIKE) own.push([run]);
    else [bundled, ...own][fits.indexOf(best)]!.push(run);
  }
  // By their first runs, so that a study keeps its name when another comes.
  const named = own
    .map((study) => study.sort(byStart))
    .sort((a, b) => byStart(a[0]!, b[0]!))
    .map((study, index) => ({
      name: name + (index > 0 ? `~${index + 1}` : today ? NAMESAKE : ''),
      runs: study,
    }));
  return bundled.length > 0 ? [{ name, runs: bundled.sort(byStart) }, ...named] : named;
}

/** By name. */
export function studiesOf(runs: readonly StoredRun[], bundled: BundledPlans): StoredStudy[] {
  const nameOf = ({ info }: StoredRun): string => info.plan.experiment;
  return [...new Set(runs.map(nameOf))].sort().flatMap((name) =>
    studiesCalled(
      name,
      runs.filter((run) => nameOf(run) === name),
      bundled.get(name),
    ),
  );
}
