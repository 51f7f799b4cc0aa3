/** A test's ratio or value, once for each repetition that all its cells share. Each of those is a "pair". */
import { cellKey, metricsOf, rowsByCell } from '../format/cell.ts';
import type { Plan, PlanScenario, Rule, Term, Test } from '../format/plan.ts';
import type { Metric, Row, Status } from '../format/row.ts';
import { combine, invert, positiveReading, reading, type Reading } from './bound.ts';
import { failsMore } from './failing.ts';
import { boundOf, isDisturbed, isUnusable, statusFor } from './flags.ts';

export interface Evidence {
  cells: Map<string, Row[]>;
  metrics: Record<string, Metric>;
  /** Absent for a run that recorded none, whose tests are judged once. */
  rule?: Rule;
  scenarios?: PlanScenario[];
}

export function evidenceOf(plan: Plan, rows: readonly Row[]): Evidence {
  return { cells: rowsByCell(rows), metrics: metricsOf(plan), rule: plan.rule, scenarios: plan.scenarios };
}

export interface Flag {
  variant: string;
  status: Status;
}

export const nameFlag = ({ variant, status }: Flag): string => `${variant} ${status}`;

export interface Pair extends Reading {
  repetition: number;
  /** The flags that make its value only a lower or an upper bound. */
  flags: Flag[];
  /** The variants that failed more requests than another, and so did at most as well as their figures say. */
  failing: string[];
}

export interface LostPair {
  repetition: number;
  /** Such as "mvc noisy". */
  cause: string;
  /** True where noise or an unfinished warm-up cost the pair. False where the variant failed. */
  disturbed: boolean;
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
export function pairUp(test: Test, { cells, metrics }: Evidence): { pairs: Pair[]; lost: LostPair[] } {
  const { unit = '', better = 'higher' } = metrics[test.metric] ?? {};
  const terms = netTerms(test.terms).map((term) => ({ ...term, rows: cells.get(cellKey(term)) ?? [] }));
  const usable = terms.map(({ rows }) => rows.filter((row) => !isUnusable(statusFor(row, test.metric))));
  const failing = usable.map((cell) => failsMore(cell, usable, test.metric, metrics[test.metric]));

  function multiply(repetition: number, rows: Row[]): Pair | LostPair {
    const pair: Pair = { repetition, value: 1, bound: null, flags: [], failing: [] };
    // No failure against no failure is a tie. No throughput against none is not.
    const isTie =
      rows.length > 1 && better === 'lower' && rows.every(({ values }) => values[test.metric] === 0);
    const losses: LostPair[] = [];
    for (const [index, row] of rows.entries()) {
      const { power } = terms[index]!;
      const status = statusFor(row, test.metric);
      const read = isTie ? { ...reading(row, test.metric)!, value: 1 } : readTerm(row, test, unit);
      if (isUnusable(status) || !read) {
        const cause = `${row.variant} ${isUnusable(status) ? status : `has no ${test.metric}`}`;
        losses.push({ repetition, cause, disturbed: isDisturbed(status) });
        continue;
      }
      const flagBound = boundOf(row, test.metric, better);
      const atMostAsGood = better === 'higher' ? 'upper' : 'lower';
      const bound = combine(combine(read.bound, flagBound), failing[index] ? atMostAsGood : null);
      if (failing[index]) pair.failing.push(row.variant);
      pair.value = power > 0 ? pair.value * read.value ** power : pair.value / read.value ** -power;
      pair.bound = combine(pair.bound, power > 0 ? bound : invert(bound));
      if (flagBound) pair.flags.push({ variant: row.variant, status });
    }
    return losses.find(({ disturbed }) => !disturbed) ?? losses[0] ?? pair;
  }

  const all = (terms[0]?.rows ?? [])
    .map(({ repetition }) => repetition)
    .sort((a, b) => a - b)
    .flatMap((repetition) => {
      const rows = terms.flatMap((term) => term.rows.find((row) => row.repetition === repetition) ?? []);
      return rows.length === terms.length ? multiply(repetition, rows) : [];
    });
  return { pairs: all.filter((each) => 'value' in each), lost: all.filter((each) => 'cause' in each) };
}
