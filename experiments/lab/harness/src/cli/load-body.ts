/** The body of a call of `load`. */
import { isUtf8 } from 'node:buffer';
import { readFileSync, statSync } from 'node:fs';
import { fromCaller } from '#store';
import { UsageError } from '../errors.ts';
import { LIMITS } from '../limits.ts';
import type { Request } from '../study/schema.ts';

/** One use of one of curl's options for a body. */
export interface DataPart {
  flag: '--data' | '--data-raw' | '--data-binary';
  text: string;
}

export interface BodyOptions {
  body?: string;
  bodyFile?: string;
  data?: DataPart[];
}

export interface Body extends Pick<Request, 'body' | 'bodyHex'> {
  bytes: number;
  /** The content type, unless a header gives one. */
  type?: string;
}

function readBody(file: string, called: string): Buffer {
  const stats = statSync(fromCaller(file), { throwIfNoEntry: false });
  if (!stats?.isFile()) throw new UsageError(`${called}: no such file.`);
  if (stats.size > LIMITS.bodyBytes)
    throw new UsageError(`${called} is past the limit of ${LIMITS.bodyBytes / 2 ** 20} MB.`);
  return readFileSync(fromCaller(file));
}

function bytesOf({ flag, text }: DataPart): Buffer {
  if (flag === '--data' && /^\d+(ms|s|m|h)$/.test(text))
    throw new UsageError(`-d is a body, as in curl. Give --duration ${text}, or else --data-raw ${text}.`);
  if (flag === '--data-raw' || !text.startsWith('@')) return Buffer.from(text);
  const bytes = readBody(text.slice(1), `${flag} ${text}`);
  return flag === '--data' ? Buffer.from(bytes.toString('latin1').replace(/[\r\n]/g, ''), 'latin1') : bytes;
}

/** Only text can hold values. */
function bodyFrom(bytes: Buffer, isText = isUtf8(bytes)): Body {
  const content = isText ? { body: bytes.toString() } : { bodyHex: bytes.toString('hex') };
  return { ...content, bytes: bytes.length };
}

export function bodyOf({ body, bodyFile, data }: BodyOptions): Body {
  if (data) {
    const parts = data.flatMap((part, index) => [Buffer.from(index > 0 ? '&' : ''), bytesOf(part)]);
    const bytes = Buffer.concat(parts);
    const isBinary = data.some(({ flag, text }) => flag === '--data-binary' && text.startsWith('@'));
    return { ...bodyFrom(bytes, !isBinary && isUtf8(bytes)), type: 'application/x-www-form-urlencoded' };
  }
  if (bodyFile !== undefined) return bodyFrom(readBody(bodyFile, `--body-file ${bodyFile}`));
  return { bytes: Buffer.byteLength(body ?? ''), body };
}
