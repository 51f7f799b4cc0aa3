/** The headers of a call of `load`. What a browser's "copy as cURL" gives is accepted wherever it can be honoured. */
import { UsageError } from '../errors.ts';
import type { PROTOCOLS } from '../study/schema.ts';

export interface HeaderOptions {
  header?: string[];
  cookie?: string;
  compressed?: boolean;
  protocol: (typeof PROTOCOLS)[number];
}

type Header = [name: string, value: string];

const TOKEN = /^[\w!#$%&'*+.^`|~-]+$/;
const HOST = /^([\w.~-]+|\[[\da-f:.]+\])(:\d+)?$/i;
const HTTP1_ONLY = ['connection', 'keep-alive', 'proxy-connection', 'upgrade'];

function parse(line: string): Header {
  const refuse = (why: string): UsageError => new UsageError(`--header ${why}`);
  if (/^:\w+:/.test(line))
    throw refuse(`${line.split(':', 2).join(':')} follows from the URL and --method: leave it out.`);
  // "Name;" is how curl writes an empty value.
  const [, name, value = ''] = /^([^:]*):(.*)$/s.exec(line) ?? /^([^:\s]*);$/.exec(line) ?? [];
  if (!name) throw refuse(`${JSON.stringify(line)} is not of the form "Name: value".`);
  if (!TOKEN.test(name))
    throw refuse(`${JSON.stringify(name)} is no header's name: a name has no spaces, accents or brackets.`);
  const trimmed = value.replace(/^[ \t]+|[ \t\r\n]+$/g, '');
  if (/[^\t -~\P{ASCII}]/u.test(trimmed))
    throw refuse(`${name} has a line break or another control character in its value.`);
  return [name, trimmed];
}

/** False for a header that says only what the generator does anyway. */
function isSent([name, value]: Header, protocol: HeaderOptions['protocol'], bodyBytes: number): boolean {
  const refuse = (why: string): UsageError => new UsageError(`--header ${name} ${why}`);
  const key = name.toLowerCase();
  if (key === 'content-length') {
    if (value === String(bodyBytes)) return false;
    throw refuse(
      `says ${value}, but the body has ${bodyBytes} bytes. Leave it out: it follows from the body.`,
    );
  }
  if (key === 'transfer-encoding') throw refuse('cannot be sent: a body always goes whole, with its length.');
  if (key === 'host' && !HOST.test(value)) throw refuse('must be one host, such as example.com:8080.');
  if (protocol === 'http1') return true;
  if (key === 'te' && value !== 'trailers') throw refuse('can only be "trailers" in HTTP/2.');
  if (!HTTP1_ONLY.includes(key)) return true;
  if (key === 'keep-alive' || value.toLowerCase() === 'keep-alive') return false;
  throw refuse(`is not allowed in HTTP/2, which --protocol ${protocol} uses.`);
}

export function headersOf(
  { header = [], cookie, compressed, protocol }: HeaderOptions,
  bodyBytes: number,
): Record<string, string> {
  if (cookie !== undefined && !cookie.includes('='))
    throw new UsageError('--cookie takes "name=value" pairs, and reads no file.');
  const lines = cookie === undefined ? header : [...header, `Cookie: ${cookie}`];
  // A name is sent as it was first typed.
  const headers = new Map<string, Header>();
  for (const [name, value] of lines.map(parse)) {
    const key = name.toLowerCase();
    const earlier = headers.get(key);
    const separator = key === 'cookie' ? '; ' : ', ';
    headers.set(key, earlier ? [earlier[0], earlier[1] + separator + value] : [name, value]);
  }
  if (compressed && !headers.has('accept-encoding'))
    headers.set('accept-encoding', ['Accept-Encoding', 'gzip, deflate, br, zstd']);
  return Object.fromEntries([...headers.values()].filter((each) => isSent(each, protocol, bodyBytes)));
}
