/** A cell is one variant in one scenario at one load. Its rows are its repetitions. */
import { memoize } from '../memoize.ts';
import type { Plan } from './plan.ts';
import { METRICS, type Metric, type Row } from './row.ts';

export interface CellName {
  scenario: string;
  variant: string;
  load: number;
}

export function cellKey({ scenario, variant, load }: CellName): string {
  return JSON.stringify([scenario, variant, load]);
}

export function describeCell({ scenario, variant, load }: CellName): string {
  return `"${variant}" in "${scenario}" at load ${load}`;
}

export function rowsByCell(rows: readonly Row[]): Map<string, Row[]> {
  const cells = new Map<string, Row[]>();
  for (const row of rows) {
    const key = cellKey(row);
    const cell = cells.get(key);
    if (cell) cell.push(row);
    else cells.set(key, [row]);
  }
  return cells;
}

/** Words about requests, as they apply to a plan: a self-driving program works on items. */
export function wordedFor({ selfDriving }: Plan, text: string): string {
  if (!selfDriving) return text;
  return text
    .replace('req/s', 'items/s')
    .replace('Requests', 'Items')
    .replace('replies', 'items')
    .replace(/request|reply|req\b/, 'item')
    .replace('Server', 'Program');
}

/** The lab's metrics and the study's own. */
export const metricsOf = memoize((plan: Plan): Record<string, Metric> => {
  const labs = Object.entries(METRICS).map(([name, { about, unit, better }]): [string, Metric] => [
    name,
    { about: wordedFor(plan, about), unit: wordedFor(plan, unit), better },
  ]);
  const own = plan.metrics.map((metric): [string, Metric] => [metric.name, metric]);
  return Object.fromEntries([...labs, ...own]);
}, new WeakMap());
