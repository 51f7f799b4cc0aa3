/** What must not outlive the harness: process groups, by id, and temporary folders, by path. */
import { rmSync } from 'node:fs';

export type Leftover = number | string;

export function signalGroup(group: number, signal: NodeJS.Signals): void {
  try {
    process.kill(-group, signal);
  } catch (error) {
    if ((error as NodeJS.ErrnoException).code !== 'ESRCH') throw error;
  }
}

export function clearAway(leftovers: Iterable<Leftover>): void {
  const all = [...leftovers];
  // SIGKILL also ends a frozen process, which would hold any other signal until it was thawed.
  for (const each of all) if (typeof each === 'number') signalGroup(each, 'SIGKILL');
  for (const each of all)
    if (typeof each === 'string') rmSync(each, { recursive: true, force: true, maxRetries: 5 });
}
