/** Picks a chart's lines out of a run and the original's figures. */
import { variantOf, variantsIn } from '../../data/lookup.ts';
import type { Amount, RunView, ScenarioView, Status, StudyData } from '../../data/types.ts';

export interface LinePoint {
  load: number;
  /** Absent where the cell gave no value, as after a crash. */
  amount?: Amount;
  flags: Status[];
  ceilingRps?: number;
}

export interface ChartLine {
  key: string;
  variant: string;
  slot: number;
  /** Says where the line comes from, when that is not simply the run shown. */
  note?: string;
  isOriginal: boolean;
  isSupplement: boolean;
  points: LinePoint[];
}

/** The metrics worth a chart. The other columns explain a row, and stay in results.csv. */
const USUAL_METRICS = [
  'throughput_rps',
  'mean_ms',
  'p50_ms',
  'p95_ms',
  'p99_ms',
  'p999_ms',
  'max_ms',
  'train_ms',
  'cpu_us_per_op',
  'rss_mb',
  'threads',
  'round_trips_per_op',
  'failed',
  'unfinished',
];

export function metricChoices(
  study: StudyData,
  run: RunView | undefined,
  scenario: string,
  first: string,
): string[] {
  const points =
    run?.series.filter((series) => series.scenario === scenario).flatMap((series) => series.points) ?? [];
  return [...new Set([...USUAL_METRICS, ...study.ownMetrics, first])].filter(
    (metric) => metric === first || points.some((point) => point.metrics[metric]),
  );
}

export function measuredLines(
  study: StudyData,
  run: RunView | undefined,
  scenario: string,
  metric: string,
): ChartLine[] {
  return (run?.series ?? [])
    .filter((series) => series.scenario === scenario)
    .map(({ variant, supplement, changed, points }, index) => ({
      key: `${variant} ${index}`,
      variant,
      slot: variantOf(study, variant).slot,
      note: [supplement && `separate run of ${supplement}`, changed && 'changed since measured']
        .filter(Boolean)
        .join('; '),
      isOriginal: false,
      isSupplement: supplement !== undefined,
      points: points.map(({ load, flags, metrics, ceilingRps }) => ({
        load,
        flags,
        amount: metrics[metric],
        ceilingRps: metric === 'throughput_rps' ? ceilingRps : undefined,
      })),
    }));
}

export function originalLines(study: StudyData, scenario: ScenarioView, metric: string): ChartLine[] {
  const published = study.originalPoints.filter(
    (point) => point.scenario === scenario.name && point.metric === metric,
  );
  return variantsIn(scenario)
    .map((variant) => ({
      key: `${variant} original`,
      variant,
      slot: variantOf(study, variant).slot,
      note: 'original',
      isOriginal: true,
      isSupplement: false,
      points: published
        .filter((point) => point.variant === variant)
        .map(({ load, value }) => ({ load, amount: { value }, flags: [] })),
    }))
    .filter((line) => line.points.length > 0);
}

export function loadsOf(lines: ChartLine[]): number[] {
  return [...new Set(lines.flatMap((line) => line.points.map((point) => point.load)))].sort((a, b) => a - b);
}

export function valuesOf(lines: ChartLine[]): number[] {
  return lines.flatMap((line) => line.points.flatMap(({ amount }) => (amount ? [amount.value] : [])));
}

export function pointAt(line: ChartLine, load: number): LinePoint | undefined {
  return line.points.find((point) => point.load === load);
}
