/** A run's verdicts, each with its tests and controls. */
import {
  type ClaimResult,
  type OriginalFigure,
  type Run,
  type TestResult,
  VERDICT_LABELS,
  describeThreshold,
  describeEffect,
  describeIntervals,
  describeResult,
  judge,
  originalEffect,
  whyNoVerdicts,
} from '#analysis';
import { heading, item, paragraphs, type Format } from './blocks.ts';

function testLine(test: TestResult, { info, rows }: Run, figures: readonly OriginalFigure[]): string {
  const published = originalEffect(test, figures);
  const details = [
    describeResult(test, info.plan, rows),
    describeThreshold(test) && `needs ${describeThreshold(test)}`,
    test.pairs > 0 && `n = ${test.pairs}${test.dropped > 0 ? `, ${test.dropped} dropped` : ''}`,
    test.reason,
    published !== undefined &&
      `the original, on its hardware: ${describeEffect({ ...test, ratio: published, low: null, high: null, bound: null, overloaded: undefined })}`,
  ];
  return `[${test.outcome}] ${test.label}: ${details.filter(Boolean).join('; ')}`;
}

function renderClaim(
  claim: ClaimResult,
  run: Run,
  format: Format,
  figures: readonly OriginalFigure[],
): string {
  const label = VERDICT_LABELS[claim.verdict];
  // An open verdict's notes are its tests' reasons, which follow below.
  const notes = claim.notes.filter((note) => !claim.tests.some(({ reason }) => reason === note));
  return [
    item([`${claim.claim}: `, { strong: label }, ...notes.map((note) => ` (${note})`)], 0, format),
    item(claim.statement, 1, format),
    ...(claim.original ? [item(`Original: ${claim.original}`, 1, format)] : []),
    ...claim.tests.map((test) => item(testLine(test, run, figures), 1, format)),
    ...claim.controls.flatMap(({ role, about, gap, tests }) => [
      item(`Control (${role}${gap ? `, gap ${gap}` : ''}): ${about}`, 1, format),
      ...tests.map((test) =>
        item(
          `${test.label}: ${describeResult(test, run.info.plan, run.rows)}${test.reason ? `; ${test.reason}` : ''}`,
          2,
          format,
        ),
      ),
    ]),
  ].join('\n');
}

/** All claims, unless `claims` names some. */
export function renderVerdicts(
  run: Run,
  format: Format,
  figures: readonly OriginalFigure[],
  claims?: readonly string[],
): string {
  if (run.info.plan.claims.length === 0) return '';
  const withheld = whyNoVerdicts(run);
  if (withheld) return `Claims are not judged: ${withheld}. For verdicts, run with --profile standard.`;
  return paragraphs([
    heading(`Verdicts, with ${describeIntervals(run.info.plan)}`, 2, format),
    ...judge(run)
      .filter(({ claim }) => claims?.includes(claim) ?? true)
      .map((claim) => renderClaim(claim, run, format, figures)),
  ]);
}
