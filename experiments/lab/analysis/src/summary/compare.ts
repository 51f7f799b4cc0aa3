/** What changed between two runs. They are not paired, so the host's drift is part of every ratio here. */
import { rowsByCell, type CellName } from '../format/cell.ts';
import { CORE_METRICS, type Row } from '../format/row.ts';
import type { Run } from '../format/run.ts';
import {
  combine,
  invert,
  positiveReading,
  provesAbove,
  provesBelow,
  type Bound,
  type Reading,
} from '../judge/bound.ts';
import { boundOf, isUnusable, statusFor } from '../judge/flags.ts';
import { judge, type Verdict } from '../judge/judge.ts';
import { ALPHA, geometricInterval, isTooWide, welchRatio } from '../judge/statistics.ts';
import { environmentDifferences, type Difference } from './environment.ts';

const MAIN_METRICS = ['throughput_rps', 'mean_ms', 'p99_ms', 'cpu_us_per_op', 'rss_mb'] as const;
/** The smallest ratio that counts as a change. */
export const MATERIAL_RATIO = 1.05;

const UNPAIRED_NOTE =
  'The runs are not paired, so every ratio includes whatever the host did between them. No verdict rests on this comparison.';

export interface MetricChange extends CellName {
  metric: (typeof MAIN_METRICS)[number];
  a: number;
  b: number;
  /** b over a. */
  ratio: number;
  /** Widened so that all the intervals of a comparison hold together 95% of the time. */
  low: number | null;
  high: number | null;
  bound: Bound;
  /** `too-few`: a run has one unflagged repetition, which cannot show a change. */
  change: 'better' | 'worse' | 'within-noise' | 'too-few';
}

export interface Comparison {
  metrics: MetricChange[];
  /** Cells of both runs that have no unflagged row in at least one. */
  flagged: { cell: CellName; a: string; b: string }[];
  onlyInA: CellName[];
  onlyInB: CellName[];
  /** Claims that have a verdict in both runs, and not the same one, each by its own pairs alone. */
  flips: { claim: string; a: Verdict; b: Verdict }[];
  environment: Difference[];
  notes: string[];
}

interface Samples extends CellName {
  metric: MetricChange['metric'];
  a: Reading[];
  b: Reading[];
}

const isOk = ({ status }: Row): boolean => !isUnusable(status);
const isRepeated = ({ a, b }: Samples): boolean => a.length > 1 && b.length > 1;
const statuses = (rows: Row[]): string => [...new Set(rows.map(({ status }) => status))].join(', ');
const nameOf = ({ scenario, variant, load }: Row): CellName => ({ scenario, variant, load });
const onlyIn = (cells: Map<string, Row[]>, others: Map<string, Row[]>): CellName[] =>
  [...cells].flatMap(([key, rows]) => (others.has(key) ? [] : nameOf(rows[0]!)));

function readings(rows: Row[], metric: MetricChange['metric']): Reading[] {
  return rows.flatMap((row) => {
    const { unit, better } = CORE_METRICS[metric];
    const status = statusFor(row, metric);
    const read = isUnusable(status) ? undefined : positiveReading(row, metric, unit);
    return read ? { ...read, bound: combine(read.bound, boundOf(row, metric, better)) } : [];
  });
}

function measureChange(samples: Samples, alpha: number): MetricChange {
  const [a, b] = [samples.a.map(({ value }) => value), samples.b.map(({ value }) => value)];
  const bounds = [...samples.a.map(({ bound }) => invert(bound)), ...samples.b.map(({ bound }) => bound)];
  const bound = bounds.reduce(combine, null);
  const interval = welchRatio(a, b, alpha);
  const { value: ratio, low = null, high = null } = interval;
  const figures = {
    ...samples,
    a: geometricInterval(a).value,
    b: geometricInterval(b).value,
    ratio,
    ...(isTooWide(interval) ? { low: null, high: null } : { low, high }),
    bound,
  };
  if (low === null || high === null) return { ...figures, change: 'too-few' };
  const rose = provesAbove(bound) && low > 1 && ratio >= MATERIAL_RATIO;
  const fell = provesBelow(bound) && high < 1 && ratio <= 1 / MATERIAL_RATIO;
  if (!rose && !fell) return { ...figures, change: 'within-noise' };
  return {
    ...figures,
    change: rose === (CORE_METRICS[samples.metric].better === 'higher') ? 'better' : 'worse',
  };
}

function verdictFlips(a: Run, b: Run): Comparison['flips'] {
  const later = new Map(judge(b).map(({ claim, verdict }) => [claim, verdict]));
  return judge(a)
    .map(({ claim, verdict }) => ({ claim, a: verdict, b: later.get(claim) ?? 'not-measured' }))
    .filter((flip) => flip.a !== flip.b && flip.a !== 'not-measured' && flip.b !== 'not-measured');
}

export function compareRuns(a: Run, b: Run): Comparison {
  const [cellsA, cellsB] = [rowsByCell(a.rows), rowsByCell(b.rows)];
  const shared = [...cellsA].flatMap(([key, rowsA]) => {
    const rowsB = cellsB.get(key);
    return rowsB ? { cell: nameOf(rowsA[0]!), rowsA, rowsB } : [];
  });
  const samples = shared
    .flatMap(({ cell, rowsA, rowsB }) =>
      MAIN_METRICS.map((metric) => ({
        ...cell,
        metric,
        a: readings(rowsA, metric),
        b: readings(rowsB, metric),
      })),
    )
    .filter((each) => each.a.length > 0 && each.b.length > 0);
  // Bonferroni: at 95% each, one figure in twenty would "change" between two identical runs.
  const tested = samples.filter(isRepeated).length;
  const alpha = ALPHA / Math.max(1, tested);
  const untested = samples.length - tested;
  const notes = [UNPAIRED_NOTE];
  if (untested > 0) {
    notes.push(
      `One repetition cannot show a change: ${untested} of ${samples.length} figures have only one unflagged repetition in a run. The standard profile repeats the cells that claims use.`,
    );
  }
  return {
    metrics: samples.map((each) => measureChange(each, alpha)),
    flagged: shared
      .filter(({ rowsA, rowsB }) => !rowsA.some(isOk) || !rowsB.some(isOk))
      .map(({ cell, rowsA, rowsB }) => ({ cell, a: statuses(rowsA), b: statuses(rowsB) })),
    onlyInA: onlyIn(cellsA, cellsB),
    onlyInB: onlyIn(cellsB, cellsA),
    flips: verdictFlips(a, b),
    environment: environmentDifferences(a.info, b.info),
    notes,
  };
}
