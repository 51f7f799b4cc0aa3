/** One summary for each cell of a run, across its repetitions. */
import { type CellName, cellKey, rowsByCell } from '../format/cell.ts';
import { QUANTILES, type Histogram } from '../format/histogram.ts';
import type { LoadModel } from '../format/plan.ts';
import { STATUSES, type Row, type Status, isFailed } from '../format/row.ts';
import type { Run } from '../format/run.ts';
import { isHeldBack, isUnusable, statusFor } from '../judge/flags.ts';
import { isOverloaded } from '../judge/overload.ts';
import { shownInterval, typicalInterval, type Interval } from '../judge/statistics.ts';
import { pooledQuantile } from './pooled-quantile.ts';

export interface MetricSummary extends Interval {
  lowerBound: boolean;
}

export interface CellSummary extends CellName {
  loadModel: LoadModel;
  ceilingRps?: number;
  orderedWindowRps?: number;
  /** How many rows its throughput comes from. */
  repetitions: number;
  flags: Status[];
  /** It fell behind its offered rate. Its throughput is the rate that it served. */
  overloaded?: true;
  /** Set where it spent much of a window in garbage collection. */
  collectingPct?: number;
  /** By column. A percentile is that of all the repetitions' requests pooled. */
  metrics: Record<string, MetricSummary>;
}

type Measured = Pick<Run, 'histograms'>;

const ROW_NAME = ['variant', 'repetition', 'scenario', 'load'] as const;

/** Undefined unless every row has its histogram. */
function histogramsOf({ histograms = [] }: Measured, rows: readonly Row[]): Histogram[] | undefined {
  const found = rows.map(
    (row) => histograms.find((each) => ROW_NAME.every((key) => each[key] === row[key]))?.histogram ?? [],
  );
  return found.every((histogram) => histogram.length > 0) ? found : undefined;
}

/** Without histograms, one real process's percentile stands in: the middle one, with no interval. */
function percentile(samples: number[], quantile: number, histograms: Histogram[] | undefined): Interval {
  if (samples.length > 1 && histograms) return pooledQuantile(histograms, quantile);
  return { value: samples.toSorted((a, b) => a - b)[Math.floor(samples.length / 2)]! };
}

/** A rare hang would vanish in an average. */
const longest = (samples: number[]): Interval => ({ value: Math.max(...samples) });

/** The rows that give a cell's figure, whatever became of other cells. If all are flagged, they count with their flags. */
function rowsFor(metric: string, rows: readonly Row[]): readonly Row[] {
  const sound = rows.filter((row) => !isUnusable(statusFor(row, metric)));
  const unfailed = rows.filter(({ status }) => !isFailed(status));
  return [sound, unfailed].find((some) => some.length > 0) ?? rows;
}

/** A search that something else held back never reached the server's own limit. */
const isLowerBound = (row: Row, metric: string): boolean =>
  row.lowerBounds.includes(metric) || (metric === 'capacity_rps' && isHeldBack(row.status));

/** The one figure that every chart, table and claim gives for a cell. */
export function figureOf(run: Measured, name: string, rows: readonly Row[]): MetricSummary | undefined {
  const known = rowsFor(name, rows).filter(({ values }) => values[name] !== undefined);
  if (known.length === 0) return undefined;
  const samples = known.map(({ values }) => values[name]!);
  const lowerBound = known.some((row) => isLowerBound(row, name));
  const quantile = QUANTILES[name];
  const interval =
    quantile === undefined
      ? (name === 'longest_stall_ms' ? longest : typicalInterval)(samples)
      : percentile(samples, quantile, histogramsOf(run, known));
  return { ...shownInterval(interval, samples), lowerBound };
}

const NOTABLE_GC_PCT = 20;

/** The cell's own figure, or that of its worst repetition where only some passed the limit. */
export function collectingPctOf(rows: readonly Row[]): number | undefined {
  const worst = Math.max(...rows.map(({ values }) => values.jvm_gc_pct ?? 0));
  if (worst <= NOTABLE_GC_PCT) return undefined;
  const typical = figureOf({}, 'jvm_gc_pct', rows)?.value ?? 0;
  return typical > NOTABLE_GC_PCT ? typical : worst;
}

function summarizeCell(run: Measured, rows: readonly Row[], only?: string[]): CellSummary {
  const { scenario, variant, loadModel, load } = rows[0]!;
  const names = only ?? [...new Set(rows.flatMap(({ values }) => Object.keys(values)))];
  const metrics = names.flatMap((name) => {
    const summary = figureOf(run, name, rows);
    return summary ? [[name, summary] as const] : [];
  });
  return {
    scenario,
    variant,
    loadModel,
    load,
    repetitions: rowsFor('throughput_rps', rows).length,
    flags: STATUSES.filter((flag) => flag !== 'ok' && rows.some(({ status }) => status === flag)),
    collectingPct: collectingPctOf(rows),
    metrics: Object.fromEntries(metrics),
  };
}

/** In the plan's order. By default, with every metric. */
export function summarize(run: Run, metrics?: string[]): CellSummary[] {
  const byCell = rowsByCell(run.rows);
  return run.info.plan.scenarios.flatMap(({ name: scenario, loadModel, cells }) =>
    cells.flatMap(({ variant, load, ceilingRps, orderedWindowRps }): CellSummary[] => {
      const rows = byCell.get(cellKey({ scenario, variant, load }));
      if (!rows) return [];
      const summary = { ...summarizeCell(run, rows, metrics), loadModel, ceilingRps, orderedWindowRps };
      return [isOverloaded(rows, run.info.plan.scenarios) ? { ...summary, overloaded: true } : summary];
    }),
  );
}

/** A lone results.csv of one study, in the file's order. */
export function summarizeRows(rows: readonly Row[]): CellSummary[] {
  return [...rowsByCell(rows).values()].map((cell) => summarizeCell({}, cell));
}
