/** causes.json: why a row is `crashed` or `wrong-replies`. */
import * as z from 'zod';
import { cellKey, describeCell } from './cell.ts';
import { rowName } from './row-name.ts';
import { type Row, isFailed } from './row.ts';

export const MAX_CAUSES = 200;
export const MAX_CAUSE_CHARS = 2000;

/** One sentence, and on further lines the end of a log. */
const cause = z.string().min(1).max(MAX_CAUSE_CHARS);

export const causesSchema = z.array(rowName.extend({ cause })).max(MAX_CAUSES);

export type RowCause = z.infer<typeof causesSchema>[number];

export function rowOfCause(cause: RowCause, rows: readonly Row[]): Row | undefined {
  return rows.find((row) => row.repetition === cause.repetition && cellKey(row) === cellKey(cause));
}

/** Where causes and rows disagree. */
export function checkCauses(causes: readonly RowCause[], rows: readonly Row[]): string[] {
  return causes.flatMap((cause) => {
    const row = rowOfCause(cause, rows);
    if (row && isFailed(row.status)) return [];
    const which = `repetition ${cause.repetition} of ${describeCell(cause)}`;
    return `${which} has a cause of failure, but ${row ? `its row is ${row.status}` : 'no row'}`;
  });
}
