/** `{{name}}` and `{{{name}}}` in a request, and the kind of place where each stands. */
import type { Request } from './schema.ts';

export const PLACEHOLDER = /\{\{\{([^{}]*)\}\}\}|\{\{([^{}]*)\}\}/g;
/** A name with too few braces. `{ name }` is left alone, since GraphQL is full of it. */
const NEARLY = /\{\{ *([\w-]+) *\}?|\{([\w-]+)\}/g;

export type Syntax = 'path' | 'header' | 'form' | 'json' | 'xml' | 'text';

export interface Placeholder {
  name: string;
  /** In triple braces: it goes as it is. */
  isRaw: boolean;
  /** `json` is outside quotes. */
  place: Syntax | 'jsonString';
  start: number;
  end: number;
}

export const headerOf = ({ headers = {} }: Request, lowerCaseName: string): string | undefined =>
  Object.entries(headers).find(([name]) => name.toLowerCase() === lowerCaseName)?.[1];

/** By its content type, or else by its look. `"id":` counts as JSON too, since an expected reply may be a part. */
export function syntaxOf(body: string | undefined, contentType = ''): Syntax {
  const looksLikeJson = /^\s*[{["]/.test(body?.replace(PLACEHOLDER, '0') ?? '');
  if (/json/i.test(contentType)) return 'json';
  // curl's --data calls everything a form.
  if (/x-www-form-urlencoded/i.test(contentType)) return looksLikeJson ? 'json' : 'form';
  if (/xml/i.test(contentType)) return 'xml';
  return !contentType && looksLikeJson ? 'json' : 'text';
}

const hasOddQuotes = (json: string): boolean => json.replace(/\\./gs, '').split('"').length % 2 === 0;

export function placeholdersIn(text: string, syntax: Syntax = 'text'): Placeholder[] {
  let [end, isInString] = [0, false];
  return [...text.matchAll(PLACEHOLDER)].map(({ 0: whole, 1: raw, 2: escaped, index: start }) => {
    if (syntax === 'json' && hasOddQuotes(text.slice(end, start))) isInString = !isInString;
    end = start + whole.length;
    const place = isInString ? 'jsonString' : syntax;
    return { name: (raw ?? escaped!).trim(), isRaw: raw !== undefined, place, start, end };
  });
}

type Text = [key: keyof Request, text: string, syntax: Syntax];

function textsOf(request: Request): Text[] {
  const { path = '', headers = {}, body = '', expect = {} } = request;
  return [
    ['path', path, 'path'],
    ...Object.values(headers).map((text): Text => ['headers', text, 'header']),
    ['body', body, syntaxOf(body, headerOf(request, 'content-type'))],
    ...[expect.body, expect.contains].map((text = ''): Text => ['expect', text, syntaxOf(text)]),
  ];
}

export const usesIn = (request: Request): Placeholder[] =>
  textsOf(request).flatMap(([, text, syntax]) => placeholdersIn(text, syntax));

export const namesIn = (request: Request): string[] => usesIn(request).map(({ name }) => name);

/** What was probably meant as a placeholder, and would be sent as it was typed. */
export interface Slip {
  key: keyof Request;
  typed: string;
  name: string;
  /** The name is a value's, and the braces are wrong. */
  isDeclared: boolean;
}

export function slipsIn(request: Request, declared: string[]): Slip[] {
  return textsOf(request).flatMap(([key, text]): Slip[] => {
    const undeclared = placeholdersIn(text)
      .filter(({ name }) => !declared.includes(name))
      .map(({ name, start, end }) => ({ key, typed: text.slice(start, end), name, isDeclared: false }));
    const misbraced = [...text.replace(PLACEHOLDER, '?').matchAll(NEARLY)].flatMap(([typed, a, b]) => {
      const name = declared.find((each) => each.toLowerCase() === (a ?? b!).toLowerCase());
      return name === undefined ? [] : [{ key, typed, name, isDeclared: true }];
    });
    return [...undeclared, ...misbraced];
  });
}

/** Where no value is declared, a body may be a template of the server's own. */
export const mayBePlainText = ({ key }: Slip): boolean => key === 'body' || key === 'expect';

/** Follows "uses". */
export const describeBraces = ({ typed, name }: Slip): string =>
  `${typed}, which would be sent as it is. Write {{${name}}}, or rename the value if this is plain text.`;
