import {
  CORE_METRICS,
  type CellName,
  MATERIAL_RATIO,
  type MetricChange,
  type Run,
  VERDICT_LABELS,
  compareRuns,
  describeEffect,
  formatNumber,
} from '#analysis';
import { left, paragraph, paragraphs, right, table, type Column } from './blocks.ts';
import { describeRun } from './run.ts';

/** Figures with one repetition are only hints of a change, so a few are enough. */
const MAX_LEADS = 10;
const CELL = [left('scenario'), left('variant'), right('load')];
const SIDES = [left('A'), left('B')];
const FIGURES = [...CELL, left('metric'), right('A'), right('B'), left('B / A')];

const cellRow = ({ scenario, variant, load }: CellName): string[] => [scenario, variant, String(load)];
const size = ({ ratio }: MetricChange): number => Math.abs(Math.log(ratio));

function changeRow(change: MetricChange): string[] {
  const { about, unit } = CORE_METRICS[change.metric];
  const effect = describeEffect({ ...change, kind: 'ratio', unit: '' });
  return [...cellRow(change), `${about} (${unit})`, formatNumber(change.a), formatNumber(change.b), effect];
}

function section(title: string, columns: Column[], rows: string[][]): string {
  return rows.length === 0 ? '' : `${title}\n${table(columns, rows, 'text')}`;
}

function summary(metrics: MetricChange[], changed: number): string {
  const tested = metrics.filter(({ change }) => change !== 'too-few').length;
  if (metrics.length === 0) return 'The runs have no unflagged cell in common.';
  if (tested === 0) return 'No figure was repeated in both runs, so a change cannot be told from noise.';
  return `${changed} of ${tested} figures changed beyond noise: by 5% or more, with an interval that excludes 1 after allowing for ${tested} comparisons.`;
}

export function renderComparison(a: Run, b: Run): string {
  const { metrics, flagged, onlyInA, onlyInB, flips, environment, notes } = compareRuns(a, b);
  const changed = metrics.filter(({ change }) => change === 'better' || change === 'worse');
  const leads = metrics
    .filter(
      (each) => each.change === 'too-few' && each.bound !== 'both' && size(each) >= Math.log(MATERIAL_RATIO),
    )
    .sort((x, y) => size(y) - size(x))
    .slice(0, MAX_LEADS);
  return paragraphs([
    [`A: ${describeRun(a)}`, `B: ${describeRun(b)}`].map((line) => paragraph(line, 'text')).join('\n'),
    summary(metrics, changed.length),
    section(
      'Changed beyond noise',
      [...FIGURES, left('B is')],
      changed.map((each) => [...changeRow(each), each.change]),
    ),
    section('Largest differences with one repetition (may be noise)', FIGURES, leads.map(changeRow)),
    section(
      'Verdicts that differ, by each run alone',
      [left('claim'), ...SIDES],
      flips.map((flip) => [flip.claim, VERDICT_LABELS[flip.a], VERDICT_LABELS[flip.b]]),
    ),
    section(
      'Flagged, so not compared',
      [...CELL, ...SIDES],
      flagged.map((each) => [...cellRow(each.cell), each.a, each.b]),
    ),
    section('Only in A', CELL, onlyInA.map(cellRow)),
    section('Only in B', CELL, onlyInB.map(cellRow)),
    section(
      'Environments differ',
      [left('what'), ...SIDES],
      environment.map((each) => [each.what, each.a, each.b]),
    ) || 'The recorded environments are the same.',
    ...notes.map((note) => paragraph(note, 'text')),
  ]);
}
