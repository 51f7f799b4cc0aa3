/** Texts with values in them, as the generator wants them. Each value is escaped for the place where it lands. */
import { type Placeholder, type Syntax, placeholdersIn } from '../study/placeholders.ts';
import type { Pool } from '../study/values.ts';

/** A number is a position in the traffic's `values`. */
export type WireText = string | (string | number)[];
export type WireValue =
  Exclude<Pool, { kind: 'column' }> | { kind: 'column'; table: number; cells: string[] };

const JSON_SCALAR = /^(-?(0|[1-9]\d*)(\.\d+)?([eE][+-]?\d+)?|null)$/;

/** Encodes only what a request line cannot hold. */
export const sendablePath = (path: string): string => path.replace(/[^!-~]|["#<>`]/gu, encodeURIComponent);

function jsonValue(value: string): string {
  // A spreadsheet saves them in capitals.
  if (/^(true|false)$/i.test(value)) return value.toLowerCase();
  return JSON_SCALAR.test(value) ? value : JSON.stringify(value);
}

const ESCAPES = {
  path: encodeURIComponent,
  form: encodeURIComponent,
  // A header has no way to hold a line break.
  header: (value: string) => value.replace(/(?!\t)\p{Cc}/gu, encodeURIComponent),
  jsonString: (value: string) => JSON.stringify(value).slice(1, -1),
  json: jsonValue,
  xml: (value: string) => value.replace(/[<>&"']/g, (char) => `&#${char.charCodeAt(0)};`),
  text: (value: string) => value,
  rawPath: sendablePath,
  // A path must begin with a slash, and so may the cell that stands for all the rest of it.
  rawSubpath: (value: string) => sendablePath(value.replace(/^\//, '')),
};
type Escape = keyof typeof ESCAPES;

function escapeOf({ isRaw, place, start }: Placeholder, text: string): Escape {
  if (!isRaw || place === 'header') return place;
  if (place !== 'path') return 'text';
  return text[start - 1] === '/' && !text.slice(0, start).includes('?') ? 'rawSubpath' : 'rawPath';
}

/** Collects the values that the requests of one traffic use. */
export class Varying {
  readonly values: WireValue[] = [];
  private readonly keys: string[] = [];
  private readonly tables: string[] = [];

  constructor(private readonly declared: Map<string, Pool> = new Map()) {}

  /** `encode` is for the text around the values. */
  text(text: string, syntax: Syntax, encode = (literal: string): string => literal): WireText {
    const pieces: (string | number)[] = [];
    let from = 0;
    for (const placeholder of placeholdersIn(text, syntax)) {
      const pool = this.declared.get(placeholder.name);
      if (!pool) continue;
      const escape = escapeOf(placeholder, text);
      const quote = escape === 'json' && pool.kind === 'uuid' ? '"' : '';
      pieces.push(
        encode(text.slice(from, placeholder.start) + quote),
        this.positionOf(placeholder, pool, escape),
        encode(quote),
      );
      from = placeholder.end;
    }
    if (pieces.length === 0) return encode(text);
    return [...pieces, encode(text.slice(from))].filter((piece) => piece !== '');
  }

  /** For a single request of the lab's own, which takes the first of each value. */
  filled(text: string, syntax: Syntax): string {
    const firstOf = (value: WireValue): string =>
      value.kind === 'column'
        ? value.cells[0]!
        : value.kind === 'random'
          ? `${value.min}`
          : crypto.randomUUID();
    const pieces = [this.text(text, syntax)].flat();
    return pieces.map((piece) => (typeof piece === 'string' ? piece : firstOf(this.values[piece]!))).join('');
  }

  /** A column goes once for each way of escaping it. Numbers and UUIDs need none. */
  private positionOf({ name, isRaw }: Placeholder, pool: Pool, escape: Escape): number {
    const key = pool.kind === 'column' ? `${name} ${escape} ${isRaw}` : name;
    if (this.keys.includes(key)) return this.keys.indexOf(key);
    this.keys.push(key);
    if (pool.kind !== 'column') return this.values.push(pool) - 1;
    if (!this.tables.includes(pool.table)) this.tables.push(pool.table);
    const cells = ((isRaw && pool.asSaved) || pool.cells).map((cell) => ESCAPES[escape](cell));
    return this.values.push({ kind: 'column', table: this.tables.indexOf(pool.table), cells }) - 1;
  }
}
