/** One column of a user's own CSV file. */
import { CellReader, NUMBER_PATTERNS } from './cell-reader.ts';
import { quoted } from './data-error.ts';
import { type Table, cellOf, columnName, readTable, recordError } from './table.ts';

/** No cell is empty. Every column of a file has the same rows. */
export interface Column {
  /** With a point in place of a decimal comma. */
  cells: string[];
  /** Set where the file has them otherwise. */
  asSaved?: string[];
}

const fits = (cells: string[], mark: '.' | ','): boolean =>
  cells.every((cell) => cell === '' || NUMBER_PATTERNS[mark].test(cell));

const columnsOf = (table: Table): string[][] =>
  [...table.columns.keys()].map((name) => table.records.map((record) => cellOf(table, record, name)));

const hasCommas = (cells: string[]): boolean => cells.some((cell) => cell.includes(',')) && fits(cells, ',');

const hasDecimalPoints = (cells: string[]): boolean => fits(cells, '.') && !fits(cells, ',');

/** Between commas, a quoted "1,2" is as likely a list. "1,234" has a decimal comma only if another number surely has. */
function hasDecimalCommas(table: Table, cells: string[]): boolean {
  if (table.delimiter === ',' || !hasCommas(cells)) return false;
  return columnsOf(table).some((each) => hasCommas(each) && !fits(each, '.'));
}

/** The first cell that looks like a number, and that JSON would take for text or for another number. */
function indexOfUnsure(table: Table, cells: string[]): number {
  const mayGroupByPoints =
    table.delimiter === ';' && fits(cells, ',') && !columnsOf(table).some(hasDecimalPoints);
  const mark = mayGroupByPoints ? /[.,\s'’]/ : /[,\s'’]/;
  return cells.findIndex((cell) => mark.test(cell) && (fits([cell], '.') || fits([cell], ',')));
}

/** `mustBePlain` is for a place where a number is not text: outside quotes in JSON. */
export function parseColumn(text: string, file: string, column: string, mustBePlain = false): Column {
  const advice = 'It needs a line that names the columns, and under it a line for each row.';
  const table = readTable(text, file, {
    required: [columnName(column)],
    foreign: { cause: `there is no column ${quoted(column)}`, advice },
    repair: advice,
    holdsAnyText: true,
  });
  const read = new CellReader(table, []);
  const cells = table.records.map((record) => read.text(record, column));
  if (hasDecimalCommas(table, cells))
    return { cells: cells.map((cell) => cell.replace(/[.\s'’]/g, '').replace(',', '.')), asSaved: cells };

  const unsure = mustBePlain ? indexOfUnsure(table, cells) : -1;
  if (unsure < 0) return { cells };
  throw recordError(
    table,
    table.records[unsure]!,
    `${column} is ${quoted(cells[unsure]!)}, which is not surely a JSON number`,
    'Save the file with commas between cells, a point for decimals and no thousands separators. If it is text, put its placeholder in quotes.',
  );
}
