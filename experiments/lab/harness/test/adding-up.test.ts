/** Runs of one's own study add up, through the command line. The program's clock is its own, so its figures are exact. */
import path from 'node:path';
import { execFileSync } from 'node:child_process';
import { copyFileSync, cpSync, mkdirSync, writeFileSync } from 'node:fs';
import { expect, test } from 'vitest';
import { outsideInputsOf } from '../src/campaign/outside-inputs.ts';
import { readManifest } from '../src/study/read.ts';
import { resolve } from '../src/study/resolve.ts';
import { FIXTURES, cli, makeStudy } from './support.ts';

function commit(dir: string) {
  const identity = ['-c', 'user.name=Test', '-c', 'user.email=test@example.com'];
  for (const args of [
    ['init', '-q'],
    ['add', '-A'],
    [...identity, 'commit', '-qm', 'x'],
  ])
    execFileSync('git', args, { cwd: dir });
}

test('a second run settles what the first left open, without a damaged run or a namesake', async () => {
  const [study, namesake] = [1, 2].map(() => {
    const each = makeStudy({
      defaults: { start: 'node self-driving.mjs', selfDriving: true, passEnv: ['PIDS'], warmup: { minS: 0 } },
      variants: {
        base: { about: 'x', env: { CAPACITY: '100' } },
        change: { about: 'x', env: { CAPACITY: '112 120 128' } },
      },
      scenarios: { steady: { about: 'x', load: { rate: [1000] }, windowS: 0.05, settleS: 0.01 } },
      claims: { quicker: { statement: 'x', tests: [{ subject: 'change', beats: 'base' }] } },
    });
    copyFileSync(path.join(FIXTURES, 'self-driving.mjs'), path.join(each.dir, 'self-driving.mjs'));
    commit(each.dir);
    return each;
  });
  const brief = ['--fail-on', 'does-not-hold', '--time-limit', '0'];
  expect((await study!.run(...brief)).status).toBe(1);
  const first = study!.runs()[0]!;
  const damaged = path.join(path.dirname(first.dir), 'damaged');
  cpSync(first.dir, damaged, { recursive: true });
  writeFileSync(path.join(damaged, 'results.csv'), '');
  await namesake!.run(...brief);
  const foreign = namesake!.runs()[0]!;
  cpSync(foreign.dir, path.join(path.dirname(first.dir), foreign.info.id), { recursive: true });

  const { status, stdout, stderr } = await study!.run(...brief);
  expect(status, stderr).toBe(0);
  expect(stdout).toMatch(new RegExp(`Rests on runs ${first.info.id} \\(3 pairs\\) and \\S+ \\(3 pairs\\)`));
  expect(stderr).toMatch(/a damaged run adds to no verdict.*damaged\/results\.csv/);
  expect(stderr).toContain(`${foreign.info.id} is a run of another study`);

  const report = JSON.parse((await cli('report', 'demo', '--data', study!.out, '--format', 'json')).stdout);
  expect(report).toMatchObject([
    { study: 'demo', verdict: 'holds', restsOn: [{ run: first.info.id }, {}] },
    { study: 'demo~2', verdict: 'inconclusive', restsOn: [{ run: foreign.info.id }] },
  ]);
});

test('a checkout beside the study counts as a whole, and a script in no repository never adds up', () => {
  const study = makeStudy({ variants: { base: { about: 'x', start: 'node ../base/server.mjs' } } });
  const base = path.join(study.home, 'base');
  mkdirSync(base);
  for (const name of ['server.mjs', 'imported.mjs']) writeFileSync(path.join(base, name), '');
  const hash = () => outsideInputsOf(resolve(readManifest(study.file), { profile: 'standard' }, 2))!.base;
  expect(hash()).not.toBe(hash());

  commit(base);
  const committed = hash();
  expect(hash()).toBe(committed);
  writeFileSync(path.join(base, 'imported.mjs'), 'edited');
  expect(hash()).not.toBe(committed);
});

test.each([
  [{ start: 'node server.mjs', env: { TMPDIR: '/tmp' } }, true],
  [{ build: 'make', start: 'node ignored/server.mjs' }, true],
  [{ start: 'node ignored/server.mjs' }, false],
  [{ build: 'cd ignored && make', start: 'ignored/server' }, false],
  [{ start: 'docker run -v server.mjs:/x app:latest' }, false],
  [{ start: 'my-server' }, false],
])('runs of %j can add up: %s', (program, isKnown) => {
  const study = makeStudy({ variants: { only: { about: 'x', ...program } } });
  mkdirSync(path.join(study.dir, 'ignored'));
  writeFileSync(path.join(study.dir, 'ignored/server.mjs'), '');
  writeFileSync(path.join(study.dir, '.gitignore'), 'ignored');
  commit(study.dir);
  const hash = () => outsideInputsOf(resolve(readManifest(study.file), { profile: 'standard' }, 2))!.only;
  expect(hash() === hash()).toBe(isKnown);
});
