/** Runs one build command, and shows how far it has come. */
import { clearLine, createInterface, cursorTo } from 'node:readline';
import { stripVTControlCharacters } from 'node:util';
import { Failure } from '../errors.ts';
import { quotingLog, runToEnd } from '../host/execute.ts';
import type { Command, Host } from '../host/host.ts';
import { formatDuration } from '../progress.ts';

/** A program that has been built. */
export interface Built {
  argv: string[];
  /** Of its tools and libraries. */
  versions: Record<string, string>;
  /** Changes when any library does, however indirectly it is used. */
  librariesHash: string;
}

interface BuildStep extends Command {
  /** What is being built. */
  what: string;
  /** Reads a line of output, and says whether an error should quote it. It may call `show` with the progress. */
  read?(line: string, show: (progress: string) => void): boolean;
}

const QUOTED_LINES = 40;
/** A log gets a line this often. */
const LOG_EVERY_S = 15;

/** Silent for its first second, so that a build with nothing to do says nothing. */
function showProgress(what: string, progress: () => string): () => void {
  const { stderr } = process;
  const began = performance.now();
  const elapsed = (): string => formatDuration((performance.now() - began) / 1000);
  const erase = (): unknown => stderr.isTTY && cursorTo(stderr, 0) && clearLine(stderr, 0);
  let ticks = 0;
  const timer = setInterval(() => {
    const line = `Building ${what}: ${[elapsed(), progress()].filter(Boolean).join(', ')}`;
    erase();
    if (stderr.isTTY) stderr.write(line.slice(0, (stderr.columns || 80) - 1));
    else if (ticks % LOG_EVERY_S === 0) console.error(line);
    ticks++;
  }, 1000);
  return () => {
    clearInterval(timer);
    if (ticks === 0) return;
    erase();
    console.error(`Building ${what} took ${elapsed()}.`);
  };
}

export async function runBuild(host: Host, { what, read, argv, ...command }: BuildStep): Promise<void> {
  // Both streams are read here, since Cargo reports progress on one and Maven on the other.
  const child = host.start(
    { ...command, argv: ['sh', '-c', 'exec "$@" 2>&1', 'sh', ...argv] },
    { talk: true },
  );
  let progress = '';
  const endProgress = showProgress(what, () => progress);
  const readTail = async (): Promise<string[]> => {
    const tail: string[] = [];
    const lines = createInterface({ input: child.stdout! });
    // A daemon that the build leaves behind may keep the pipe open.
    void child.ended.then(() => setTimeout(() => lines.close(), 1000).unref());
    for await (const raw of lines) {
      const line = stripVTControlCharacters(raw).trimEnd();
      if (!line || read?.(line, (text) => (progress = text)) === false) continue;
      if (tail.push(line) > QUOTED_LINES) tail.shift();
    }
    child.stdout!.destroy();
    return tail;
  };
  const name = `The build of "${what}"`;
  const [tail, exit] = await runToEnd(child, name, readTail).finally(endProgress);
  if (exit !== 'status 0') throw new Failure(quotingLog(`${name} failed with ${exit}.`, tail.join('\n')));
}
