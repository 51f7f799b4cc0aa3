/**
 * A study's variants in order. Each one's figure is its ratio to the baseline within a repetition, so a variant that
 * was measured later, beside the baseline alone, can join. Its rank is one more than the number that clearly beat it.
 */
import { metricsOf } from '../format/cell.ts';
import type { PlanRanking } from '../format/plan.ts';
import { type Metric, isFailed, isOfStart } from '../format/row.ts';
import { type Run, byStart } from '../format/run.ts';
import { type Bound, combine, invert, provesAbove } from '../judge/bound.ts';
import type { Headline } from '../judge/headline.ts';
import { type TestResult, judgeTest } from '../judge/judge-test.ts';
import { isOverloaded } from '../judge/overload.ts';
import { pairUp, rowsOf } from '../judge/pairs.ts';
import { MIN_PAIRS } from '../judge/rule.ts';
import { alphaAt, welchRatio } from '../judge/statistics.ts';
import { ratioTest } from './baselines.ts';
import { failuresOf } from './failures.ts';
import { type MetricSummary, figureOf } from './summarize.ts';

/** Variants meet the same arrivals, so even a gap of one request in a thousand can have an interval that leaves out 1. */
const LEAST_GAP = 1.01;

export type RankingColumn = Required<PlanRanking['columns'][number]> & Pick<Metric, 'unit' | 'better'>;

/** Why a variant has no place in a column, whatever its figure. */
export type Unranked = 'failed' | 'overloaded' | 'failing' | 'not-measured';

export interface RankedCell {
  /** Absent where it has too few repetitions to be told from any other, or is unranked. */
  rank?: number;
  unranked?: Unranked;
  /** Its figure over the baseline's. */
  ratio?: Pick<TestResult, 'low' | 'high' | 'isRange' | 'bound' | 'pairs'> & { value: number };
  /** On the machine of its own run. */
  figure?: MetricSummary;
}

export interface RankedVariant {
  variant: string;
  /** Set where it was measured in another run than the others. */
  joined?: { run: string; cpuModel: string };
  /** The first cause, where it failed. */
  failure?: string;
  cells: RankedCell[];
}

export interface Ranking {
  baseline: string;
  columns: RankingColumn[];
  /** By the first column. */
  variants: RankedVariant[];
}

interface Entrant {
  variant: string;
  run: Run;
}

const hashOf = ({ info }: Run, variant: string): string | undefined =>
  info.plan.variants.find(({ name }) => name === variant)?.hash;

const hasFailed = ({ run, variant }: Entrant): boolean => {
  const rows = run.rows.filter((row) => row.variant === variant);
  return (
    rows.some(({ status }) => status === 'wrong-replies') || rows.every(({ status }) => isFailed(status))
  );
};

/** The main run's variants, then those that a later run added or changed, beside the same baseline. */
function entrantsOf(
  { run: main, supplements }: Pick<Headline, 'run' | 'supplements'>,
  runs: readonly Run[],
  baseline: string,
): Entrant[] {
  const of = (run: Run, variants = run.info.plan.variants.map(({ name }) => name)): Entrant[] =>
    variants.map((variant) => ({ variant, run }));
  const later = runs
    .filter((run) => run.info.runner === main.info.runner && byStart(run, main) > 0)
    .sort(byStart);
  const joining = [
    // A variant that gave no figures is in no supplement.
    ...later.flatMap((run) => of(run).filter(hasFailed)),
    ...supplements.toReversed().flatMap(({ run, variants }) => of(run, variants)),
  ].filter(({ variant, run }) => variant !== baseline && hashOf(run, variant) !== hashOf(main, variant));
  return [...new Map([...of(main), ...joining].map((each) => [each.variant, each])).values()];
}

function cellOf(entrant: Entrant, column: RankingColumn, baseline: string): RankedCell {
  const { run, variant } = entrant;
  const rows = rowsOf(run, { ...column, variant });
  if (hasFailed(entrant) || rows.some(({ status }) => isFailed(status))) return { unranked: 'failed' };
  const figure = figureOf(run, column.metric, rows);
  if (!figure) return { unranked: 'not-measured' };
  if (!isOfStart(column.metric) && isOverloaded(rows, run.info.plan.scenarios))
    return { unranked: 'overloaded' };
  if (variant === baseline)
    return { figure, ratio: { value: 1, low: null, high: null, bound: null, pairs: rows.length } };
  const { ratio, low, high, isRange, bound, pairs, failing } = judgeTest(
    ratioTest(column, variant, baseline),
    run,
  );
  if (failing?.includes(variant)) return { unranked: 'failing' };
  return { figure, ratio: ratio === null ? undefined : { value: ratio, low, high, isRange, bound, pairs } };
}

