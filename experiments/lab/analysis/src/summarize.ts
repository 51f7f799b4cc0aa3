/** One summary for each cell of a run, across its repetitions. */
import { cellKey, rowsByCell } from './cell.ts';
import type { LoadModel } from './plan.ts';
import { STATUSES, type Row, type Status } from './row.ts';
import type { Run } from './run.ts';
import { typicalInterval, type Interval } from './statistics.ts';

export interface MetricSummary extends Interval {
  lowerBound: boolean;
}

export interface CellSummary {
  scenario: string;
  variant: string;
  loadModel: LoadModel;
  load: number;
  ceilingRps?: number;
  /** How many rows the figures come from: the unflagged ones, or else the flagged ones. */
  repetitions: number;
  flags: Status[];
  /** By column. A percentile is that of a typical process, not of all requests pooled. */
  metrics: Record<string, MetricSummary>;
}

function summarizeMetrics(rows: readonly Row[]): Record<string, MetricSummary> {
  const metrics: Record<string, MetricSummary> = {};
  for (const name of new Set(rows.flatMap(({ values }) => Object.keys(values)))) {
    const samples = rows.flatMap(({ values }) => values[name] ?? []);
    if (samples.length === 0) continue;
    const lowerBound = rows.some(({ lowerBounds }) => lowerBounds.includes(name));
    metrics[name] = { ...typicalInterval(samples), lowerBound };
  }
  return metrics;
}

/** In the plan's order. */
export function summarize(run: Run): CellSummary[] {
  const byCell = rowsByCell(run.rows);
  return run.info.plan.scenarios.flatMap(({ name: scenario, loadModel, cells }) =>
    cells.flatMap(({ variant, load, ceilingRps }): CellSummary[] => {
      const rows = byCell.get(cellKey({ scenario, variant, load }));
      if (!rows) return [];
      const unflagged = rows.filter(({ status }) => status === 'ok');
      const used = unflagged.length > 0 ? unflagged : rows;
      return [
        {
          scenario,
          variant,
          loadModel,
          load,
          ...(ceilingRps === undefined ? {} : { ceilingRps }),
          repetitions: used.length,
          flags: STATUSES.filter((flag) => flag !== 'ok' && rows.some(({ status }) => status === flag)),
          metrics: summarizeMetrics(used),
        },
      ];
    }),
  );
}
