import Papa from 'papaparse';

export type Cell = string | number | undefined;

/**
 * What a spreadsheet would take for the start of a formula: at the start of a cell, or after anything at which
 * one with another delimiter would begin a new cell. The full-width forms count in East Asian locales.
 */
const FORMULA = /(^|[;,|\t\r\n])(?=[\s"]*[=+\-@＝＋－＠])/g;

/** An apostrophe keeps text as text. Numbers stay as they are. */
export function toCsv(rows: Cell[][]): string {
  const safe = rows.map((row) => row.map((cell) => (typeof cell === 'string' ? cell.replace(FORMULA, "$1'") : cell)));
  // The byte order mark makes Excel read it as UTF-8.
  return `\uFEFF${Papa.unparse(safe, { newline: '\n' })}\n`;
}
