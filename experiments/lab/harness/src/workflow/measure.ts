/**
 * A measure job that survives an interruption. Its work lies beside the machine's id, not in an artifact: only this
 * machine may go on with it, a lost runner uploads nothing, and "Re-run all jobs" hides the earlier artifacts.
 */
import path from 'node:path';
import { cpSync, existsSync, mkdirSync, rmSync, statSync, writeFileSync } from 'node:fs';
import { ROOT, entriesOf, findRunDirs } from '#store';
import { UsageError } from '../errors.ts';
import { stateDir } from '../host/machine.ts';
import { runNode } from '../host/run-node.ts';

/** GitHub re-runs a job for 30 days. */
const KEPT_MS = 31 * 24 * 3_600_000;
/** Marks a job whose run had no failure, and so needs no second one. */
const SUCCEEDED = 'succeeded';
/** The exit status of a call that `run` refused before measuring. */
const REFUSED = 2;

function forgetOldJobs(jobsDir: string): void {
  for (const dir of entriesOf(jobsDir)) {
    if (Date.now() - statSync(dir).mtimeMs > KEPT_MS) rmSync(dir, { recursive: true, force: true });
  }
}

/** In a process of its own, since a refused `run` may already hold the machine's lock. */
function callRun(args: string[]): Promise<number> {
  return runNode([...process.execArgv, path.join(ROOT, 'bin/loadbearing.mjs'), 'run', ...args]);
}

async function attempt(workDir: string, runArgs: string[]): Promise<number> {
  if (existsSync(path.join(workDir, SUCCEEDED))) {
    console.error('An earlier attempt finished this run. Dispatch again for a new one.');
    return 0;
  }
  const args = [...runArgs, '--out', workDir];
  if (existsSync(workDir)) {
    console.error('An earlier attempt ran on this machine. Going on from what it finished.');
    const status = await callRun([...args, '--resume']);
    if (status !== REFUSED) return status;
    console.error('Starting anew.');
  }
  mkdirSync(workDir, { recursive: true });
  return callRun(args);
}

/** Copies the job's finished runs, and nothing else, to `dataDir`. Gives the exit status of `run`. */
export async function measureJob(job: string, runArgs: string[], dataDir: string): Promise<number> {
  if (!/^\w[\w.-]{0,199}$/.test(job))
    throw new UsageError(`--job ${JSON.stringify(job)} names a folder. Use letters, digits, "." and "-".`);
  const taken = runArgs.find((arg) => /^--(out|resume)(=|$)/.test(arg));
  if (taken) throw new UsageError(`Leave out ${taken}: the job sets --out and --resume itself.`);

  const jobsDir = path.join(stateDir(), 'jobs');
  forgetOldJobs(jobsDir);
  const workDir = path.join(jobsDir, job);
  const status = await attempt(workDir, runArgs);
  if (status === 0) writeFileSync(path.join(workDir, SUCCEEDED), '');
  for (const dir of findRunDirs(workDir))
    cpSync(dir, path.join(dataDir, path.relative(workDir, dir)), { recursive: true });
  return status;
}
