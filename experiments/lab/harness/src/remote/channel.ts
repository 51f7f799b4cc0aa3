/** Calls in both directions, over the standard input and output of an SSH session. */
import { createInterface } from 'node:readline';
import type { Readable, Writable } from 'node:stream';
import { type BirpcReturn, createBirpc } from 'birpc';
import { Failure, LabFault } from '../errors.ts';

/** The harness calls this often. After so many calls' time without one, the other side ends. */
export const HEARTBEAT = { everyMs: 2000, mostMissed: 10 };

const packErrors = (_: string, value: unknown): unknown =>
  value instanceof Error
    ? { $error: value.message, isLabs: !(value instanceof Failure) || value instanceof LabFault }
    : value;

function unpackErrors(_: string, value: unknown): unknown {
  const { $error, isLabs } = (value ?? {}) as { $error?: string; isLabs?: boolean };
  return $error === undefined ? value : new (isLabs ? LabFault : Failure)($error);
}

/** An argument that is undefined arrives as null. */
export function openChannel<Theirs extends object, Ours extends object>(
  input: Readable,
  output: Writable,
  ours: Ours,
): BirpcReturn<Theirs, Ours> {
  return createBirpc<Theirs, Ours>(ours, {
    post: (line: string) => void output.write(`${line}\n`),
    // A login script may have left something running that prints.
    on: (receive) => createInterface({ input }).on('line', (line) => line.startsWith('{"') && receive(line)),
    serialize: (message) => JSON.stringify(message, packErrors),
    deserialize: (line: string) => JSON.parse(line, unpackErrors),
    timeout: -1,
  });
}
