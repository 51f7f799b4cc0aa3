/** Judges one test: the confidence interval of its ratio or value, against its thresholds. */
import { cellKey, describeCell } from '../format/cell.ts';
import type { Test } from '../format/plan.ts';
import { isLost } from '../format/row.ts';
import { combine, provesAbove, provesBelow, type Bound } from './bound.ts';
import { isHeldBack } from './flags.ts';
import { isOverloaded } from './overload.ts';
import { nameFlag, pairUp, type Evidence, type LostPair, type Pair } from './pairs.ts';
import { isTooClose, nextLook, type Zone } from './rule.ts';
import { ALPHA, typicalInterval } from './statistics.ts';

export const MIN_PAIRS = 3;

export type Outcome = 'pass' | 'fail' | 'undecided' | 'not-measured';

/** Why a test is undecided, unmeasured, or known only from one side. */
export type ReasonKind =
  'absent' | 'withheld' | 'too-few-pairs' | 'only-a-bound' | 'pairs-lost' | 'too-close' | 'too-noisy';

export interface TestResult extends Test {
  /** Empty for a ratio. */
  unit: string;
  /** The product: a ratio, or for a `value` test the value. */
  ratio: number | null;
  low: number | null;
  high: number | null;
  pairs: number;
  /** The repetitions that the pairs came from. */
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
  /** Set where the test is still open: the number of pairs at which it will be judged again. */
  nextLook?: number;
}

type Reason = Pick<TestResult, 'reasonKind' | 'reason'>;

export const because = (reasonKind: ReasonKind, reason: string): Reason => ({ reasonKind, reason });

export function unmeasured(test: Test, { metrics }: Evidence, reason?: Reason): TestResult {
  const unit = test.kind === 'value' ? (metrics[test.metric]?.unit ?? '') : '';
  const figures = { ratio: null, low: null, high: null, pairs: 0, dropped: 0, bound: null };
  return { ...test, unit, ...figures, repetitions: [], outcome: 'not-measured', ...reason };
}

/** The range in which it passes, and those on either side of its thresholds. */
function zonesOf({ min = -Infinity, max = Infinity }: Test): Zone[] {
  if (min === -Infinity && max === Infinity) return [];
  const zones: Zone[] = [
    [min, max],
    [-Infinity, min],
    [max, Infinity],
  ];
  return zones.filter(([above, below]) => above < below);
}

/** A lower bound cannot prove that a figure is below a threshold, nor an upper bound that it is above one. */
function withinReach(zones: Zone[], bound: Bound): Zone[] {
  return zones.filter(
    ([above, below]) =>
      (above === -Infinity || provesAbove(bound)) && (below === Infinity || provesBelow(bound)),
  );
}

function zoneOf({ low, high, pairs, bound }: TestResult, zones: Zone[]): Zone | undefined {
  if (pairs < MIN_PAIRS || low === null || high === null) return undefined;
  return withinReach(zones, bound).find(([above, below]) => above < low && high < below);
}

function look(test: Test, evidence: Evidence, pairs: Pair[], alpha: number): TestResult {
  const bound = pairs.reduce<Bound>((all, pair) => combine(all, pair.bound), null);
  const failing = [...new Set(pairs.flatMap((pair) => pair.failing))];
  const result: TestResult = {
    ...unmeasured(test, evidence),
    ...(failing.length > 0 && { failing }),
    pairs: pairs.length,
    repetitions: pairs.map(({ repetition }) => repetition),
    bound,
    outcome: 'undecided',
  };
  if (pairs.length === 0 || bound === 'both') return result;
  const {
    value: ratio,
    low = null,
    high = null,
  } = typicalInterval(
    pairs.map(({ value }) => value),
    alpha,
  );
  const zones = zonesOf(test);
  const zone = zoneOf({ ...result, low, high }, zones);
  return { ...result, ratio, low, high, outcome: !zone ? 'undecided' : zone === zones[0] ? 'pass' : 'fail' };
}

