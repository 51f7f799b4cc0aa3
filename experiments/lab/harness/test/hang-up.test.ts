import path from 'node:path';
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { expect, onTestFinished, test, vi } from 'vitest';
import { readOptional } from '../src/host/procfs.ts';
import { CLI, FIXTURES, PATIENT, makeStudy, start } from './support.ts';

function studyAndCall() {
  const study = makeStudy({});
  const node = [process.execPath, '--import', path.join(FIXTURES, 'quiet-machine.mjs')];
  const begun = () => vi.waitUntil(() => study.pids().length > 0, PATIENT);
  return { study, begun, call: [...node, CLI, 'run', study.file, '--out', study.out] };
}

test('a run under nohup goes on when its group is hung up and its pipes are closed', async () => {
  const { study, call, begun } = studyAndCall();
  const child = spawn('nohup', call, { detached: true, env: { ...process.env, PIDS: study.pidFile } });
  onTestFinished(() => void child.kill('SIGKILL'));
  await begun();
  process.kill(-child.pid!, 'SIGHUP');
  child.stdout.destroy();
  child.stderr.destroy();
  expect(await once(child, 'exit')).toEqual([0, null]);
  expect(study.runs()[0]!.rows[0]!.values.ok).toBeGreaterThan(0);
});

test('a run goes on when its terminal is closed', async () => {
  const { study, call, begun } = studyAndCall();
  const file = path.join(study.home, 'status');
  // The shell stays to note the exit status, and passes the hang-up on as an interactive one would.
  const line = `trap 'trap "" HUP; kill -HUP 0' HUP; ${call.map((word) => `'${word}'`).join(' ')} </dev/tty & wait $!; wait $!; echo $? > '${file}'`;
  const terminal = start('script', ['-qc', line, '/dev/null'], { PIDS: study.pidFile, SHELL: '/bin/sh' });
  await begun();
  terminal.child.kill('SIGKILL');
  expect(await vi.waitUntil(() => readOptional(file), PATIENT)).toBe('0\n');
  expect(study.runs()[0]!.rows[0]!.values.ok).toBeGreaterThan(0);
});
