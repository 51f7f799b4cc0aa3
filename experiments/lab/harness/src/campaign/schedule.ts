/** What to measure next. It follows from the rows of earlier repetitions alone, so a resumed run keeps its looks. */
import {
  type ClaimResult,
  type Row,
  type TestResult,
  cellKey,
  isUnusable,
  judge,
  openTests,
} from '#analysis';
import { CAPACITY_PRECISION } from '../method.ts';
import { type Cell, atRate } from '../study/cell.ts';
import { uses } from '../study/repetitions.ts';
import type { Resolved } from '../study/resolve.ts';
import { type Journal, measurementsOf } from './journal.ts';

export interface Round {
  repetition: number;
  /** As they stand before it. */
  claims: ClaimResult[];
  /** Each group uses one set of processes, and has its cells in the order of measuring. */
  groups: Cell[][];
  /** The repetition up to which a cell goes on, if every open test is decided at its next look, and if none is. */
  reach: Map<Cell, { least: number; most: number }>;
}

/** A test that had stopped stays stopped, even if its cells have gone on for another's sake only in part. */
function canGoOn({ terms }: TestResult, rows: Row[], repetition: number): boolean {
  return terms.every((term) =>
    rows.some((row) => row.repetition === repetition - 1 && cellKey(row) === cellKey(term)),
  );
}

/** A test with a fixed count is judged once, so it stays open until it has them all. */
function untilItsCount(test: TestResult, cells: Cell[], repetition: number): TestResult {
  const count = Math.min(...cells.filter((cell) => uses(test, cell)).map(({ repetitions }) => repetitions));
  const isBehind = test.fixed && test.outcome !== 'not-measured' && count >= repetition;
  return isBehind ? { ...test, outcome: 'undecided', nextLook: count } : test;
}

/** Repetitions are the outer loop, so that those of one cell are spread over the whole run's drift. */
export function roundOf({ study, scenarios, plan }: Resolved, journal: Journal, repetition: number): Round {
  const rows = measurementsOf(journal)
    .map(({ row }) => row)
    .filter((row) => row.repetition < repetition);
  const info = { plan, runner: journal.provenance.runner, profile: journal.selection.profile };
  const cells = scenarios.flatMap((each) => each.cells);
  const claims = judge({ rows, info }).map((claim) => ({
    ...claim,
    tests: claim.tests.map((test) => untilItsCount(test, cells, repetition)),
  }));
  const open = claims.flatMap(openTests).filter((test) => !test.fixed && canGoOn(test, rows, repetition));
  const lastLook = plan.rule?.looks.at(-1) ?? 0;

  const reach: Round['reach'] = new Map();
  for (const cell of cells) {
    const own = open.filter((test) => uses(test, cell));
    const until = (look: (test: TestResult) => number): number =>
      Math.max(cell.repetitions, ...own.map((test) => Math.max(repetition, look(test) + test.dropped)));
    const least = until(({ nextLook }) => nextLook!);
    // No test is known to be open until it has some pairs, yet any that decides may come to need them all.
    const most = cell.sequential && repetition <= 2 ? Math.max(least, lastLook) : until(() => lastLook);
    if (least >= repetition) reach.set(cell, { least, most });
  }
  const due = scenarios
    .map(({ cells }) => cells.filter((cell) => reach.has(cell)).sort((a, b) => a.load - b.load))
    .filter((cells) => cells.length > 0);
  return {
    repetition,
    claims,
    reach,
    groups: study.manifest.shareProcesses && due.length > 0 ? [due.flat()] : due,
  };
}

/** Cells of one scenario at one load: those that are measured side by side, and saved together. */
export function levelsOf(cells: Cell[]): Cell[][] {
  const keyOf = ({ scenario, load }: Cell): string => `${scenario} ${load}`;
  return [...new Set(cells.map(keyOf))].map((key) => cells.filter((cell) => keyOf(cell) === key));
}

/** In the order of their repetitions. Disturbed ones count only where there is no other. */
function capacitiesOf(rows: Row[], { scenario, variant }: Pick<Cell, 'scenario' | 'variant'>): number[] {
  const found = rows
    .filter((row) => row.scenario === scenario && row.variant === variant && row.values.capacity_rps)
    .sort((a, b) => a.repetition - b.repetition);
  const sound = found.filter(({ status }) => !isUnusable(status));
  return (sound.length > 0 ? sound : found).map(({ values }) => values.capacity_rps!);
}

/** A cell with what it takes from the capacities found so far. Undefined where its load is a multiple of a missing one. */
export function withCapacities(cell: Cell, rows: Row[]): Cell | undefined {
  const { search, anchor } = cell.timing;
  if (search) {
    // The first and not the latest, so that no repetition leans on the one before it.
    const [earlier] = capacitiesOf(rows, cell);
    // On one fixed ladder of rates, pairs could agree exactly and give an interval with no width.
    const rate = (earlier ?? search.from) * CAPACITY_PRECISION ** (Math.random() - 0.5);
    return { ...cell, searchFrom: { rate, isNear: earlier !== undefined } };
  }
  if (!anchor) return cell;
  const capacity = capacitiesOf(rows, anchor).at(-1);
  return capacity === undefined ? undefined : atRate(cell, cell.load * capacity);
}
