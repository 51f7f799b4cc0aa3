/** The headline: the run that is shown by default for a study on a runner class. */
import { cellKey } from '../format/cell.ts';
import { type Claim, RUNNERS } from '../format/plan.ts';
import { type Status, isLost } from '../format/row.ts';
import { type Run, byStart } from '../format/run.ts';
import { type Changes, changesIn, scenarioPart, variantPart } from './changes.ts';
import { judge, whyNoVerdicts } from './judge.ts';
import { MIN_PAIRS } from './rule.ts';

interface Supplement<R extends Run = Run> {
  run: R;
  /** Variants that the headline lacks or has older code of, then their baselines: ratios are never taken across runs. */
  variants: string[];
}

export interface Headline<R extends Run = Run> {
  run: R;
  /** Such as "partial". Empty for a whole, standard run of committed code. */
  caveats: string[];
  supplements: Supplement<R>[];
  /** Verdicts that the headline lacks, from a better run that a change put out of date, on what that left alone. */
  standing?: { run: R; claims: string[] };
}

function lostClaimTo(fault: Status, run: Run): boolean {
  const failed = new Set(run.rows.filter(({ status }) => status === fault).map(cellKey));
  if (failed.size === 0) return false;
  const givesVerdicts = whyNoVerdicts(run) === undefined;
  return judge(run)
    .filter(({ verdict }) => verdict === 'inconclusive' || verdict === 'not-measured')
    .flatMap(({ tests }) => tests)
    .some(
      ({ pairs, terms }) =>
        (!givesVerdicts || pairs < MIN_PAIRS) && terms.some((term) => failed.has(cellKey(term))),
    );
}

/** Worst first: a run with one of these ranks below any run that has only later ones. */
const CAVEATS: [label: string, applies: (run: Run) => boolean][] = [
  ['smoke profile: not a measurement', ({ info }) => info.profile === 'smoke'],
  ['partial', ({ info }) => !info.plan.whole],
  ['quick profile: provisional', ({ info }) => info.profile === 'quick'],
  ['original profile', ({ info }) => info.profile === 'original'],
  ['lost a claim to a crash', (run) => lostClaimTo('crashed', run)],
  ['lost a claim to wrong replies', (run) => lostClaimTo('wrong-replies', run)],
  ['not from a commit', ({ info: { source } }) => source.dirty && source.commit === null],
  ['uncommitted changes', ({ info: { source } }) => source.dirty && source.commit !== null],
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

function supplementsOf<R extends Run>(main: R, bestFirst: readonly R[], changes: Changes): Supplement<R>[] {
  const shownFrom = new Map([...measuredVariants(main)].map((name) => [name, main]));
  const wasRemoved = (name: string, run: R): boolean =>
    bestFirst.some(
      (later) =>
        byStart(later, run) > 0 &&
        later.info.plan.whole &&
        !later.info.plan.variants.some((each) => each.name === name),
    );
  const supplements: Supplement<R>[] = [];
  for (const run of bestFirst.filter((each) => each !== main)) {
    const { plan } = run.info;
    const measured = measuredVariants(run);
    const added = plan.variants.filter(({ name }) => {
      const [shown, parts] = [shownFrom.get(name), [variantPart(name)]];
      if (!measured.has(name) || !changes.isCurrent(run, parts)) return false;
      if (shown) return !plan.whole && !plan.onlyClaims && !changes.isCurrent(shown, parts);
      return !plan.whole || !wasRemoved(name, run);
    });
    if (added.length === 0) continue;
    const baselines = added.flatMap(({ baseline }) => (baseline && measured.has(baseline) ? [baseline] : []));
    supplements.push({ run, variants: [...new Set([...added.map(({ name }) => name), ...baselines])] });
    for (const { name } of added) shownFrom.set(name, run);
  }
  return supplements;
}

function standingIn<R extends Run>(run: R, main: R, changes: Changes): Headline<R>['standing'] {
  const [then, now] = [run, main].map((each) =>
    judge(each).flatMap(({ claim, verdict }) => (verdict === 'not-measured' ? [] : claim)),
  );
  const isUnchanged = ({ name, tests, controls }: Claim): boolean => {
    const { claims, onlyClaims } = main.info.plan;
    const today = claims.find((each) => each.name === name);
    if (today ? JSON.stringify(today.tests) !== JSON.stringify(tests) : !onlyClaims) return false;
    const terms = [...tests, ...controls.flatMap((control) => control.tests)].flatMap((test) => test.terms);
    return terms.every(({ variant, scenario }) =>
      changes.isCurrent(run, [variantPart(variant), scenarioPart(scenario)]),
    );
  };
  const claims = run.info.plan.claims
    .filter((claim) => then!.includes(claim.name) && !now!.includes(claim.name) && isUnchanged(claim))
    .map(({ name }) => name);
  return claims.length > 0 ? { run, claims } : undefined;
}

/** A bundled study's runs on a named class are published, and there a trial never replaces a whole run. */
const isUsersOwn = ({ info: { runner, source } }: Run): boolean =>
  runner === 'local' || (source.study !== undefined && !source.study.bundled);

/** `runs` are those of one study on one runner class. */
export function headline<R extends Run>(runs: readonly R[]): Headline<R> | undefined {
  const measurements = runs.filter(({ info }) => info.profile !== 'smoke');
  const oldestFirst = (measurements.length > 0 ? measurements : runs).toSorted(byStart);
  const penalties = new Map(oldestFirst.map((run) => [run, penalty(run)]));
  const bestFirst = oldestFirst.toReversed().sort((a, b) => penalties.get(a)! - penalties.get(b)!);
  const [best] = bestFirst;
  if (!best) return undefined;
  const changes = changesIn(oldestFirst);
  // The newest run always meets both conditions.
  const run = runs.some(isUsersOwn)
    ? bestFirst.find((each) => changes.isCurrent(each) && changes.coversLast(each))!
    : best;
  return {
    run,
    caveats: caveatsOf(run),
    supplements: supplementsOf(run, bestFirst, changes),
    standing: run === best ? undefined : standingIn(best, run, changes),
  };
}

/** One for each study and runner class, by name. Sort runs with `studiesOf` first where a name may be shared. */
export function headlines<R extends Run>(runs: readonly R[]): Headline<R>[] {
  const studies = [...new Set(runs.map(({ info }) => info.plan.experiment))].sort();
  return studies.flatMap((study) =>
    RUNNERS.flatMap(
      (runner) =>
        headline(runs.filter(({ info }) => info.plan.experiment === study && info.runner === runner)) ?? [],
    ),
  );
}
