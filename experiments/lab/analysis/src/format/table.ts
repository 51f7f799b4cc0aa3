/** CSV text as named cells, in the forms that spreadsheets save it. */
import Papa from 'papaparse';
import { DataError, RESTORE, refuseOversize } from './data-error.ts';
import { LOAD_MODELS } from './plan.ts';

const DELIMITERS = [',', ';', '\t', '|'];
const HEADER_SEARCH_LINES = 50;
const SEP_LINE = /^"?sep=(.)/i;

export interface TableRecord {
  line: number;
  cells: string[];
}

export interface Table {
  file: string;
  delimiter: string;
  /** Positions, by `columnName`. */
  columns: Map<string, number>;
  records: TableRecord[];
  /** The last record, when no line break follows it: the only one that can be cut inside its last cell. */
  unterminated?: TableRecord;
}

/** A kind of CSV file. */
interface TableKind {
  required: readonly string[];
  /** What to say of a file that is of another kind. */
  foreign: { cause: string; advice: string };
  /** What to do about a damaged one. By default, to restore it. */
  repair?: string;
  /** A cell may equal a column's name, so a name alone does not make a line the header. */
  holdsAnyText?: boolean;
}

interface Header {
  /** From 0. */
  index: number;
  delimiter: string;
  names: string[];
  found: number;
}

export function columnName(text: string): string {
  return text
    .trim()
    .toLowerCase()
    .replace(/[\s-]+/g, '_');
}

export function cellOf(table: Table, record: TableRecord, column: string): string {
  const at = table.columns.get(column) ?? table.columns.get(columnName(column));
  return at === undefined ? '' : (record.cells[at] ?? '');
}

/** An error about one record, which also names the likeliest cause when the file stops in that record. */
export function recordError(table: Table, record: TableRecord, cause: string, advice: string): DataError {
  const cut = record === table.unterminated ? ' The file ends on this line, so it may be cut off.' : '';
  return new DataError(table.file, record.line, cause, advice + cut);
}

function splitLine(line: string, delimiter: string): string[] {
  return Papa.parse<string[]>(line, { delimiter, newline: '\n' }).data[0] ?? [];
}

/** A lone column's header does not show it. Where decimals have commas, a spreadsheet leaves those unquoted. */
function likeliestDelimiter([first = '', ...rest]: string[]): string {
  const hasDecimalCommas =
    rest.every((line) => /^(-?\d+(,\d+)?)?$/.test(line)) && rest.join('').includes(',');
  return SEP_LINE.exec(first)?.[1] ?? (hasDecimalCommas ? ';' : ',');
}

/** The line and delimiter that yield most of the required names: a title or a `sep=` line may come first. */
function findHeader(lines: string[], required: readonly string[]): Header {
  let best: Header = { index: 0, delimiter: ',', names: [], found: 0 };
  const likeliest = likeliestDelimiter(lines);
  const delimiters = DELIMITERS.toSorted((a, b) => Number(b === likeliest) - Number(a === likeliest));
  for (const [index, line] of lines.entries()) {
    for (const delimiter of delimiters) {
      const names = splitLine(line, delimiter).map(columnName);
      const found = required.filter((name) => names.includes(name)).length;
      if (found > best.found) best = { index, delimiter, names, found };
      if (found === required.length) return best;
    }
  }
  return best;
}

/** Whether a line has a load model where our files have theirs. */
function isRowOfData(line: string, required: readonly string[]): boolean {
  const cells = DELIMITERS.map((delimiter) => splitLine(line, delimiter)[required.indexOf('load_model')]);
  return LOAD_MODELS.some((model) => cells.includes(model));
}

/** A title fills at most half as many cells as the header, and begins no further to the right. */
function mayStandAbove(line: string, { delimiter, names }: Header): boolean {
  const cells = splitLine(line, delimiter).map((cell) => cell.trim());
  const isShort = 2 * cells.filter(Boolean).length <= names.filter(Boolean).length;
  return SEP_LINE.test(line) || (isShort && cells.findIndex(Boolean) <= names.findIndex(Boolean));
}

