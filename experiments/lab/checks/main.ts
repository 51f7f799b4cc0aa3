/** `npm test [area...]`: sets up what is missing, then lint, types and every test. With --fix, formats the code instead. */
import path from 'node:path';
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { mkdtempSync, rmSync } from 'node:fs';
import { availableParallelism, tmpdir } from 'node:os';
import { didYouMean } from '#analysis';
import { ROOT } from '#store';
import { Failure, UsageError } from '../harness/src/errors.ts';
import { acquireLock } from '../harness/src/host/lock.ts';
import { formatDuration } from '../harness/src/progress.ts';
import { needTools } from '../harness/src/tools/install.ts';
import { AREAS, FIXES, type Step, stepsOf } from './steps.ts';

/** Much of a step is waiting, for a window or a browser. */
const AT_ONCE = availableParallelism() + 1;
/** Of a failed step. Its own output may by then lie thousands of lines back. */
const REPEATED_LINES = 70;

const since = (began: number): string => formatDuration((performance.now() - began) / 1000);

/** Its output is printed whole when it ends, so that steps do not interleave. Gives that output if it failed. */
async function failureOf({ name, command }: Step): Promise<string | undefined> {
  const began = performance.now();
  console.log(`Started ${name}.`);
  const env = {
    ...process.env,
    LOADBEARING_LOCK: `test-${process.pid}-${name}`,
    LOADBEARING_KEEP_AWAKE: '0',
  };
  const child = spawn(`exec 2>&1; ${command}`, {
    cwd: ROOT,
    env,
    shell: true,
    stdio: ['ignore', 'pipe', 'ignore'],
  });
  let output = '';
  child.stdout.setEncoding('utf8').on('data', (text: string) => (output += text));
  const [status] = (await once(child, 'close')) as [number | null];
  const report = `\n> ${command}\n${output}${name}: ${status === 0 ? 'ok' : 'FAILED'} (${since(began)})\n`;
  console.log(report);
  return status === 0 ? undefined : report;
}

/** Gives the output of those that failed, by name. */
async function runAll(steps: Step[]): Promise<Map<string, string>> {
  const waiting = new Set(steps);
  const running = new Map<Step, Promise<void>>();
  const failed = new Map<string, string>();
  const mayStart = ({ after = [], alone }: Step): boolean => {
    const others = [...running.keys()];
    if ([...waiting, ...others].some(({ name }) => after.includes(name))) return false;
    return alone ? others.length === 0 : others.length < AT_ONCE && !others.some((each) => each.alone);
  };
  while (waiting.size + running.size > 0) {
    for (const step of waiting) {
      if (!mayStart(step)) continue;
      waiting.delete(step);
      const end = (failure?: string): void => {
        running.delete(step);
        if (failure) failed.set(step.name, failure);
      };
      running.set(step, failureOf(step).then(end));
    }
    await Promise.race(running.values());
  }
  return failed;
}

async function main(args: string[]): Promise<number> {
  const unknown = args.find((arg) => ![...AREAS, '--fix'].includes(arg));
  if (unknown) throw new UsageError(`There is no area "${unknown}". ${didYouMean(unknown, AREAS)}`);
  const steps = args.includes('--fix') ? FIXES : stepsOf(args.length > 0 ? args : AREAS);
  await acquireLock('npm test');
  const began = performance.now();
  const found = await needTools(steps.flatMap(({ tools = [] }) => tools));
  if ('chromium' in found) process.env.CHROMIUM = found.chromium.file;
  const failed = await runAll(steps);
  for (const [name, output] of failed)
    console.log(`The end of ${name} again:\n${output.split('\n').slice(-REPEATED_LINES).join('\n')}`);
  if (failed.size) console.log(`Failed: ${[...failed.keys()].join(', ')}.`);
  console.log(`Took ${since(began)}.\nsteps: ${steps.length - failed.size} passed, ${failed.size} failed`);
  return failed.size ? 1 : 0;
}

const scratch = (process.env.SCRATCH = mkdtempSync(path.join(tmpdir(), 'loadbearing-test-')));
try {
  process.exitCode = await main(process.argv.slice(2));
} catch (error) {
  console.error(error instanceof Failure || error instanceof UsageError ? error.message : error);
  process.exitCode = error instanceof UsageError ? 2 : 1;
} finally {
  rmSync(scratch, { recursive: true, force: true });
}
