/** Typed values from a table's cells. A file has one decimal mark, settled by its own unambiguous numbers. */
import { quoted } from './data-error.ts';
import { didYouMean } from './suggest.ts';
import { cellOf, recordError, type Table, type TableRecord } from './table.ts';

type Mark = '.' | ',';

export const NUMBER_PATTERNS: Record<Mark, RegExp> = {
  '.': /^[+-]?(?:(?:\d+|[1-9]\d{0,2}(?:[,\s'’]\d{3})+)(?:\.\d+)?|\.\d+)(?:e[+-]?\d+)?$/i,
  ',': /^[+-]?(?:(?:\d+|[1-9]\d{0,2}(?:[.\s'’]\d{3})+)(?:,\d+)?|,\d+)(?:e[+-]?\d+)?$/i,
};

function readAs(text: string, mark: Mark): number | undefined {
  if (!NUMBER_PATTERNS[mark].test(text)) return undefined;
  const value = Number(
    mark === '.' ? text.replace(/[,\s'’]/g, '') : text.replace(/[.\s'’]/g, '').replace(',', '.'),
  );
  return Number.isFinite(value) ? value : undefined;
}

interface Evidence {
  mark: Mark;
  text: string;
  line: number;
}

/** The first number that can be read with only one of the two marks. */
function firstUnambiguous(table: Table, columns: readonly string[]): Evidence | undefined {
  for (const record of table.records) {
    for (const column of columns) {
      const text = cellOf(table, record, column);
      const point = NUMBER_PATTERNS['.'].test(text);
      if (point !== NUMBER_PATTERNS[','].test(text))
        return { mark: point ? '.' : ',', text, line: record.line };
    }
  }
  return undefined;
}

export class CellReader {
  private readonly table: Table;
  private readonly evidence: Evidence | undefined;

  constructor(table: Table, numericColumns: readonly string[]) {
    this.table = table;
    this.evidence = firstUnambiguous(table, numericColumns);
  }

  private refuse(record: TableRecord, column: string, cause: string, advice: string): never {
    throw recordError(this.table, record, `${column} ${cause}`, advice);
  }

  text(record: TableRecord, column: string): string {
    const text = cellOf(this.table, record, column);
    if (text === '')
      this.refuse(record, column, 'is empty', 'Fill it in, or remove the row if it is not data.');
    if (text.includes('\uFFFD'))
      this.refuse(record, column, 'is not UTF-8 text', 'Save the file as "CSV UTF-8".');
    return text;
  }

  oneOf<T extends string>(record: TableRecord, column: string, valid: readonly T[]): T {
    const text = this.text(record, column);
    const match = valid.find((name) => name === text.toLowerCase());
    if (match !== undefined) return match;
    const advice = didYouMean(text.slice(0, 60), valid);
    throw recordError(this.table, record, `unknown ${column} ${quoted(text)}`, advice);
  }

  optionalNumber(record: TableRecord, column: string): number | undefined {
    return cellOf(this.table, record, column) === '' ? undefined : this.number(record, column);
  }

  number(record: TableRecord, column: string): number {
    const text = this.text(record, column);
    const refuse = (cause: string, advice: string): never =>
      this.refuse(record, column, `is ${quoted(text)}, ${cause}`, advice);
    const { evidence, table } = this;
    // Between commas, a point is the format's own decimal mark and needs no other evidence.
    const mark = evidence?.mark ?? (table.delimiter === ',' && !text.includes(',') ? '.' : undefined);
    const value = readAs(text, mark ?? '.');
    if (value === undefined) {
      return evidence && readAs(text, mark === '.' ? ',' : '.') !== undefined
        ? refuse(
            `but line ${evidence.line} has ${quoted(evidence.text)}`,
            'Use one decimal mark throughout the file.',
          )
        : refuse('which is not a number', 'Write a plain decimal, or nothing where nothing was measured.');
    }
    if (mark === undefined && value !== readAs(text, ',')) {
      refuse(
        `which may mean ${value} or ${readAs(text, ',')}`,
        'Save the file with commas between cells, a point for decimals and no thousands separators.',
      );
    }
    if (value < 0) refuse('but cannot be negative', 'Correct it.');
    return value;
  }
}
