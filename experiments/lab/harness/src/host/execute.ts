import { text } from 'node:stream/consumers';
import { stripVTControlCharacters } from 'node:util';
import { Failure, LabFault } from '../errors.ts';
import { maskOutput } from '../secrets.ts';
import { type Command, type Host, KEEPER_LOST, type Process } from './host.ts';

export function quotingLog(message: string, tail: string): string {
  return tail
    ? `${message} The end of its log:\n${maskOutput(tail).replace(/^/gm, '  | ')}`
    : `${message} Its log is empty.`;
}

export function withLog(message: string, child: Process): string {
  return quotingLog(message, stripVTControlCharacters(child.logTail()));
}

/** For a process that still runs. */
export async function withLiveLog(message: string, child: Process): Promise<string> {
  await child.refreshLog();
  return withLog(message, child);
}

/** Waits for `child` to end while `read` takes its output, and stops it at the time limit. */
export async function runToEnd<T>(
  child: Process,
  what: string,
  read: () => Promise<T>,
  timeoutS = 3600,
): Promise<[output: T, exit: string]> {
  child.stdin?.end();
  let timedOut = false;
  const timer = setTimeout(() => {
    timedOut = true;
    void child.stop();
  }, timeoutS * 1000);
  try {
    const result = await Promise.all([read(), child.ended]);
    if (timedOut) throw new Failure(`${what} did not end within ${timeoutS} s.`);
    return result;
  } finally {
    clearTimeout(timer);
    await child.stop();
  }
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
  const child = host.start(command, { cpus: options.cpus, talk: options.capture });
  const read = async (): Promise<string> => (child.stdout ? text(child.stdout) : '');
  const [output, exit] = await runToEnd(child, what, read, options.timeoutS);
  if (exit === 'status 0') return output;
  const Fault = exit.startsWith(KEEPER_LOST) ? LabFault : Failure;
  throw new Fault(withLog(`${what} failed with ${exit}.`, child));
}
