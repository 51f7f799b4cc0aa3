/** The headline: the run that is shown by default for a study on a runner class. */
import { cellKey } from '../format/cell.ts';
import { RUNNERS } from '../format/plan.ts';
import { isLost } from '../format/row.ts';
import { type Run, byStart } from '../format/run.ts';
import { judge, whyNoVerdicts } from './judge.ts';
import { MIN_PAIRS } from './judge-test.ts';

interface Supplement<R extends Run = Run> {
  run: R;
  /** Variants that the headline lacks, then their baselines: ratios are never taken across runs. */
  variants: string[];
}

export interface Headline<R extends Run = Run> {
  run: R;
  /** Such as "partial". Empty for a whole, standard run of committed code. */
  caveats: string[];
  supplements: Supplement<R>[];
}

function lostClaimToCrash(run: Run): boolean {
  const crashed = new Set(run.rows.filter(isLost).map(cellKey));
  if (crashed.size === 0) return false;
  const givesVerdicts = whyNoVerdicts(run) === undefined;
  return judge(run)
    .filter(({ verdict }) => verdict === 'inconclusive' || verdict === 'not-measured')
    .flatMap(({ tests }) => tests)
    .some(
      ({ pairs, terms }) =>
        (!givesVerdicts || pairs < MIN_PAIRS) && terms.some((term) => crashed.has(cellKey(term))),
    );
}

/** Worst first: a run with one of these ranks below any run that has only later ones. */
const CAVEATS: [label: string, applies: (run: Run) => boolean][] = [
  ['smoke profile: not a measurement', ({ info }) => info.profile === 'smoke'],
  ['partial', ({ info }) => !info.plan.whole],
  ['quick profile: provisional', ({ info }) => info.profile === 'quick'],
  ['original profile', ({ info }) => info.profile === 'original'],
  ['lost a claim to a crash', lostClaimToCrash],
  ['uncommitted changes', ({ info }) => info.source.dirty],
];

/** The reasons to prefer another run as the headline. */
export function caveatsOf(run: Run): string[] {
  return CAVEATS.filter(([, applies]) => applies(run)).map(([label]) => label);
}

function penalty(run: Run): number {
  return CAVEATS.reduce((sum, [, applies]) => sum * 2 + Number(applies(run)), 0);
}

function measuredVariants({ rows }: Run): Set<string> {
  return new Set(rows.filter((row) => !isLost(row)).map(({ variant }) => variant));
}

function supplementsOf<R extends Run>(main: R, newestFirst: readonly R[]): Supplement<R>[] {
  const shown = measuredVariants(main);
  const supplements: Supplement<R>[] = [];
  for (const run of newestFirst) {
    const { plan, profile } = run.info;
    if (plan.whole || (profile === 'smoke' && main.info.profile !== 'smoke')) continue;
    const measured = measuredVariants(run);
    const added = plan.variants.filter(({ name }) => measured.has(name) && !shown.has(name));
    if (added.length === 0) continue;
    const baselines = added.flatMap(({ baseline }) => (baseline && measured.has(baseline) ? [baseline] : []));
    supplements.push({ run, variants: [...new Set([...added.map(({ name }) => name), ...baselines])] });
    for (const { name } of added) shown.add(name);
  }
  return supplements;
}

/** `runs` are those of one study on one runner class. */
export function headline<R extends Run>(runs: readonly R[]): Headline<R> | undefined {
  const newestFirst = runs.toSorted(byStart).reverse();
  const penalties = newestFirst.map(penalty);
  const run = newestFirst[penalties.indexOf(Math.min(...penalties))];
  return run && { run, caveats: caveatsOf(run), supplements: supplementsOf(run, newestFirst) };
}

/** One for each study and runner class, by study name. */
export function headlines<R extends Run>(runs: readonly R[]): Headline<R>[] {
  const studies = [...new Set(runs.map(({ info }) => info.plan.experiment))].sort();
  return studies.flatMap((study) =>
    RUNNERS.flatMap(
      (runner) =>
        headline(runs.filter(({ info }) => info.plan.experiment === study && info.runner === runner)) ?? [],
    ),
  );
}
