/** results.csv, read and written. */
import Papa from 'papaparse';
import { cellKey, describeCell } from './cell.ts';
import { CellReader } from './cell-reader.ts';
import { DataError, RESTORE, quoted } from './data-error.ts';
import { LOAD_MODELS } from './plan.ts';
import { CORE_METRICS, EXTRA_METRICS, METRICS, STATUSES, type Row } from './row.ts';
import { rowProblem } from './row-rules.ts';
import { cellOf, columnName, readTable, recordError, type Table, type TableRecord } from './table.ts';
import { spreadsheetText } from './text.ts';

const KEY_COLUMNS = ['experiment', 'scenario', 'variant', 'load_model', 'load', 'repetition'];
const REQUIRED_COLUMNS = [...KEY_COLUMNS, ...Object.keys(CORE_METRICS), 'status'];
const PART_STATUSES = { slices_status: 'slicesStatus', window_status: 'windowStatus' } as const;
const FOREIGN = {
  cause: 'This is not a Loadbearing results file',
  advice: 'Use the results.csv in the folder of a run.',
};
/** The `experiment` of rows from the `load` command, which may be given one URL twice to measure noise. */
const LOAD_COMMAND = 'load';

const plainDecimal = new Intl.NumberFormat('en-US', { useGrouping: false, maximumSignificantDigits: 21 });

function formatCell(value: number | undefined): string {
  if (value === undefined) return '';
  if (!Number.isFinite(value)) throw new RangeError(`${value} cannot be written to results.csv`);
  return value === 0 ? '0' : plainDecimal.format(value);
}

export function formatResults(rows: readonly Row[], ownMetricNames: readonly string[] = []): string {
  const extra = [...Object.keys(EXTRA_METRICS), ...Object.keys(PART_STATUSES), ...ownMetricNames];
  const lines = rows.map((row) => [
    ...[row.experiment, row.scenario, row.variant].map(spreadsheetText),
    row.loadModel,
    formatCell(row.load),
    formatCell(row.repetition),
    ...Object.keys(CORE_METRICS).map((name) => formatCell(row.values[name])),
    row.status,
    row.lowerBounds.join(' '),
    ...Object.keys(EXTRA_METRICS).map((name) => formatCell(row.values[name])),
    ...Object.values(PART_STATUSES).map((key) => row[key] ?? ''),
    ...ownMetricNames.map((name) => formatCell(row.values[name])),
  ]);
  return `${Papa.unparse([[...REQUIRED_COLUMNS, 'lower_bounds', ...extra], ...lines], { newline: '\n' })}\n`;
}

function readLowerBounds(table: Table, record: TableRecord, metrics: readonly string[]): string[] {
  const names = cellOf(table, record, 'lower_bounds').toLowerCase().split(/\s+/).filter(Boolean);
  const unknown = names.find((name) => !table.columns.has(name) && !metrics.includes(name));
  if (unknown)
    throw recordError(table, record, `lower_bounds names ${quoted(unknown)}, which is no column`, RESTORE);
  return names.filter((name) => metrics.includes(name));
}

/** The plan's spelling of a name that differs from it only in letter case. */
function spelled(name: string, declared: readonly { name: string }[] = []): string {
  const matches = declared.filter((entry) => entry.name.toLowerCase() === name.toLowerCase());
  return matches.length === 1 && matches[0] ? matches[0].name : name;
}

/** A file cut just after its last delimiter looks whole, except that other repetitions have that value. */
function checkLastCell(table: Table, rows: readonly Row[], metrics: readonly string[]): void {
  const record = table.unterminated;
  const last = rows.at(-1);
  if (!record || last?.status !== 'ok') return;
  const metric = metrics.find((name) => table.columns.get(columnName(name)) === record.cells.length - 1);
  if (metric === undefined || last.values[metric] !== undefined) return;
  const others = rows.filter((row) => row !== last && cellKey(row) === cellKey(last));
  if (others.length > 0 && others.every((row) => row.values[metric] !== undefined)) {
    const cause = `the file is cut off before ${metric}, which the other repetitions have`;
    throw new DataError(
      table.file,
      record.line,
      cause,
      `${RESTORE} If it is whole, end it with a line break.`,
    );
  }
}

/** The part of a plan that is needed to read its rows. */
type PlanNames = { experiment: string } & Record<
  'scenarios' | 'variants' | 'metrics',
  readonly { name: string }[]
>;

/** A study's own metrics are read only where `plan` declares them. */
export function parseResults(text: string, file: string, plan?: PlanNames): Row[] {
  const table = readTable(text, file, { required: REQUIRED_COLUMNS, foreign: FOREIGN });
  const metrics = [...Object.keys(METRICS), ...(plan?.metrics.map(({ name }) => name) ?? [])];
  const present = metrics.filter((name) => table.columns.has(columnName(name)));
  const read = new CellReader(table, ['load', 'repetition', ...present]);
  const firstLines = new Map<string, number>();

  const rows = table.records.map((record): Row => {
    const row: Row = {
      experiment: spelled(read.text(record, 'experiment'), plan && [{ name: plan.experiment }]),
      scenario: spelled(read.text(record, 'scenario'), plan?.scenarios),
      variant: spelled(read.text(record, 'variant'), plan?.variants),
      loadModel: read.oneOf(record, 'load_model', LOAD_MODELS),
      load: read.number(record, 'load'),
      repetition: read.number(record, 'repetition'),
      status: read.oneOf(record, 'status', STATUSES),
      values: {},
      lowerBounds: readLowerBounds(table, record, metrics),
    };
    for (const name of present) {
      const value = read.optionalNumber(record, name);
      if (value !== undefined) row.values[name] = value;
    }
    for (const [column, key] of Object.entries(PART_STATUSES))
      if (cellOf(table, record, column)) row[key] = read.oneOf(record, column, STATUSES);
    const problem = rowProblem(row);
    if (problem) throw recordError(table, record, problem, RESTORE);

    const key = `${row.experiment} ${cellKey(row)} ${row.repetition}`;
    const firstLine = firstLines.get(key);
    if (firstLine !== undefined && row.experiment !== LOAD_COMMAND) {
      const cause = `repetition ${row.repetition} of ${describeCell(row)} is also on line ${firstLine}`;
      throw new DataError(file, record.line, cause, 'Remove one of the two rows.');
    }
    firstLines.set(key, record.line);
    return row;
  });
  checkLastCell(table, rows, metrics);
  return rows;
}