function reasonOf(result: TestResult, pairs: Pair[], lost: LostPair[], cutShort: boolean): Reason {
  const listed = (items: string[]): string => [...new Set(items)].join(', ');
  const dropped = lost.length > 0 ? ` (dropped: ${listed(lost.map(({ cause }) => cause))})` : '';
  if (pairs.length < MIN_PAIRS)
    return because('too-few-pairs', `only ${pairs.length} of the ${MIN_PAIRS} pairs needed${dropped}`);
  const isOpen = result.outcome === 'undecided' && zonesOf(result).length > 0;
  const flags = pairs.flatMap((pair) => pair.flags);
  if (flags.length > 0) {
    const ranOut = isOpen && flags.some(({ status }) => isHeldBack(status));
    const words = ranOut ? 'the machine ran out first' : 'only a bound';
    return because('only-a-bound', `${words} (${listed(flags.map(nameFlag))})`);
  }
  if (result.failing && isOpen)
    return because('only-a-bound', `${listed(result.failing)} failed more requests`);
  if (result.bound === 'both') return because('only-a-bound', 'both sides are only bounds');
  if (!isOpen) return {};
  if (zoneOf({ ...result, bound: null }, zonesOf(result)))
    return because('only-a-bound', `the ${result.bound} bound cannot decide this test`);
  if (isTooClose(result, zonesOf(result)))
    return because('too-close', `too close to the bound to tell${dropped}`);
  return cutShort
    ? because('pairs-lost', `too many pairs were lost to tell${dropped}`)
    : because('too-noisy', `too noisy to tell${dropped}`);
}

function whyAbsent(test: Test, { cells }: Evidence): string | undefined {
  for (const term of test.terms) {
    const rows = cells.get(cellKey(term));
    if (!rows) return `${describeCell(term)} is not in this run`;
    if (rows.every(({ status }) => status === 'crashed')) return `${describeCell(term)} crashed`;
    if (rows.every(isLost)) return `${describeCell(term)} gave wrong replies`;
    if (rows.every(({ values }) => values[test.metric] === undefined)) {
      return `${describeCell(term)} has no ${test.metric}`;
    }
  }
  return undefined;
}

function overloadedIn({ kind, metric, terms }: Test, { cells, scenarios }: Evidence): string[] {
  if (kind === 'value' || !/(^|_)(min|mean|stddev|p\d+|max)_ms$/.test(metric)) return [];
  const behind = terms.filter((term) => isOverloaded(cells.get(cellKey(term)) ?? [], scenarios));
  return [...new Set(behind.map(({ variant }) => variant))];
}

function judgePairs(
  test: Test,
  evidence: Evidence,
  zones: Zone[],
  pairs: Pair[],
  lost: LostPair[],
): TestResult {
  const rule = test.fixed ? undefined : evidence.rule;
  const reached = rule?.looks.filter((count) => count <= pairs.length) ?? [];
  const looks = (reached.length > 0 ? reached : [pairs.length]).map((count) =>
    look(test, evidence, pairs.slice(0, count), rule ? 1 - rule.confidence : ALPHA),
  );
  const deciding = looks.find((each) => zoneOf(each, zones));
  const result = deciding ?? looks.at(-1)!;
  const used = pairs.slice(0, result.pairs);
  const dropped =
    rule && deciding ? lost.filter(({ repetition }) => repetition < used.at(-1)!.repetition) : lost;
  const looked = used.map(({ value }) => value);
  const mayGiveUp = result.bound !== null || isTooClose(result, zones);
  const next =
    rule && !deciding
      ? nextLook(
          { looked, zones: withinReach(zones, result.bound), pairs: pairs.length, lost, mayGiveUp },
          rule,
        )
      : undefined;
  const overloaded = overloadedIn(test, evidence);
  return {
    ...result,
    dropped: dropped.length,
    ...reasonOf(result, used, dropped, next === 'lost'),
    ...(overloaded.length > 0 && { overloaded }),
    ...(typeof next === 'number' && { nextLook: next }),
  };
}

/** Under a rule, it is judged on the pairs up to the first look whose interval lies in one of `zones`. */
export function judgeTest(test: Test, evidence: Evidence, zones = zonesOf(test)): TestResult {
  const absent = whyAbsent(test, evidence);
  if (absent) return unmeasured(test, evidence, because('absent', absent));
  const { pairs, lost } = pairUp(test, evidence);
  const bounded = judgePairs(test, evidence, zones, pairs, lost);
  if (evidence.rule) return bounded;

  // A run without a rule was published with its flagged pairs left out. Its figures stay as they were cited,
  // unless leaving those pairs out is what decided the test, or hid an understated lead.
  const flagged = pairs.flatMap(({ repetition, flags: [flag] }) =>
    flag ? { repetition, cause: nameFlag(flag), disturbed: false } : [],
  );
  const plain = judgePairs(
    test,
    evidence,
    zones,
    pairs.filter(({ flags }) => flags.length === 0),
    [...lost, ...flagged],
  );
  const zone = zoneOf(plain, zones);
  const understated = bounded.outcome === 'pass' || (plain.pairs < MIN_PAIRS && bounded.bound === 'lower');
  return (zone ? zone !== zoneOf(bounded, zones) : test.kind === 'beats' && understated) ? bounded : plain;
}
