/** One column of a user's own CSV file. */
import { CellReader } from './cell-reader.ts';
import { quoted } from './data-error.ts';
import { columnName, readTable } from './table.ts';

/** No cell is empty. Every column of a file has the same rows. */
export function parseColumn(text: string, file: string, column: string): string[] {
  const advice = 'It needs a line that names the columns, and under it a line for each row.';
  const table = readTable(text, file, {
    required: [columnName(column)],
    foreign: { cause: `there is no column ${quoted(column)}`, advice },
    repair: advice,
  });
  const read = new CellReader(table, []);
  return table.records.map((record) => read.text(record, column));
}
