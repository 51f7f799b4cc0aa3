/**
 * Locks that are served in the order they were asked for. A lock, and each place in its queue, is a socket in Linux's
 * abstract namespace: it has no file, so no owner or checkout, and the kernel frees it when its process dies.
 */
import net from 'node:net';
import { once } from 'node:events';
import { setTimeout as sleep } from 'node:timers/promises';
import { Failure } from '../errors.ts';
import { readOptional } from './procfs.ts';

/** $LOADBEARING_LOCK is for calls made by a program that holds the machine's lock itself, as `npm test` does. */
const MACHINE = process.env.LOADBEARING_LOCK || 'machine-lock';
const POLL_MS = 200;
const ANSWER_PATIENCE_MS = 2000;
const SILENT = 'another process';

const addressOf = (name: string): string => `\0loadbearing-${name}`;

/** Undefined if the name is taken. */
async function listen(name: string, answer: string): Promise<net.Server | undefined> {
  const server = net.createServer((socket) => socket.on('error', () => undefined).end(answer));
  try {
    await once(server.listen(addressOf(name)), 'listening');
    return server.unref();
  } catch (error) {
    if ((error as NodeJS.ErrnoException).code === 'EADDRINUSE') return undefined;
    throw error;
  }
}

/** What the process that listens on `name` says of itself, if there is one. */
function ask(name: string): Promise<string | undefined> {
  return new Promise((resolve) => {
    const socket = net.connect(addressOf(name)).setTimeout(ANSWER_PATIENCE_MS);
    const answer = (said?: string): void => {
      socket.destroy();
      resolve(said);
    };
    // Any user can listen there, so what it says is kept to plain text.
    socket.on('data', (data) =>
      answer(
        String(data)
          .replace(/[^ -~]/g, '')
          .slice(0, 200),
      ),
    );
    socket.on('timeout', () => answer(SILENT));
    socket.on('error', () => answer());
    socket.on('close', () => answer());
  });
}

/** The names in use, from the kernel's own list. */
function namesInUse(): string[] {
  return [...new Set(readOptional('/proc/net/unix')?.match(/(?<= @loadbearing-)[\w.-]+/g))];
}

/** A waiter that is suspended, as by Ctrl-Z, does not answer. It is passed over until it does. */
async function anyAwake(tickets: string[]): Promise<boolean> {
  return (await Promise.all(tickets.map(ask))).some((said) => said !== undefined && said !== SILENT);
}

/** Waits for the lock `name`, which guards `what`. Holds it until this process ends or the result is called. */
export async function takeLock(
  name: string,
  what: string,
  purpose: string,
  patienceS = Infinity,
): Promise<() => void> {
  // Only Linux has such sockets, and nothing is measured elsewhere.
  if (process.platform !== 'linux') return () => undefined;
  // The monotonic clock is the same for all processes, so tickets sort by age.
  const ticket = `${name}.${String(process.hrtime.bigint()).padStart(20, '0')}.${process.pid}`;
  const place = await listen(ticket, 'waiting');
  const deadline = performance.now() + 1000 * patienceS;
  try {
    for (let told = false; ; await sleep(POLL_MS)) {
      const names = namesInUse();
      const ahead = names.filter((each) => each.startsWith(`${name}.`) && each < ticket);
      if (!names.includes(name) && !(await anyAwake(ahead))) {
        const since = new Date().toISOString();
        const lock = await listen(name, `${purpose} (process ${process.pid}, since ${since})`);
        if (lock) return () => void lock.close();
      }
      const holder: string | undefined = told ? undefined : await ask(name);
      if (holder) {
        const queue = ahead.length ? `, with ${ahead.length} more ahead in the queue` : '';
        console.error(`Waiting for ${what}, which is held by ${holder}${queue}.`);
        told = true;
      }
      if (performance.now() > deadline)
        throw new Failure(`The time limit was reached while waiting for ${what}.`);
    }
  } finally {
    place?.close();
  }
}

/** One measurement or build at a time on a machine. */
export function acquireLock(purpose: string, patienceS?: number): Promise<() => void> {
  return takeLock(MACHINE, 'the machine', purpose, patienceS);
}

/** Who holds the machine, if anyone does. */
export function lockHolder(): Promise<string | undefined> {
  return ask(MACHINE);
}
