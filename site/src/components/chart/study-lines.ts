/** Picks a chart's lines out of a run, the original's figures and the reader's file. */
import { formatNumber, variantLabel } from '#analysis';
import { amountFromCsv, variantOf, variantsIn } from '../../data/lookup.ts';
import { CHART_METRICS } from '../../data/metrics.ts';
import type { Point, RunView, ScenarioView, StudyData, Upload } from '../../data/types.ts';
import { figureId } from '../../data/words.ts';
import type { ChartLine, LinePoint } from './lines.ts';

interface Sources {
  study: StudyData;
  run?: RunView;
  upload?: Upload;
}

export function metricChoices({ study, run, upload }: Sources, scenario: string, first: string): string[] {
  const points = [
    ...(run?.series.filter((series) => series.scenario === scenario).flatMap(({ points }) => points) ?? []),
    ...(upload?.cells.filter((cell) => cell.scenario === scenario) ?? []),
  ];
  return [...new Set([...CHART_METRICS, ...study.ownMetrics, first])].filter(
    (metric) => metric === first || points.some((point) => point.metrics[metric]),
  );
}

/** As after an upgrade of a library. A chart then says so once, and not on every line. */
export const isAllChanged = (run?: RunView): boolean =>
  run !== undefined && run.series.length > 1 && run.series.every(({ changed }) => changed);

/** A line for each variant that the run measured in a scenario. `pointsOf` says what to draw of each cell. */
export function linesFrom(
  { study, run }: Sources,
  scenario: string,
  pointsOf: (point: Point, variant: string) => LinePoint[],
): ChartLine[] {
  return (run?.series ?? [])
    .filter((series) => series.scenario === scenario)
    .map(({ variant, supplement, changed, points }) => ({
      key: supplement ? `${variant}/${supplement.id}` : variant,
      variant,
      label: variantLabel(study, scenario, variant),
      slot: variantOf(study, variant).slot,
      kind: supplement ? 'supplement' : 'ours',
      note: [
        supplement && `separate run of ${supplement.date}`,
        changed && !isAllChanged(run) && 'changed since measured',
      ]
        .filter(Boolean)
        .join('; '),
      run: supplement ?? run,
      points: points.flatMap((point) =>
        pointsOf(point, variant).map((drawn) => ({ ...drawn, collectingPct: point.collectingPct })),
      ),
    }));
}

function measuredLines(sources: Sources, scenario: string, metric: string): ChartLine[] {
  const isBesideUpload = sources.upload?.cells.some((cell) => cell.scenario === scenario);
  return linesFrom(sources, scenario, (point, variant) => [
    {
      load: point.load,
      flags: point.flags,
      note:
        point.overloaded &&
        `overloaded: served ${formatNumber(point.metrics.throughput_rps!.value)} a second`,
      amount: isBesideUpload ? amountFromCsv(point, metric) : point.metrics[metric],
      ceilingRps: metric === 'throughput_rps' ? point.ceilingRps : undefined,
      cell: { scenario, variant, load: point.load },
      figure: figureId(metric, { scenario, variant, load: point.load }),
    },
  ]);
}

function originalLines({ study }: Sources, scenario: ScenarioView, metric: string): ChartLine[] {
  const published = study.originalPoints.filter(
    (point) => point.scenario === scenario.name && point.metric === metric,
  );
  return variantsIn(scenario)
    .map((variant): ChartLine => ({
      key: `${variant}/original`,
      variant,
      label: variantLabel(study, scenario.name, variant),
      slot: variantOf(study, variant).slot,
      kind: 'original',
      note: 'original',
      points: published
        .filter((point) => point.variant === variant)
        .map(({ load, value }) => ({ load, amount: { value }, flags: [] })),
    }))
    .filter((line) => line.points.length > 0);
}

function uploadedLines(
  { study, upload }: Sources,
  { name, loadModel }: ScenarioView,
  metric: string,
): ChartLine[] {
  const cells = upload?.cells.filter((cell) => cell.scenario === name && cell.loadModel === loadModel) ?? [];
  return [...new Set(cells.map(({ variant }) => variant))].map((variant, index) => ({
    key: `${variant}/yours`,
    variant,
    label: variantLabel(study, name, variant),
    slot: study.variants.find((each) => each.name === variant)?.slot ?? study.variants.length + index,
    kind: 'yours',
    note: 'yours',
    points: cells
      .filter((cell) => cell.variant === variant)
      .sort((a, b) => a.load - b.load)
      .map(({ load, flags, collectingPct, metrics: { [metric]: figure } }) => ({
        load,
        flags,
        collectingPct,
        amount: figure && { ...figure, atLeast: figure.lowerBound },
      })),
  }));
}

export function linesOf(sources: Sources, scenario: ScenarioView, metric: string): ChartLine[] {
  return [
    ...measuredLines(sources, scenario.name, metric),
    ...uploadedLines(sources, scenario, metric),
    ...originalLines(sources, scenario, metric),
  ].map((line) => ({
    ...line,
    points: line.points.map((point) => ({ ...point, work: { scenario: scenario.name, load: point.load } })),
  }));
}
