/**
 * `npm test -- [--all] [area...]`: sets up what is missing, then runs lint, types and the quick tier of tests, or with
 * --all every test. With --fix, formats the code instead.
 */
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

const FLAGS = ['--all', '--fix'];

interface StepResult {
  name: string;
  passed: boolean;
  took: string;
  report: string;
}

const since = (began: number): string => formatDuration((performance.now() - began) / 1000);

/** Its output is printed whole when it ends, so that steps do not interleave. */
async function runStep({ name, command }: Step): Promise<StepResult> {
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
  const [passed, took] = [status === 0, since(began)];
  const report = `\n> ${command}\n${output}${name}: ${passed ? 'ok' : 'FAILED'} (${took})\n`;
  console.log(report);
  return { name, passed, took, report };
}

/** Gives the results in the order in which the steps ended. */
async function runAll(steps: Step[]): Promise<StepResult[]> {
  const waiting = new Set(steps);
  const running = new Map<Step, Promise<void>>();
  const results: StepResult[] = [];
  const mayStart = ({ after = [], alone }: Step): boolean => {
    const others = [...running.keys()];
    if ([...waiting, ...others].some(({ name }) => after.includes(name))) return false;
    return alone ? others.length === 0 : others.length < AT_ONCE && !others.some((each) => each.alone);
  };
  while (waiting.size + running.size > 0) {
    for (const step of waiting) {
      if (!mayStart(step)) continue;
      waiting.delete(step);
      const end = (result: StepResult): void => {
        running.delete(step);
        results.push(result);
      };
      running.set(step, runStep(step).then(end));
    }
    await Promise.race(running.values());
  }
  return results;
}

function printSummary(results: StepResult[], took: string): void {
  const failed = results.filter(({ passed }) => !passed);
  for (const { name, report } of failed)
    console.log(`The end of ${name} again:\n${report.split('\n').slice(-REPEATED_LINES).join('\n')}`);
  const width = Math.max(...results.map(({ name }) => name.length));
  for (const step of results)
    console.log(`${step.name.padEnd(width)}  ${step.passed ? 'ok    ' : 'FAILED'}  ${step.took}`);
  console.log(`Took ${took}, with up to ${AT_ONCE} steps at once.`);
  console.log(`steps: ${results.length - failed.length} passed, ${failed.length} failed`);
}

async function main(args: string[]): Promise<number> {
  const known = [...AREAS, ...FLAGS];
  const unknown = args.find((arg) => !known.includes(arg));
  if (unknown) throw new UsageError(`There is no area or option "${unknown}". ${didYouMean(unknown, known)}`);
  const all = args.includes('--all');
  const areas = args.filter((arg) => !FLAGS.includes(arg));
  const empty = areas.find((area) => stepsOf([area], all).length === 0);
  if (empty) throw new UsageError(`The area "${empty}" has no quick tests. Add --all.`);
  const steps = args.includes('--fix') ? FIXES : stepsOf(areas.length > 0 ? areas : AREAS, all);
  process.env.LOADBEARING_TIER = all ? 'all' : 'quick';
  await acquireLock('npm test');
  const began = performance.now();
  const found = await needTools(steps.flatMap(({ tools = [] }) => tools));
  if ('chromium' in found) process.env.CHROMIUM = found.chromium.file;
  const results = await runAll(steps);
  printSummary(results, since(began));
  return results.every(({ passed }) => passed) ? 0 : 1;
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
