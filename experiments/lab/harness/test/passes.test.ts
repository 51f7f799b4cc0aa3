import path from 'node:path';
import { readFileSync, writeFileSync } from 'node:fs';
import { expect, test } from 'vitest';
import { cli, isGone, makeStudy } from './support.ts';

const variants = { plain: { about: 'x' }, other: { about: 'x' } };
const studyThatFinds = (FINDINGS: string, pass = {}) =>
  makeStudy({
    variants,
    passes: { look: { about: 'Looks.', env: { FINDINGS }, variants: ['plain'], ...pass } },
  });

test('a pass runs its variants in a process of their own, and shows what they found', async () => {
  const study = studyThatFinds('[{"what":"a read of /home/someone/notes.txt","count":SERVED}]');
  const { status, stdout, stderr } = await study.run('--profile', 'smoke', '--passes');

  expect(status, stderr).toBe(0);
  const { passes, dir } = study.runs()[0]!;
  const findings = [{ what: 'Finding 1', count: 300, stack: [] }];
  expect(passes).toEqual([{ pass: 'look', variant: 'plain', requests: 300, findings }]);
  expect(stdout).toMatch(/Pass look: Looks\.[^]*plain +300 +300 +Finding 1/);
  expect(stderr).toContain(
    'Finding 1 of "plain" in pass "look", 300 times: a read of /home/someone/notes.txt',
  );
  expect(study.pids().map(isGone)).toEqual([true, true, true]);

  const file = path.join(dir, 'passes.json');
  writeFileSync(file, readFileSync(file, 'utf8').slice(0, 40));
  expect((await cli('validate', dir)).stderr).toMatch(/passes\.json.*cut off/);
});

test('smoke leaves passes out unless asked', async () => {
  const study = studyThatFinds('[]');
  await study.run('--profile', 'smoke');
  expect(study.runs()[0]!.passes).toBeUndefined();
});

test.each([
  ['no JSON', 'oops', {}, 'The server gave no JSON at /findings'],
  ['no list of findings', '[{"what":"x"}]', {}, '/findings must give a list of findings. At 0.count'],
  ['a wrong reply', '[]', { request: { expect: { body: 'other' } } }, 'did not answer rightly'],
])('a pass that gets %s fails the run, which keeps its rows', async (_, findings, pass, cause) => {
  const study = studyThatFinds(findings, pass);
  const { status, stderr } = await study.run('--profile', 'smoke', '--passes');
  expect(status).toBe(1);
  expect(stderr).toContain(cause);
  expect(stderr).toContain('Failed: plain (demo, pass look).');
  expect(study.runs()[0]!.rows).toHaveLength(2);
});
