/** Texts with values in them, as the generator wants them. Each value is escaped for the place where it lands. */
import { PLACEHOLDER } from '../study/placeholders.ts';
import type { Pool, Values } from '../study/values.ts';

/** A number is a position in the traffic's `values`. */
export type WireText = string | (string | number)[];
export type WireValue =
  Exclude<Pool, { kind: 'column' }> | { kind: 'column'; table: number; cells: string[] };
export type Syntax = 'url' | 'header' | 'json' | 'xml' | 'text';

const JSON_SCALAR = /^(-?(0|[1-9]\d*)(\.\d+)?([eE][+-]?\d+)?|true|false|null)$/;

const ESCAPES = {
  url: encodeURIComponent,
  // A header has no way to hold a line break.
  header: (value: string) => value.replace(/(?!\t)\p{Cc}/gu, encodeURIComponent),
  jsonString: (value: string) => JSON.stringify(value).slice(1, -1),
  json: (value: string) => (JSON_SCALAR.test(value) ? value : JSON.stringify(value)),
  xml: (value: string) => value.replace(/[<>&"']/g, (char) => `&#${char.charCodeAt(0)};`),
  text: (value: string) => value,
};

/** By its content type, or else by its look. `"id":` counts as JSON too, since an expected reply may be a part. */
export function syntaxOf(body: string | undefined, contentType = ''): Syntax {
  if (/json/i.test(contentType)) return 'json';
  if (/x-www-form-urlencoded/i.test(contentType)) return 'url';
  if (/xml/i.test(contentType)) return 'xml';
  return !contentType && /^\s*[{["]/.test(body?.replace(PLACEHOLDER, '0') ?? '') ? 'json' : 'text';
}

const endsInString = (json: string): boolean => json.replace(/\\./gs, '').split('"').length % 2 === 0;

/** Collects the values that the requests of one traffic use. */
export class Varying {
  readonly values: WireValue[] = [];
  private readonly keys: string[] = [];
  private readonly tables: string[] = [];

  constructor(private readonly declared: Values = new Map()) {}

  /** `encode` is for the text around the values. */
  text(text: string, syntax: Syntax, encode = (literal: string): string => literal): WireText {
    const pieces: (string | number)[] = [];
    let from = 0;
    for (const { 0: whole, 1: name, index } of text.matchAll(PLACEHOLDER)) {
      const pool = this.declared.get(name!);
      if (!pool) continue;
      const escape = syntax === 'json' && endsInString(text.slice(0, index)) ? 'jsonString' : syntax;
      const quote = escape === 'json' && pool.kind === 'uuid' ? '"' : '';
      pieces.push(
        encode(text.slice(from, index) + quote),
        this.positionOf(name!, pool, escape),
        encode(quote),
      );
      from = index + whole.length;
    }
    if (pieces.length === 0) return encode(text);
    return [...pieces, encode(text.slice(from))].filter((piece) => piece !== '');
  }

  /** A column goes once for each way of escaping it. Numbers and UUIDs need none. */
  private positionOf(name: string, pool: Pool, escape: keyof typeof ESCAPES): number {
    const key = pool.kind === 'column' ? `${name} ${escape}` : name;
    if (this.keys.includes(key)) return this.keys.indexOf(key);
    this.keys.push(key);
    if (pool.kind !== 'column') return this.values.push(pool) - 1;
    if (!this.tables.includes(pool.table)) this.tables.push(pool.table);
    const cells = pool.cells.map((cell) => ESCAPES[escape](cell));
    return this.values.push({ kind: 'column', table: this.tables.indexOf(pool.table), cells }) - 1;
  }
}
