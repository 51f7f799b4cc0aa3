import path from 'node:path';
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import {
  copyFileSync,
  existsSync,
  mkdirSync,
  mkdtempSync,
  readFileSync,
  rmSync,
  writeFileSync,
} from 'node:fs';
import { tmpdir } from 'node:os';
import { afterAll } from 'vitest';
import { stringify } from 'yaml';
import { ROOT, readRuns } from '#store';
import { planCpus } from '../src/host/cpu-plan.ts';
import { describeMachine } from '../src/host/machine.ts';
import { readOptional, readStat } from '../src/host/procfs.ts';

export const CLI = path.join(ROOT, 'bin/loadbearing.mjs');
export const FIXTURES = path.join(import.meta.dirname, 'fixtures');

const scratch = mkdtempSync(path.join(tmpdir(), 'harness-test-'));
const children = new Set<ReturnType<typeof spawn>>();
afterAll(() => {
  for (const child of children) child.kill('SIGKILL');
  rmSync(scratch, { recursive: true, force: true });
});

export function start(program: string, args: string[], env = {}, cwd = scratch) {
  const child = spawn(program, args, {
    cwd,
    env: { ...process.env, ...env },
    stdio: ['ignore', 'pipe', 'pipe'],
  });
  children.add(child);
  const output = { stdout: '', stderr: '' };
  child.stdout.on('data', (data) => (output.stdout += data));
  child.stderr.on('data', (data) => (output.stderr += data));
  return { child, output, done: once(child, 'close').then(([status]) => ({ status, ...output })) };
}

let hearsNoise = false;

/** It sees a quiet machine, except within `whileCpusAreHogged`. */
export function startCli(args: string[], env = {}) {
  const quiet = hearsNoise ? [] : ['--import', path.join(FIXTURES, 'quiet-machine.mjs')];
  return start(process.execPath, [...quiet, CLI, ...args], env);
}
export const cli = (...args: string[]) => startCli(args).done;

/** A study of the fixture server in a folder of its own. `manifest` is laid over a minimal one, or is the whole text. */
export function makeStudy(manifest: Record<string, unknown> | string) {
  const home = mkdtempSync(path.join(scratch, 'case-'));
  const [dir, out, pidFile] = ['demo', 'out', 'pids'].map((name) => path.join(home, name)) as [
    string,
    string,
    string,
  ];
  const file = path.join(dir, 'experiment.yaml');
  mkdirSync(dir);
  copyFileSync(path.join(FIXTURES, 'server.mjs'), path.join(dir, 'server.mjs'));
  const base = {
    title: 'Demo',
    question: 'Does it work?',
    defaults: {
      start: 'node server.mjs',
      passEnv: ['PIDS'],
      warmup: { minS: 0 },
      request: { path: '/', expect: { body: 'ok' } },
    },
    variants: { plain: { about: 'Plain.' } },
    scenarios: { steady: { about: 'Steady.', load: { rate: [100] }, windowS: 1, settleS: 0.1 } },
  };
  writeFileSync(file, typeof manifest === 'string' ? manifest : stringify({ ...base, ...manifest }));
  const launch = (...args: string[]) => startCli(['run', file, '--out', out, ...args], { PIDS: pidFile });
  return {
    home,
    dir,
    file,
    out,
    pidFile,
    launch,
    run: (...args: string[]) => launch(...args).done,
    runs: () => readRuns([out]),
    /** Of every fixture server started so far. */
    pids: () => (existsSync(pidFile) ? readFileSync(pidFile, 'utf8').trim().split('\n').map(Number) : []),
    edit: (from: string | RegExp, to: string) =>
      writeFileSync(file, readFileSync(file, 'utf8').replace(from, to)),
  };
}

export const stateOf = (pid: number) => readStat(`/proc/${pid}`)?.state;
export const isGone = (pid: number) => [undefined, 'Z', 'X'].includes(stateOf(pid));

/** With the children of the keepers among them. */
export function childrenOf(pid: number, name?: string): number[] {
  const ids = (readOptional(`/proc/${pid}/task/${pid}/children`) ?? '')
    .split(' ')
    .filter(Boolean)
    .map(Number)
    .flatMap((id) => (readStat(`/proc/${id}`)?.name === 'keeper' ? [id, ...childrenOf(id)] : [id]));
  return ids.filter((id) => name === undefined || readStat(`/proc/${id}`)?.name === name);
}

/** Long enough for the lab to be built first. */
export const PATIENT = { timeout: 110_000, interval: 20 };

export async function whileCpusAreHogged(work: () => Promise<unknown>) {
  const hogs = [1, 2].map(() =>
    start(process.execPath, ['-e', 'for (const end = Date.now() + 1e5; Date.now() < end; );']),
  );
  // On a large machine the hogs must be sent to the CPUs that the run uses.
  const cpus = planCpus('local', describeMachine().cores, null).server.join();
  for (const { child } of hogs) await start('taskset', ['-a', '-c', '-p', cpus, String(child.pid)]).done;
  hearsNoise = true;
  await work().finally(() => {
    hearsNoise = false;
    for (const { child } of hogs) child.kill();
  });
}
