/**
 * Headings, lists and tables, as plain text or Markdown. Each takes plain text and escapes it, so callers write no
 * markup and escape nothing. Only `paragraphs` takes finished blocks.
 */
import stringWidth from 'string-width';
import { oneLine, printable } from '#analysis';

export type Format = 'text' | 'markdown';

export interface Column {
  title: string;
  align: 'left' | 'right';
}

export const left = (title: string): Column => ({ title, align: 'left' });
export const right = (title: string): Column => ({ title, align: 'right' });

/** Text, or pieces of text of which some are stressed. */
type Inline = string | readonly (string | { strong: string })[];

/** What CommonMark or GitHub would read as markup within a line. `mean_ms` and `[pass]` are none, and stay readable. */
const MARKUP = /[\\`*<>&|~#$@]|(?<![a-z\d])_|_(?![a-z\d])|(?<=\])[(:]|:(?=\/\/)|(?<=www)\./gi;
/** What would begin a list, a rule or a task. */
const BLOCK_START = /^[-+]|(?<=^\d+)[.)](?= |$)|^\[(?=[ x]\])/i;

function inline(text: Inline, format: Format): string {
  const pieces = (typeof text === 'string' ? [text] : text).map((piece) => {
    const own = typeof piece === 'string' ? piece : piece.strong;
    const line = format === 'markdown' ? oneLine(own).replace(MARKUP, '\\$&') : oneLine(own);
    const stressed = format === 'markdown' && typeof piece !== 'string' ? `**${line}**` : line;
    return `${own.startsWith(' ') ? ' ' : ''}${stressed}${own.endsWith(' ') ? ' ' : ''}`;
  });
  return pieces.join('').trim();
}

export function paragraph(text: Inline, format: Format): string {
  const line = inline(text, format);
  return format === 'markdown' ? line.replace(BLOCK_START, '\\$&') : line;
}

export function heading(text: string, level: 1 | 2, format: Format): string {
  const line = inline(text, format);
  if (format === 'markdown') return `${'#'.repeat(level + 1)} ${line}`;
  return level === 1 ? `${line}\n${'='.repeat(line.length)}` : line;
}

export function item(text: Inline, depth: number, format: Format): string {
  return `${'  '.repeat(depth)}${format === 'markdown' ? '- ' : '  '}${paragraph(text, format)}`;
}

/** Lines that keep their breaks, such as a log. The fence is longer than any within. */
export function verbatim(text: string, format: Format): string {
  const lines = printable(text);
  if (format === 'text') return lines.replace(/^/gm, '    ');
  const fence = '~'.repeat(Math.max(2, ...(lines.match(/~+/g) ?? []).map(({ length }) => length)) + 1);
  return `${fence}text\n${lines}\n${fence}`;
}

export function table(columns: readonly Column[], rows: readonly string[][], format: Format): string {
  const head = columns.map(({ title }) => inline(title, format));
  const body = rows.map((cells) => cells.map((cell) => inline(cell, format)));
  if (format === 'markdown') {
    const rule = columns.map(({ align }) => (align === 'right' ? '---:' : '---'));
    return [head, rule, ...body].map((cells) => `| ${cells.join(' | ')} |`).join('\n');
  }
  const lines = [head, ...body];
  const widths = columns.map((_, at) => Math.max(...lines.map((cells) => stringWidth(cells[at] ?? ''))));
  const padded = (cell: string, at: number): string => {
    const gap = ' '.repeat(widths[at]! - stringWidth(cell));
    return `  ${columns[at]!.align === 'right' ? gap + cell : cell + gap}`;
  };
  return lines.map((cells) => cells.map(padded).join('').trimEnd()).join('\n');
}

/** Blocks with a blank line between them, leaving out empty ones. */
export function paragraphs(blocks: readonly string[]): string {
  return blocks.filter(Boolean).join('\n\n');
}
