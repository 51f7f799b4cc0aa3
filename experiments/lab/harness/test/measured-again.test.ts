/** Real runs of a user's own studies, one after another. */
import path from 'node:path';
import { appendFileSync, copyFileSync, cpSync, readFileSync } from 'node:fs';
import { expect, test, vi } from 'vitest';
import { headline } from '#analysis';
import { gatedStudy } from './gated-study.ts';
import { PATIENT, cli, makeStudy } from './support.ts';

test('--variant prints its ratio beside a claim, and a build outside the folder counts as changed', async () => {
  const study = makeStudy({
    variants: {
      before: { about: 'Before.' },
      after: { about: 'After.', from: 'before', start: 'node ../after.mjs' },
    },
    claims: { fast: { statement: 'Fast.', tests: [{ subject: 'after', against: 'before', over: 0.95 }] } },
  });
  const build = path.join(study.home, 'after.mjs');
  copyFileSync(path.join(study.dir, 'server.mjs'), build);
  const measure = () => study.run('--variant', 'after', '--profile', 'smoke');
  expect((await measure()).stdout).toMatch(/Against baselines[^]*after \/ before/);
  appendFileSync(build, '// Changed.\n');
  await measure();

  const [first, second] = study.runs();
  expect(second!.info.builds!.before).toBe(first!.info.builds!.before);
  expect(second!.info.builds!.after).not.toBe(first!.info.builds!.after);
  expect(readFileSync(path.join(second!.dir, 'run.json'), 'utf8')).not.toContain(study.home);
  [first!.info.profile, second!.info.profile] = ['standard', 'quick'];
  expect(headline([first!, second!])!.run).toBe(second);
});

test('--resume does not go on with the run of a copy in another folder', async () => {
  const study = gatedStudy();
  const { child, done } = study.launch();
  await vi.waitUntil(study.isAtGate, PATIENT);
  child.kill('SIGKILL');
  await done;
  study.openGate();

  const copy = path.join(study.home, 'copy/demo');
  cpSync(study.dir, copy, { recursive: true });
  expect(await cli('run', copy, '--out', study.out, '--resume')).toMatchObject({
    status: 2,
    stderr: expect.stringContaining('There is no interrupted run of demo'),
  });
  expect((await study.run('--resume')).status).toBe(0);
});
