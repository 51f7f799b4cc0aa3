/** One summary for each cell of a run, across its repetitions. */
import { type CellName, cellKey, rowsByCell } from '../format/cell.ts';
import { QUANTILES, type Histogram } from '../format/histogram.ts';
import type { LoadModel } from '../format/plan.ts';
import { STATUSES, type Row, type Status, isFailed } from '../format/row.ts';
import type { Run } from '../format/run.ts';
import { isUnusable, statusFor } from '../judge/flags.ts';
import { isOverloaded } from '../judge/overload.ts';
import { typicalInterval, type Interval } from '../judge/statistics.ts';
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
  /** By column. A percentile is that of all the repetitions' requests pooled. */
  metrics: Record<string, MetricSummary>;
}

type Measured = Pick<Run, 'histograms'>;

/** Undefined unless every row has its histogram. */
function histogramsOf({ histograms = [] }: Measured, rows: readonly Row[]): Histogram[] | undefined {
  const found = rows.map(
    (row) =>
      histograms.find((each) => each.repetition === row.repetition && cellKey(each) === cellKey(row))
        ?.histogram ?? [],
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

const sharesLevel = (a: Row, b: Row): boolean => a.scenario === b.scenario && a.load === b.load;

/**
 * The rows that give a cell's figure for a metric. Cells at one level are shown side by side, and the host drifts
 * between repetitions, so a repetition that one of them lost is left out for all. If none is left, all count.
 */
function rowsFor(metric: string, rows: readonly Row[], level: readonly Row[][]): readonly Row[] {
  const lost = (row: Row): boolean => isUnusable(statusFor(row, metric));
  // A cell that lost every repetition is shown flagged, and costs the others nothing.
  const spoilt = level.flatMap((cell) => (cell.every(lost) ? [] : cell.filter(lost)));
  // The rule repeats some cells more often than others. A cell with one repetition does not cut the others to one.
  const last = Math.min(...level.map(({ length }) => (length > 1 ? length : Infinity)));
  const shared = rows.filter(
    (row) => row.repetition <= last && !spoilt.some(({ repetition }) => repetition === row.repetition),
  );
  const unfailed = rows.filter(({ status }) => !isFailed(status));
  return [shared.filter((row) => !lost(row)), unfailed].find((some) => some.length > 0) ?? rows;
}

function summarizeMetric(run: Measured, name: string, rows: readonly Row[]): MetricSummary | undefined {
  const known = rows.filter(({ values }) => values[name] !== undefined);
  if (known.length === 0) return undefined;
  const samples = known.map(({ values }) => values[name]!);
  const lowerBound = known.some(({ lowerBounds }) => lowerBounds.includes(name));
  const quantile = QUANTILES[name];
  if (quantile !== undefined)
    return { ...percentile(samples, quantile, histogramsOf(run, known)), lowerBound };
  return { ...(name === 'longest_stall_ms' ? longest : typicalInterval)(samples), lowerBound };
}

function summarizeCell(run: Measured, rows: readonly Row[], cells: Map<string, Row[]>): CellSummary {
  const { scenario, variant, loadModel, load } = rows[0]!;
  const level = [...cells.values()].filter(([first]) => sharesLevel(first!, rows[0]!));
  const names = [...new Set(rows.flatMap(({ values }) => Object.keys(values)))];
  const metrics = names.flatMap((name) => {
    const summary = summarizeMetric(run, name, rowsFor(name, rows, level));
    return summary ? [[name, summary] as const] : [];
  });
  return {
    scenario,
    variant,
    loadModel,
    load,
    repetitions: rowsFor('throughput_rps', rows, level).length,
    flags: STATUSES.filter((flag) => flag !== 'ok' && rows.some(({ status }) => status === flag)),
    metrics: Object.fromEntries(metrics),
  };
}

/** In the plan's order. */
export function summarize(run: Run): CellSummary[] {
  const byCell = rowsByCell(run.rows);
  return run.info.plan.scenarios.flatMap(({ name: scenario, loadModel, cells }) =>
    cells.flatMap(({ variant, load, ceilingRps, orderedWindowRps }): CellSummary[] => {
      const rows = byCell.get(cellKey({ scenario, variant, load }));
      if (!rows) return [];
      const summary = { ...summarizeCell(run, rows, byCell), loadModel, ceilingRps, orderedWindowRps };
      return [isOverloaded(rows, run.info.plan.scenarios) ? { ...summary, overloaded: true } : summary];
    }),
  );
}

/** A lone results.csv of one study, in the file's order. */
export function summarizeRows(rows: readonly Row[]): CellSummary[] {
  const cells = rowsByCell(rows);
  return [...cells.values()].map((cell) => summarizeCell({}, cell, cells));
}