function checkHeader(header: Header, lines: string[], kind: TableKind, file: string): void {
  const { required, foreign, holdsAnyText } = kind;
  const { index, delimiter, names, found } = header;
  // Other tools have a column or two of the same name: k6 has `scenario` and `status`.
  if (found < required.length / 2) {
    if (!isRowOfData(lines.find(Boolean) ?? '', required))
      throw new DataError(file, 1, foreign.cause, foreign.advice);
    throw new DataError(file, 1, 'there is no header', `Start the file with ${required.join(',')}.`);
  }
  const row = holdsAnyText ? lines.slice(0, index).findIndex((line) => !mayStandAbove(line, header)) : -1;
  if (row >= 0) {
    const advice = `The first line must name the columns. If line ${index + 1} is the header, remove those above it.`;
    throw new DataError(file, row + 1, foreign.cause, advice);
  }
  const missing = required.filter((name) => !names.includes(name));
  if (missing.length > 0) {
    throw new DataError(file, index + 1, `the header lacks ${missing.join(', ')}`, RESTORE);
  }
  const seen = new Set<string>();
  for (const name of names.filter(Boolean)) {
    if (seen.has(name)) throw new DataError(file, index + 1, `column "${name}" appears twice`, 'Remove one.');
    seen.add(name);
  }
  // Sorting a whole sheet moves its header down, and the rows above it would pass for a title.
  const stray = lines
    .slice(0, index)
    .findIndex((line) => splitLine(line, delimiter).filter(Boolean).length >= 6);
  if (stray >= 0)
    throw new DataError(file, stray + 1, 'a row stands above the header', 'Move the header to the top.');
}

function readRecords(body: string, header: Header, file: string, repair: string): TableRecord[] {
  const { names, delimiter } = header;
  const records: TableRecord[] = [];
  const hasSeveralColumns = names.filter(Boolean).length > 1;
  let nextLine = header.index + 2;
  Papa.parse<string[]>(body, {
    delimiter,
    newline: '\n',
    step: ({ data, errors }) => {
      const line = nextLine;
      nextLine += data.join('').split('\n').length;
      if (errors.length > 0) {
        throw new DataError(file, line, 'a quote is not closed, so the file is cut off or damaged', repair);
      }
      const cells = data.map((cell) => cell.trim());
      // Joined exports repeat their header. In a lone column, that word is a value like any other.
      const repeatsHeader =
        hasSeveralColumns && names.every((name, at) => columnName(cells[at] ?? '') === name);
      if (repeatsHeader || !cells.some(Boolean)) return;
      const counts = `the header has ${names.length} cells and this row ${cells.length}`;
      if (cells.length <= names.findLastIndex(Boolean)) {
        throw new DataError(file, line, `${counts}, so it is cut off or is not a row of data`, repair);
      }
      // An empty surplus cell is harmless after a semicolon. After a comma, a number may have been split in two.
      if (cells.length > names.length && (delimiter === ',' || cells.slice(names.length).some(Boolean))) {
        throw new DataError(
          file,
          line,
          counts,
          `Remove the extra cells, or quote a value that holds "${delimiter}".`,
        );
      }
      records.push({ line, cells });
    },
  });
  return records;
}

export function readTable(source: string, file: string, kind: TableKind): Table {
  const { repair = RESTORE } = kind;
  refuseOversize(source.length, file);
  if (source.includes('\0'))
    throw new DataError(file, 1, 'this is not UTF-8 text', 'Save it as "CSV UTF-8".');
  const text = source.replace(/^\uFEFF/, '').replace(/\r\r\n|\r\n?/g, '\n');
  if (text.trim() === '') throw new DataError(file, 1, 'the file is empty', repair);

  const lines = text.split('\n', HEADER_SEARCH_LINES);
  const header = findHeader(lines, kind.required);
  checkHeader(header, lines, kind, file);
  const bodyStart = lines.slice(0, header.index + 1).join('\n').length + 1;
  const records = readRecords(text.slice(bodyStart), header, file, repair);
  if (records.length === 0) throw new DataError(file, header.index + 1, 'no rows follow the header', repair);
  return {
    file,
    delimiter: header.delimiter,
    columns: new Map(header.names.map((name, at) => [name, at])),
    records,
    unterminated: text.endsWith('\n') ? undefined : records.at(-1),
  };
}
