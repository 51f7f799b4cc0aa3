/** The headers of a call of `load`. What a browser's "copy as cURL" gives is accepted wherever it can be honoured. */
import { UsageError } from '../errors.ts';
import { placeholdersIn } from '../study/placeholders.ts';
import { headerProblem } from '../study/request-rules.ts';
import type { PROTOCOLS } from '../study/schema.ts';

export interface HeaderOptions {
  header?: string[];
  cookie?: string[];
  user?: string;
  compressed?: boolean;
  protocol: (typeof PROTOCOLS)[number];
}

type Header = [name: string, value: string];

const refuse = (why: string): UsageError => new UsageError(`--header ${why}`);

function parse(line: string): Header {
  if (/^:\w+:/.test(line))
    throw refuse(`${line.split(':', 2).join(':')} follows from the URL and --method: leave it out.`);
  // "Name;" is how curl writes an empty value.
  const [, name, value = ''] = /^([^:]*):(.*)$/s.exec(line) ?? /^([^:\s]*);$/.exec(line) ?? [];
  if (!name) throw refuse(`${JSON.stringify(line)} is not of the form "Name: value".`);
  return [name, value.replace(/^[ \t]+|[ \t\r\n]+$/g, '')];
}

function cookieHeader(pairs: string): Header {
  if (!pairs.includes('=')) throw new UsageError('--cookie takes "name=value" pairs, and reads no file.');
  return parse(`Cookie: ${pairs}`);
}

function basicAuthorization(user: string, isTaken: boolean): Header {
  if (!user.includes(':'))
    throw new UsageError('--user takes name:password. For a closed loop, give --users.');
  if (isTaken) throw new UsageError('--user sets the header Authorization, which --header gives too.');
  if (placeholdersIn(user).length > 0)
    throw new UsageError("--user takes no values. Give -H 'Authorization: Basic {{name}}', in base64.");
  return ['Authorization', `Basic ${Buffer.from(user).toString('base64')}`];
}

/** False for a header that says only what the generator does anyway. */
function isSent([name, value]: Header, protocol: HeaderOptions['protocol'], bodyBytes: number): boolean {
  const key = name.toLowerCase();
  if (key === 'content-length') {
    if (value === String(bodyBytes)) return false;
    throw refuse(
      `${name} says ${value}, but the body has ${bodyBytes} bytes. Leave it out: it follows from the body.`,
    );
  }
  const problem = headerProblem(name, value);
  if (problem) throw refuse(problem);
  // As in curl, an empty one is the way to send none.
  if (key === 'content-type') return value !== '';
  const keepsAlive = key === 'keep-alive' || (key.endsWith('connection') && /^keep-alive$/i.test(value));
  return protocol === 'http1' || !keepsAlive;
}

export function headersOf(
  { header = [], cookie = [], user, compressed, protocol }: HeaderOptions,
  body: { bytes: number; type?: string },
): Record<string, string> {
  // A name is sent as it was first typed.
  const headers = new Map<string, Header>();
  for (const [name, value] of [...header.map(parse), ...cookie.map(cookieHeader)]) {
    const key = name.toLowerCase();
    const earlier = headers.get(key);
    if (earlier && /^(authorization|content-type)$/.test(key)) throw refuse(`${name} is given twice.`);
    const separator = key === 'cookie' ? '; ' : ', ';
    headers.set(key, earlier ? [earlier[0], earlier[1] + separator + value] : [name, value]);
  }
  if (user !== undefined)
    headers.set('authorization', basicAuthorization(user, headers.has('authorization')));
  if (compressed && !headers.has('accept-encoding'))
    headers.set('accept-encoding', ['Accept-Encoding', 'gzip, deflate, br, zstd']);
  if (body.type && protocol !== 'grpc' && !headers.has('content-type'))
    headers.set('content-type', ['Content-Type', body.type]);
  return Object.fromEntries([...headers.values()].filter((each) => isSent(each, protocol, body.bytes)));
}
