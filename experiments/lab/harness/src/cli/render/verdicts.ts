/** Verdicts, each with its tests, its controls and the runs that it rests on. */
import {
  type FullResult,
  type OriginalFigure,
  type TestResult,
  VERDICT_LABELS,
  describeResult,
  describeSize,
  describeThreshold,
  originalEffect,
} from '#analysis';
import { heading, item, paragraphs, type Format } from './blocks.ts';

const list = new Intl.ListFormat('en-GB');

function testLine(test: TestResult, figures: readonly OriginalFigure[]): string {
  const published = originalEffect(test, figures);
  const details = [
    describeResult(test),
    describeThreshold(test) && `needs ${describeThreshold(test)}`,
    test.pairs > 0 && `n = ${test.pairs}${test.dropped > 0 ? `, ${test.dropped} dropped` : ''}`,
    test.reason,
    published !== undefined &&
      `the original, on its hardware: ${describeSize({ ...test, ratio: published, low: null, high: null, bound: null, overloaded: undefined })}`,
  ];
  return `[${test.outcome}] ${test.label}: ${details.filter(Boolean).join('; ')}`;
}

function basisOf({ restsOn, otherCpus }: FullResult): string[] {
  const runs = restsOn.map(({ run, pairs }) => `${run} (${pairs} ${pairs === 1 ? 'pair' : 'pairs'})`);
  return [
    ...(runs.length > 0 ? [`Rests on ${runs.length === 1 ? 'run' : 'runs'} ${list.format(runs)}`] : []),
    ...otherCpus.map(
      ({ cpu, runner, run, verdict }) => `On ${cpu} (${runner}, run ${run}): ${VERDICT_LABELS[verdict]}`,
    ),
  ];
}

function renderClaim(claim: FullResult, format: Format, figures: readonly OriginalFigure[]): string {
  const label = VERDICT_LABELS[claim.verdict];
  // An open verdict's notes are its tests' reasons, which follow below.
  const notes = claim.notes.filter((note) => !claim.tests.some(({ reason }) => reason === note));
  return [
    item([`${claim.claim}: `, { strong: label }, ...notes.map((note) => ` (${note})`)], 0, format),
    item(claim.statement, 1, format),
    ...(claim.original ? [item(`Original: ${claim.original}`, 1, format)] : []),
    ...claim.tests.map((test) => item(testLine(test, figures), 1, format)),
    ...claim.controls.flatMap(({ role, about, gap, tests }) => [
      item(`Control (${role}${gap ? `, gap ${gap}` : ''}): ${about}`, 1, format),
      ...tests.map((test) =>
        item(`${test.label}: ${describeResult(test)}${test.reason ? `; ${test.reason}` : ''}`, 2, format),
      ),
    ]),
    ...basisOf(claim).map((line) => item(line, 1, format)),
  ].join('\n');
}

export function renderVerdicts(
  title: string,
  results: FullResult[],
  format: Format,
  figures: readonly OriginalFigure[],
): string {
  if (results.length === 0) return '';
  return paragraphs([
    heading(title, 2, format),
    ...results.map((claim) => renderClaim(claim, format, figures)),
  ]);
}
