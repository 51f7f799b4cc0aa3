import { type Run, baselineRatios, describeResult, explainResults, wordedFor } from '#analysis';
import { heading, left, paragraph, paragraphs, right, table, type Format } from './blocks.ts';

const TITLES = { throughput_rps: 'throughput', mean_ms: 'mean latency', cpu_us_per_op: 'CPU per request' };

/** All variants, unless `variants` names some. */
export function renderBaselines(run: Run, format: Format, variants?: readonly string[]): string {
  const { plan, profile } = run.info;
  const cells = baselineRatios(run, Object.keys(TITLES)).filter(
    ({ variant }) => variants?.includes(variant) ?? true,
  );
  if (cells.length === 0) return '';
  const rows = cells.map(({ scenario, load, ratios }) => [
    ratios[0]!.label,
    scenario,
    load.toLocaleString('en-US'),
    ...ratios.map((test) => describeResult(test)),
    String(ratios[0]!.pairs),
  ]);
  const figures = Object.values(TITLES).map((title) => left(wordedFor(plan, title)));
  const columns = [left('ratio'), left('scenario'), right('load'), ...figures, right('pairs')];
  const notes = {
    smoke: 'A smoke run is too cold and brief to compare. For ratios, run with --profile quick or standard.',
    quick: 'One pair may be noise. For intervals, run with --profile standard.',
    original: 'One pair may be noise. For intervals, run with --profile standard.',
    standard: 'With intervals. A disturbed or failed row drops its pair.',
  };
  const ratios = cells.flatMap((cell) => cell.ratios);
  return paragraphs([
    heading('Against baselines', 2, format),
    table(columns, rows, format),
    ...explainResults(ratios).map((sentence) => paragraph(sentence, format)),
    notes[profile],
  ]);
}
