/** A run's figures: one table for each scenario. */
import {
  type CellSummary,
  type PlanMetric,
  type Run,
  describeCollecting,
  describeFailure,
  failuresOf,
  formatWithin,
  summarize,
  wordedFor,
} from '#analysis';
import { heading, left, paragraph, paragraphs, right, table, verbatim, type Format } from './blocks.ts';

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
const GC_FIGURES = Object.entries({ jvm_gc_pct: 'GC %', jvm_alloc_kb_per_op: 'kB/req' });

function figure({ metrics }: CellSummary, name: string): string {
  const metric = metrics[name];
  return metric
    ? `${metric.lowerBound ? '≥' : ''}${formatWithin(metric.value, metric.low, metric.high)}`
    : '-';
}

const REQUEST_FIGURES = Object.entries({
  throughput_rps: 'req/s',
  mean_ms: 'mean ms',
  p50_ms: 'p50 ms',
  p99_ms: 'p99 ms',
  failed_pct: 'failed %',
});

/** Each request of a mix. Empty where there is none. */
export function renderRequests(
  cells: CellSummary[],
  metrics: PlanMetric[],
  format: Format,
  whose = 'variant',
): string {
  const requests = [...new Set(metrics.flatMap(({ request }) => request ?? []))];
  const rows = cells.flatMap((cell) =>
    requests.flatMap((request) => {
      const figures = REQUEST_FIGURES.map(([key]) =>
        figure(cell, metrics.find((each) => each.request === request && each.of === key)!.name),
      );
      const row = [cell.variant, cell.load.toLocaleString('en-US'), request, ...figures];
      return figures.some((text) => text !== '-') ? [row] : [];
    }),
  );
  const columns = [
    left(whose),
    right('load'),
    left('request'),
    ...REQUEST_FIGURES.map(([, title]) => right(title)),
  ];
  return rows.length > 0 ? table(columns, rows, format) : '';
}

/** All variants, unless `variants` names some. */
export function renderCells(run: Run, format: Format, variants?: readonly string[]): string {
  const { plan } = run.info;
  const printed = [...FIGURES, ...GC_FIGURES]
    .map(([key]) => key)
    .concat(plan.metrics.map(({ name }) => name));
  const summaries = summarize(run, printed).filter(({ variant }) => variants?.includes(variant) ?? true);
  return paragraphs(
    plan.scenarios.flatMap(({ name, about, loadModel, require, timesCapacityOf }) => {
      const cells = summaries.filter(({ scenario }) => scenario === name);
      if (cells.length === 0) return [];
      const own = plan.metrics
        .filter(({ request }) => !request)
        .map((metric) => metric.name)
        .filter((key) => cells.some(({ metrics }) => metrics[key]));
      const collected = GC_FIGURES.filter(([key]) => cells.some(({ metrics }) => metrics[key]));
      const figures = [...FIGURES, ...collected, ...own.map((key) => [key, key] as const)];
      const columns = [
        left('variant'),
        right(require ? 'up to' : timesCapacityOf ? '× capacity' : LOAD_TITLES[loadModel]),
        right('reps'),
        ...figures.map(([, title]) => right(wordedFor(plan, title))),
        left('flags'),
      ];
      const rows = cells.map((cell) => [
        cell.variant,
        cell.load.toLocaleString('en-US'),
        String(cell.repetitions),
        ...figures.map(([key]) => figure(cell, key)),
        [
          ...cell.flags,
          cell.overloaded && 'overloaded',
          cell.collectingPct && describeCollecting(cell.collectingPct),
        ]
          .filter(Boolean)
          .join(', '),
      ]);
      const failures = failuresOf(run).filter(
        ({ scenario, variant }) => scenario === name && cells.some((cell) => cell.variant === variant),
      );
      return [
        heading(`${name}: ${about}`, 2, format),
        table(columns, rows, format),
        renderRequests(cells, plan.metrics, format),
        ...failures.flatMap((each) => [
          paragraph(`${describeFailure(each)}:`, format),
          verbatim(each.cause, format),
        ]),
      ];
    }),
  );
}
