/** What all commands have in common: their options, and how they take a study. */
import path from 'node:path';
import { cpSync } from 'node:fs';
import { expect, test } from 'vitest';
import { idleOptions } from '../src/cli/idle-options.ts';
import { loadStudy } from '../src/study/catalog.ts';
import { resolve } from '../src/study/resolve.ts';
import { CLI, cli, makeStudy, start } from './support.ts';

const { file, dir, home } = makeStudy({});

test.each([
  ['list --format text --format json', "'--format <format>' is given twice"],
  ['run all --profile smoke --profile quick', "'--profile <profile>' is given twice"],
  ['run all --passes --no-passes', "'--no-passes' cannot be used with option '--passes'"],
  ['workflow plan --studies a --studies b', "'--studies <a,b>' is given twice"],
  [`new ${file} other --from plain --env A=1 --env A=2`, '--env A is given twice'],
  ['calibrate --smoke --out somewhere', '--out has no effect here'],
  ['validate realistic-servic', 'Did you mean "realistic-service"?'],
])('%s is a wrong call', async (call, cause) => {
  expect(await cli(...call.split(' '))).toMatchObject({ status: 2, stderr: expect.stringContaining(cause) });
});

test("validate takes a study's name, and report its path", async () => {
  expect(await cli('validate', 'realistic-service')).toMatchObject({
    status: 0,
    stdout: 'Checked 1: no problems.\n',
  });
  const study = makeStudy({ name: 'named-inside' });
  await study.run('--profile', 'smoke');
  const { status, stdout } = await cli('report', study.file, '--data', study.out);
  expect([status, stdout]).toEqual([0, (await cli('report', 'named-inside', '--data', study.out)).stdout]);
});

test('a folder that is named like a bundled study is not passed over', async () => {
  cpSync(dir, path.join(home, 'actix-web'), { recursive: true });
  const validate = (name: string) => start(process.execPath, [CLI, 'validate', name], {}, home).done;
  expect(await validate('actix-web')).toMatchObject({
    status: 2,
    stderr: expect.stringContaining('both a bundled study and a folder here'),
  });
  expect((await validate('./actix-web')).status).toBe(0);
});

test('run says which of its options change nothing', () => {
  const scenario = (variant: string) => ({ about: 'x', load: { rate: [1] }, variants: [variant] });
  const variants = { a: { about: 'x' }, b: { about: 'x' } };
  const study = loadStudy(makeStudy({ variants, scenarios: { x: scenario('a'), y: scenario('b') } }).file);
  const selection = { profile: 'quick' as const, variants: ['a', 'b'], scenarios: ['x'] };
  const jobs = [{ selection, resolved: resolve(study, selection, 2) }];
  const notes = idleOptions(jobs, { variant: ['a', 'b'], scenario: ['x'], timeLimit: 60, passes: true });
  expect(notes.map((note) => note.split(' has no effect')[0])).toEqual([
    '--variant b',
    '--time-limit',
    '--passes',
  ]);
});
