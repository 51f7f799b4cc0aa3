/** A test's ratio or value, once for each repetition that all its cells share. Each of those is a "pair". */
import { type CellName, cellKey, metricsOf, rowsByCell } from '../format/cell.ts';
import type { PlanMetric, Term, Test } from '../format/plan.ts';
import { type Metric, type Row, type Status, isFailed } from '../format/row.ts';
import type { Judged } from '../format/run.ts';
import { memoize } from '../memoize.ts';
import { combine, invert, positiveReading, reading, type Reading } from './bound.ts';
import { failsMore } from './failing.ts';
import { boundOf, isDisturbed, isUnusable, statusFor, statusesInPair } from './flags.ts';

export interface Flag {
  variant: string;
  status: Status;
}

export const nameFlag = ({ variant, status }: Flag): string => `${variant} ${status}`;

export interface Pair extends Reading {
  /** The id of its run. */
  run: string;
  repetition: number;
  /** The flags that make its value only a lower or an upper bound. */
  flags: Flag[];
  /** The variants that failed more requests than another, and so did at most as well as their figures say. */
  failing: string[];
  /** Noise, or an unfinished warm-up. A pair with any is dropped. */
  disturbances: Flag[];
}

export interface Pairs {
  sound: Pair[];
  disturbed: Pair[];
  /** For each repetition without a figure, why: such as "mvc crashed". */
  failed: string[];
}

/** A run is judged many times over, so it is sorted into cells only once. */
const cellsOf = memoize(rowsByCell, new WeakMap());

export function rowsOf({ rows }: Judged, cell: CellName): Row[] {
  return cellsOf(rows).get(cellKey(cell)) ?? [];
}

/** Measures of completed work, whose zero says only that the window was too short to see one. */
const COMPLETIONS = ['throughput_rps', 'ok'];

/** One term per cell, so that a cell on both sides of a ratio of ratios cancels, and its bounds with it. */
function netTerms(terms: readonly Term[]): Term[] {
  const net = new Map<string, Term>();
  for (const term of terms) {
    net.set(cellKey(term), { ...term, power: term.power + (net.get(cellKey(term))?.power ?? 0) });
  }
  const remaining = [...net.values()].filter(({ power }) => power !== 0);
  return remaining.length > 0 ? remaining : [...terms];
}

function readTerm(row: Row, test: Test, unit: string): Reading | undefined {
  const isPlainValue = test.terms.length === 1 && test.terms[0]?.power === 1;
  const keepsZero = isPlainValue && !COMPLETIONS.includes(test.metric);
  return keepsZero ? reading(row, test.metric) : positiveReading(row, test.metric, unit);
}

/** In the order of their repetitions. */
export function pairUp(test: Test, run: Judged): Pairs {
  const { id, plan, cpuSets } = run.info;
  const metric: Partial<Metric & PlanMetric> = metricsOf(plan)[test.metric] ?? {};
  const { unit = '', better = 'higher' } = metric;
  const terms = netTerms(test.terms);
  const cells = terms.map((term) => rowsOf(run, term));
  const repetitions = cells[0]!
    .toSorted((a, b) => a.repetition - b.repetition)
    .map(({ repetition }) => cells.flatMap((cell) => cell.find((row) => row.repetition === repetition) ?? []))
    .filter((rows) => rows.length === terms.length)
    .map((rows) => ({ rows, statuses: statusesInPair(rows, test.metric, cpuSets) }));
  const counted = repetitions.flatMap(({ rows, statuses }) => (statuses.some(isUnusable) ? [] : rows));
  const usable = cells.map((cell) =>
    cell.filter((row) => counted.includes(row) || !isUnusable(statusFor(row, test.metric))),
  );
  const failing = usable.map((cell) => failsMore(cell, usable, test.metric, metric));

  function multiply(rows: Row[], statuses: Status[]): Pair | string {
    const { repetition } = rows[0]!;
    const pair: Pair = {
      run: id,
      repetition,
      value: 1,
      bound: null,
      flags: [],
      failing: [],
      disturbances: [],
    };
    // No failure against no failure is a tie. No throughput against none is not.
    const isTie =
      rows.length > 1 && better === 'lower' && rows.every(({ values }) => values[test.metric] === 0);
    for (const [index, row] of rows.entries()) {
      const [{ power }, status, { variant }] = [terms[index]!, statuses[index]!, row];
      const read = isTie ? { ...reading(row, test.metric)!, value: 1 } : readTerm(row, test, unit);
      if (isFailed(status)) return nameFlag({ variant, status });
      if (!read) return `${variant} has no ${test.metric}`;
      const flagBound = boundOf(row, test.metric, better, status);
      const atMostAsGood = better === 'higher' ? 'upper' : 'lower';
      const bound = combine(combine(read.bound, flagBound), failing[index] ? atMostAsGood : null);
      pair.value = power > 0 ? pair.value * read.value ** power : pair.value / read.value ** -power;
      pair.bound = combine(pair.bound, power > 0 ? bound : invert(bound));
      if (failing[index]) pair.failing.push(variant);
      if (flagBound) pair.flags.push({ variant, status });
      if (isDisturbed(status)) pair.disturbances.push({ variant, status });
    }
    return pair;
  }

  const all = repetitions.map(({ rows, statuses }) => multiply(rows, statuses));
  const pairs = all.filter((each) => typeof each !== 'string');
  return {
    sound: pairs.filter(({ disturbances }) => disturbances.length === 0),
    disturbed: pairs.filter(({ disturbances }) => disturbances.length > 0),
    failed: all.filter((each) => typeof each === 'string'),
  };
}
