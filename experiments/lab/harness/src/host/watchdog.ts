/** Clears away what the harness started: itself where it can, and through a second process where it is killed. */
import { spawn } from 'node:child_process';
import type { Socket } from 'node:net';
import { constants } from 'node:os';
import { fileURLToPath } from 'node:url';
import { ROOT } from '#store';
import { type Leftover, clearAway } from './leftovers.ts';

const leftovers = new Set<Leftover>();
let watchdog: Socket | undefined;

function startWatchdog(): Socket {
  // On another host, the lab is a bundle.
  const isSource = import.meta.url.endsWith('.ts');
  const main = fileURLToPath(new URL(`watchdog-main.${isSource ? 'ts' : 'mjs'}`, import.meta.url));
  // Detached, so that a signal to the harness's whole process group spares it.
  const child = spawn(process.execPath, [...(isSource ? ['--import', 'tsx'] : []), main], {
    cwd: ROOT,
    detached: true,
    stdio: ['pipe', 'ignore', 'ignore'],
  });
  child.unref();
  process.on('exit', () => clearAway(leftovers));
  for (const signal of ['SIGINT', 'SIGTERM'] as const) {
    process.on(signal, () => process.exit(128 + constants.signals[signal]));
  }
  // Without the watchdog, the exit handler still covers everything but SIGKILL.
  return (child.stdin as Socket).unref().on('error', () => undefined);
}

function tell(verb: 'add' | 'delete', leftover: Leftover): void {
  leftovers[verb](leftover);
  (watchdog ??= startWatchdog()).write(`${JSON.stringify([verb, leftover])}\n`);
}

/** Returns the function that clears it away now. */
export function guard(leftover: Leftover): () => void {
  tell('add', leftover);
  return () => {
    if (!leftovers.has(leftover)) return;
    clearAway([leftover]);
    tell('delete', leftover);
  };
}
