/** A run's figures: one table for each scenario. */
import { type CellSummary, type Run, failuresOf, formatWithin, summarize, wordedFor } from '#analysis';
import { heading, left, paragraphs, right, table, type Format } from './blocks.ts';
import { renderFailures } from './failures.ts';

const LOAD_TITLES = { users: 'users', rate: 'rate/s', burst: 'burst' };
const FIGURES = Object.entries({
  throughput_rps: 'req/s',
  mean_ms: 'mean ms',
  p99_ms: 'p99 ms',
  cpu_us_per_op: 'CPU µs/req',
  rss_mb: 'MB',
  failed: 'failed',
  unfinished: 'unfinished',
});

function figure({ metrics }: CellSummary, name: string): string {
  const metric = metrics[name];
  return metric
    ? `${metric.lowerBound ? '≥' : ''}${formatWithin(metric.value, metric.low, metric.high)}`
    : '-';
}

/** All variants, unless `variants` names some. */
export function renderCells(run: Run, format: Format, variants?: readonly string[]): string {
  const { plan } = run.info;
  const summaries = summarize(run).filter(({ variant }) => variants?.includes(variant) ?? true);
  return paragraphs(
    plan.scenarios.flatMap(({ name, about, loadModel }) => {
      const cells = summaries.filter(({ scenario }) => scenario === name);
      if (cells.length === 0) return [];
      const own = plan.metrics
        .map((metric) => metric.name)
        .filter((key) => cells.some(({ metrics }) => metrics[key]));
      const figures = [...FIGURES, ...own.map((key) => [key, key] as const)];
      const columns = [
        left('variant'),
        right(LOAD_TITLES[loadModel]),
        right('reps'),
        ...figures.map(([, title]) => right(wordedFor(plan, title))),
        left('flags'),
      ];
      const rows = cells.map((cell) => [
        cell.variant,
        cell.load.toLocaleString('en-US'),
        String(cell.repetitions),
        ...figures.map(([key]) => figure(cell, key)),
        [...cell.flags, ...(cell.overloaded ? ['overloaded'] : [])].join(', '),
      ]);
      const failures = failuresOf(run).filter(
        ({ scenario, variant }) => scenario === name && cells.some((cell) => cell.variant === variant),
      );
      return [
        heading(`${name}: ${about}`, 2, format),
        table(columns, rows, format),
        renderFailures(failures, format),
      ];
    }),
  );
}
