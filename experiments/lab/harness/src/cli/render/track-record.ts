import {
  type ClaimResult,
  type Headline,
  type Run,
  VERDICT_LABELS,
  historyOf,
  sourceOf,
  trackRecord,
} from '#analysis';
import { type Format, heading, left, paragraphs, right, table } from './blocks.ts';

const COLUMNS = [
  ...['claim', 'run', 'runner', 'CPU'].map(left),
  right('method'),
  ...['result then', 'verdict then', 'counts'].map(left),
];

/** Each run that tested one of these claims, and whether it counts toward the verdict. Empty where there is only one. */
export function renderTrackRecord(
  shown: Pick<Headline, 'run' | 'standing'>,
  results: ClaimResult[],
  runs: readonly Run[],
  format: Format,
): string {
  const history = historyOf(runs);
  const measured = results.filter(({ tests }) => tests.some(({ ratio }) => ratio !== null));
  const all = measured.flatMap((result) =>
    trackRecord(history, result.claim, { shown: { run: sourceOf(shown, result.claim), result } }).map(
      (tested) => ({
        name: result.claim,
        ...tested,
      }),
    ),
  );
  if (all.every(({ run }) => run === shown.run.info.id)) return '';
  const rows = all.map(({ name, run, runner, cpu, method, effects, verdict, leftOut }) => [
    ...[name, run, runner, cpu, String(method)],
    ...[effects.join('; '), VERDICT_LABELS[verdict], leftOut ? `no: ${leftOut}` : 'yes'],
  ]);
  return paragraphs([heading('Track record', 2, format), table(COLUMNS, rows, format)]);
}
