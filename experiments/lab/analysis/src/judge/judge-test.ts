/** Judges one test by the rule, on the pairs of a run and of those that add to it, and says why it is undecided. */
import { describeCell, metricsOf } from '../format/cell.ts';
import type { Test } from '../format/plan.ts';
import { type Status, isLost } from '../format/row.ts';
import { type Judged, byStart } from '../format/run.ts';
import type { Bound } from './bound.ts';
import { isHeldBack } from './flags.ts';
import { isOverloaded } from './overload.ts';
import { type Pair, type Pairs, nameFlag, pairUp, rowsOf } from './pairs.ts';
import { poolOf } from './pool.ts';
import {
  type Decision,
  MAX_POOLED_PAIRS,
  MIN_PAIRS,
  type Question,
  decide,
  needsMore,
  questionOf,
} from './rule.ts';
import { shownInterval } from './statistics.ts';

export type Outcome = Decision['outcome'] | 'not-measured';

/** Why a test is undecided, unmeasured, known only from one side, or failed within reach of its threshold. */
export type ReasonKind =
  | 'absent'
  | 'withheld'
  | 'too-few-pairs'
  | 'only-a-bound'
  | 'pairs-lost'
  | 'too-close'
  | 'too-noisy'
  | 'no-lead';

export interface TestResult extends Test {
  /** Empty for a ratio. */
  unit: string;
  /** The product: a ratio, or for a `value` test the value. */
  ratio: number | null;
  low: number | null;
  high: number | null;
  /** `low` and `high` are the smallest and the largest pair, in place of an interval. */
  isRange?: true;
  pairs: number;
  /** The runs that the pairs came from, oldest first. */
  runs: { run: string; pairs: number }[];
  /** The repetitions that the judged run's own pairs came from. */
  repetitions: number[];
  dropped: number;
  bound: Bound;
  outcome: Outcome;
  reasonKind?: ReasonKind;
  /** The same for a reader, with its details. Code must go by `reasonKind`. */
  reason?: string;
  /** In a ratio of latencies, the variants that fell behind. Its size then says nothing, though its direction does. */
  overloaded?: string[];
  /** The variants that failed more requests than those they are compared with, and so cannot win. */
  failing?: string[];
  /** What was measured, where noise or an unfinished warm-up cost it every pair. It is shown, and never judged. */
  disturbed?: Pick<TestResult, 'ratio' | 'bound' | 'overloaded' | 'pairs'> & { flags: Status[] };
  /** Set where the test is still open: the number of pairs at which it will be judged again. */
  nextLook?: number;
}

type Reason = Pick<TestResult, 'reasonKind' | 'reason'>;

export const because = (reasonKind: ReasonKind, reason: string): Reason => ({ reasonKind, reason });

const distinct = <T>(items: T[]): T[] => [...new Set(items)];

export function unmeasured(test: Test, { info }: Judged, reason?: Reason): TestResult {
  const unit = test.kind === 'value' ? (metricsOf(info.plan)[test.metric]?.unit ?? '') : '';
  const figures = { ratio: null, low: null, high: null, pairs: 0, dropped: 0, bound: null };
  return { ...test, unit, ...figures, runs: [], repetitions: [], outcome: 'not-measured', ...reason };
}

function whyAbsent(test: Test, run: Judged): string | undefined {
  for (const term of test.terms) {
    const rows = rowsOf(run, term);
    if (rows.length === 0) return `${describeCell(term)} is not in this run`;
    if (rows.every(({ status }) => status === 'crashed')) return `${describeCell(term)} crashed`;
    if (rows.every(isLost)) return `${describeCell(term)} gave wrong replies`;
    if (rows.every(({ values }) => values[test.metric] === undefined)) {
      return `${describeCell(term)} has no ${test.metric}`;
    }
  }
  return undefined;
}

function overloadedIn({ kind, metric, terms }: Test, run: Judged): string[] | undefined {
  if (kind === 'value' || !/(^|_)(min|mean|stddev|p\d+|max)_ms$/.test(metric)) return undefined;
  const behind = terms.filter((term) => isOverloaded(rowsOf(run, term), run.info.plan.scenarios));
  return behind.length > 0 ? distinct(behind.map(({ variant }) => variant)) : undefined;
}

/** Measuring on would mostly lose more pairs. */
function losesTooMany({ sound, disturbed, failed }: Pairs): boolean {
  const lost = disturbed.length + failed.length;
  return (
    lost > sound.length + MIN_PAIRS || (sound.length + lost >= MIN_PAIRS && failed.length > sound.length)
  );
}

