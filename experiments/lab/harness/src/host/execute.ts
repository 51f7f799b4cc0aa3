import { text } from 'node:stream/consumers';
import { stripVTControlCharacters } from 'node:util';
import { Failure, LabFault } from '../errors.ts';
import { type Command, type Host, KEEPER_LOST, type Process } from './host.ts';

export function withLog(message: string, child: Process): string {
  const tail = stripVTControlCharacters(child.logTail());
  return tail
    ? `${message} The end of its log:\n${tail.replace(/^/gm, '  | ')}`
    : `${message} Its log is empty.`;
}

/** For a process that still runs. */
export async function withLiveLog(message: string, child: Process): Promise<string> {
  await child.refreshLog();
  return withLog(message, child);
}

interface Options {
  cpus?: number[];
  /** Return standard output, instead of logging it. */
  capture?: boolean;
  timeoutS?: number;
}

/** Runs a command to its end. `what` names it in the error. */
export async function execute(
  host: Host,
  what: string,
  command: Command,
  options: Options = {},
): Promise<string> {
  const { cpus, capture, timeoutS = 3600 } = options;
  const child = host.start(command, { cpus, talk: capture });
  child.stdin?.end();
  let timedOut = false;
  const timer = setTimeout(() => {
    timedOut = true;
    void child.stop();
  }, timeoutS * 1000);
  try {
    const [output, exit] = await Promise.all([child.stdout ? text(child.stdout) : '', child.ended]);
    if (timedOut) throw new Failure(`${what} did not end within ${timeoutS} s.`);
    const Fault = exit.startsWith(KEEPER_LOST) ? LabFault : Failure;
    if (exit !== 'status 0') throw new Fault(withLog(`${what} failed with ${exit}.`, child));
    return output;
  } finally {
    clearTimeout(timer);
    await child.stop();
  }
}