/** Whether `a`'s figure is clearly the larger. Two that were never side by side meet through the baseline. */
function exceeds(a: Entrant, b: Entrant, column: RankingColumn, baseline: string): boolean {
  const shared =
    a.run === b.run || b.variant === baseline ? a.run : a.variant === baseline ? b.run : undefined;
  if (shared) {
    const { ratio, low, bound, pairs } = judgeTest(ratioTest(column, a.variant, b.variant), shared);
    return pairs >= MIN_PAIRS && provesAbove(bound) && (low ?? 0) > 1 && ratio! > LEAST_GAP;
  }
  const [over, under] = [a, b].map(({ variant, run }) => {
    const { sound } = pairUp(ratioTest(column, variant, baseline), run);
    const bound = sound.reduce<Bound>((all, pair) => combine(all, pair.bound), null);
    return { values: sound.map(({ value }) => value), bound };
  });
  const { value, low = 0 } = welchRatio(
    under!.values,
    over!.values,
    alphaAt(Math.min(over!.values.length, under!.values.length)),
  );
  return provesAbove(combine(over!.bound, invert(under!.bound))) && low > 1 && value > LEAST_GAP;
}

function rankColumn(entrants: Entrant[], column: RankingColumn, baseline: string, main: Run): RankedCell[] {
  const cells = entrants.map((each) => cellOf(each, column, baseline));
  // Ratios to two versions of the baseline cannot be set side by side.
  const ranked = entrants.filter(
    ({ run }, index) =>
      (cells[index]!.ratio?.pairs ?? 0) >= MIN_PAIRS && hashOf(run, baseline) === hashOf(main, baseline),
  );
  const beats = (a: Entrant, b: Entrant): boolean =>
    a !== b &&
    (column.better === 'higher' ? exceeds(a, b, column, baseline) : exceeds(b, a, column, baseline));
  return entrants.map((own, index) => ({
    ...cells[index],
    rank: ranked.includes(own) ? 1 + ranked.filter((other) => beats(other, own)).length : undefined,
  }));
}

/** For sorting: the best ratio first, and last those that have none. */
export function byRatio({ better }: Pick<Metric, 'better'>, a: RankedCell, b: RankedCell): number {
  const cost = ({ ratio }: RankedCell): number =>
    !ratio ? Number.MAX_VALUE : better === 'higher' ? -ratio.value : ratio.value;
  return cost(a) - cost(b);
}

/** `runs` are the study's others. Undefined where the run has no ranking, or none of its columns. */
export function rankingOf(
  shown: Pick<Headline, 'run' | 'supplements'>,
  runs: readonly Run[] = [],
  only?: string[],
): Ranking | undefined {
  const { plan, profile } = shown.run.info;
  if (!plan.ranking || profile === 'smoke') return undefined;
  const { baseline } = plan.ranking;
  const columns = plan.ranking.columns
    .filter((column) => rowsOf(shown.run, { ...column, variant: baseline }).length > 0)
    .map((column) => {
      const { about, unit, better } = metricsOf(plan)[column.metric]!;
      return { ...column, title: column.title ?? about, unit, better };
    });
  if (columns.length === 0) return undefined;
  const entrants = entrantsOf(shown, runs, baseline).filter(({ variant }) => only?.includes(variant) ?? true);
  const byColumn = columns.map((column) => rankColumn(entrants, column, baseline, shown.run));
  const variants = entrants.map(({ variant, run }, index) => ({
    variant,
    joined: run === shown.run ? undefined : { run: run.info.id, cpuModel: run.info.machine.cpuModel },
    failure: failuresOf(run).find((each) => each.variant === variant)?.cause,
    cells: byColumn.map((cells) => cells[index]!),
  }));
  return {
    baseline,
    columns,
    variants: variants.sort((a, b) => byRatio(columns[0]!, a.cells[0]!, b.cells[0]!)),
  };
}