function reasonOf(question: Question, decision: Decision, pairs: Pair[], latest: Pairs): Reason {
  const listed = (items: string[]): string => distinct(items).join(', ');
  const causes = [
    ...latest.disturbed.flatMap(({ disturbances }) => disturbances.map(nameFlag)),
    ...latest.failed,
  ];
  const dropped = causes.length > 0 ? ` (dropped: ${listed(causes)})` : '';
  if (pairs.length < MIN_PAIRS)
    return because('too-few-pairs', `only ${pairs.length} of the ${MIN_PAIRS} pairs needed${dropped}`);
  if (decision.hasNoLead) return because('no-lead', 'no lead of 10% or more');
  const isOpen = decision.outcome === 'undecided' && question.zones.length > 0;
  const flags = pairs.flatMap((pair) => pair.flags);
  if (flags.length > 0) {
    const ranOut = isOpen && flags.some(({ status }) => isHeldBack(status));
    const words = ranOut ? 'the machine ran out first' : 'only a bound';
    return because('only-a-bound', `${words} (${listed(flags.map(nameFlag))})`);
  }
  const failing = pairs.flatMap((pair) => pair.failing);
  if (failing.length > 0 && isOpen) return because('only-a-bound', `${listed(failing)} failed more requests`);
  if (decision.bound === 'both') return because('only-a-bound', 'both sides are only bounds');
  if (!isOpen) return {};
  const ifExact = decide(
    question,
    pairs.map(({ value }) => ({ value, bound: null })),
  );
  if (ifExact.outcome !== 'undecided')
    return because('only-a-bound', `the ${decision.bound} bound cannot decide this test`);
  if (decision.isTooClose) return because('too-close', `too close to the threshold to tell${dropped}`);
  return losesTooMany(latest)
    ? because('pairs-lost', `too many pairs were lost to tell${dropped}`)
    : because('too-noisy', `too noisy to tell${dropped}`);
}

function disturbedFigure(pairs: Pair[], overloaded?: string[]): TestResult['disturbed'] {
  const { interval, bound } = decide({ zones: [] }, pairs);
  const flags = distinct(pairs.flatMap(({ disturbances }) => disturbances.map(({ status }) => status)));
  return interval && { ratio: interval.value, bound, overloaded, pairs: pairs.length, flags };
}

/** Those of `others` that may add to `run` do. A control asks another `question` than its test's thresholds do. */
export function judgeTest(
  test: Test,
  run: Judged,
  others: readonly Judged[] = [],
  question = questionOf(test),
): TestResult {
  const absent = whyAbsent(test, run);
  const pool = poolOf(run, others, test).filter((each) => !whyAbsent(test, each));
  // Earlier runs cannot hide that this one failed. A later one can make up for it.
  if (absent && !pool.some((each) => byStart(each, run) > 0))
    return unmeasured(test, run, because('absent', absent));
  const byRun = pool.map((each) => pairUp(test, each));
  const pairs = byRun.flatMap(({ sound }) => sound).slice(-MAX_POOLED_PAIRS);
  const latest = byRun.at(-1)!;

  const decision = decide(question, pairs);
  const { interval, isFar, outcome, bound } = decision;
  const shown =
    interval &&
    shownInterval(
      interval,
      pairs.map(({ value }) => value),
      isFar,
    );
  const failing = distinct(pairs.flatMap((pair) => pair.failing));
  const overloaded = overloadedIn(test, absent ? pool.at(-1)! : run);
  const isOpen = !test.fixed && !losesTooMany(latest) && needsMore(question, pairs, latest.sound.length);
  const pairsOf = (id: string): Pair[] => pairs.filter((pair) => pair.run === id);
  return {
    ...unmeasured(test, run, reasonOf(question, decision, pairs, latest)),
    ...{
      ratio: shown?.value ?? null,
      low: shown?.low ?? null,
      high: shown?.high ?? null,
      isRange: shown?.isRange,
    },
    pairs: pairs.length,
    runs: distinct(pairs.map((pair) => pair.run)).map((id) => ({ run: id, pairs: pairsOf(id).length })),
    repetitions: pairsOf(run.info.id).map(({ repetition }) => repetition),
    dropped: latest.disturbed.length + latest.failed.length,
    bound,
    outcome,
    overloaded,
    failing: failing.length > 0 ? failing : undefined,
    disturbed: pairs.length === 0 ? disturbedFigure(latest.disturbed, overloaded) : undefined,
    nextLook: isOpen ? Math.max(MIN_PAIRS, pairs.length + 1) : undefined,
  };
}
