import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { fromCaller } from '#store';
import { guard } from './watchdog.ts';

/** Runs Node in the caller's folder, with this process's output. It and its children end when this process does. */
export async function runNode(args: string[], env = process.env): Promise<number> {
  const child = spawn(process.execPath, args, {
    cwd: fromCaller('.'),
    env,
    detached: true,
    stdio: ['ignore', 'inherit', 'inherit'],
  });
  const [status] = (await once(child, 'exit').finally(guard(child.pid!))) as [number | null];
  return status ?? 1;
}
