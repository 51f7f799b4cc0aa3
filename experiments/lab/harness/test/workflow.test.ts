import path from 'node:path';
import { symlinkSync } from 'node:fs';
import { describe, expect, test } from 'vitest';
import { type RunSpec, filesOf, sampleRun } from '../../analysis/test/fixtures.ts';
import { renderSummary } from '../src/cli/render/job-summary.ts';
import { studyNames } from '../src/study/catalog.ts';
import { type Dispatch, matrixOf } from '../src/workflow/matrix.ts';
import { dataFolder } from './data-folder.ts';
import { git, makeRemote, onPush, raceNextPush } from './remote.ts';
import { CLI, start, startCli } from './support.ts';

const inCheckout = (checkout: string, ...args: string[]) =>
  start(process.execPath, [CLI, 'workflow', ...args], {}, checkout).done;

describe('plan', () => {
  const dispatch = (given: Partial<Dispatch>) =>
    matrixOf({ studies: '', variants: '', profile: '', runner: '', attached: '2-vcpu', ...given });

  test('a schedule measures every study on each attached class, and both means both', () => {
    const jobs = dispatch({ attached: '4-core, 2-vcpu' });
    expect(jobs.map(({ labels, study, profile }) => [...labels, study, profile])).toEqual(
      ['4-core', '2-vcpu'].flatMap((runner) =>
        studyNames().map((study) => ['self-hosted', runner, study, 'standard']),
      ),
    );
    expect(dispatch({ attached: '4-core,2-vcpu', runner: 'both' })).toEqual(jobs);
  });

  test('a variant goes to the studies that have it, and hosted needs no attached runner', () => {
    expect(
      dispatch({ claims: 'atomic-is-free, flatmap-helps' }).map(({ study, claims }) => [study, claims]),
    ).toEqual([
      ['actix-web', 'atomic-is-free'],
      ['webflux-tuning', 'flatmap-helps'],
    ]);
    expect(dispatch({ variants: 'sleep-timer', runner: 'hosted', attached: '', profile: 'quick' })).toEqual([
      {
        runner: 'hosted',
        labels: ['ubuntu-24.04'],
        study: 'actix-web',
        variants: 'sleep-timer',
        profile: 'quick',
      },
    ]);
  });

  test.each([
    [['--runner', 'hosted'], '4h'],
    [['--runner', 'hosted', '--time-limit', '90m'], '5400s'],
    [['--runner', '2-vcpu'], undefined],
    [['--runner', '2-vcpu', '--time-limit', '10h'], '36000s'],
  ])('%j gives a job the time limit %s', async (given, timeLimit) => {
    const args = ['workflow', 'plan', '--studies', 'actix-web', '--attached', '2-vcpu', ...given];
    const { stdout } = await startCli(args).done;
    expect(JSON.parse(/^jobs=(.*)/.exec(stdout)![1]!)[0].timeLimit).toBe(timeLimit);
  });

  test.each([
    [{ runner: 'both' }, 'No 4-core runner is attached'],
    [{ attached: '' }, 'No self-hosted runner is attached'],
    [{ attached: '2vcpu' }, 'RUNNER_CLASSES called "2vcpu"'],
    [{ studies: './experiment.yaml' }, 'no study "./experiment.yaml"'],
    [{ claims: 'atomic-is-fre' }, 'Did you mean "atomic-is-free"?'],
    [{ claims: 'all', profile: 'quick' }, 'need the standard profile'],
    [{ studies: 'actix-web', variants: 'meltdown' }, 'no variant "meltdown"'],
    [{ profile: 'long' }, 'no profile "long"'],
    [{ runner: 'hosted', timeLimit: 6 * 3600 }, 'Give a time limit of 5h or less'],
  ])('refuses %j', (given, message) => expect(() => dispatch(given)).toThrow(message));

  test.each([
    ['refs/heads/main', 'main'],
    ['refs/heads/topic', ''],
    ['refs/tags/main', ''],
  ])('a run of %s is committed to "%s"', async (GITHUB_REF, branch) => {
    const args = ['workflow', 'plan', '--attached', '2-vcpu', '--default-branch', 'main'];
    const { stdout } = await startCli(args, { GITHUB_REF, GITHUB_EVENT_NAME: 'workflow_dispatch' }).done;
    expect(stdout.split('\n')).toContain(`branch=${branch}`);
  });
});

describe('commit', () => {
  const runOf = (commit: string, spec: Partial<RunSpec> = {}, dirty = false) =>
    filesOf(sampleRun({ source: { repository: null, commit, dirty, workflow: true }, ...spec }));
  const inData = (files: object) => Object.keys(files).map((file) => `data/${file}`);
  const commit = (checkout: string, dir: string) =>
    inCheckout(checkout, 'commit', dir, '--runner', '2-vcpu', '--branch', 'main');

  test('lands on top of a competing push, and a second go adds nothing', async () => {
    const { origin, checkout, head, files } = makeRemote();
    const rival = raceNextPush(origin, checkout);
    const dir = dataFolder(runOf(head));
    const first = await commit(checkout, dir);
    expect(first.stderr).toContain('main moved meanwhile');
    expect(first).toMatchObject({ status: 0, stdout: `commit=${git(origin, 'rev-parse', 'main')}\n` });
    expect(git(origin, 'rev-parse', 'main^')).toBe(rival);
    expect(files('main')).toEqual(['.dotfile', 'rival', ...inData(runOf(head))].sort());
    expect(await commit(checkout, dir)).toMatchObject({ status: 0, stdout: first.stdout });
  });

  test('refuses each unfit run by name, and keeps the others', async () => {
    const { checkout, head, files } = makeRemote();
    const dir = dataFolder(
      runOf(head),
      runOf(head, { id: 'class', runner: 'hosted' }),
      runOf('c0ffee1', { id: 'code' }),
      runOf(head, { id: 'dirty' }, true),
      runOf(head, { id: 'link' }),
      runOf(head, { id: 'cut' }),
      { 'runs/demo/2-vcpu/cut/results.csv': '' },
    );
    symlinkSync('run.json', path.join(dir, 'runs/demo/2-vcpu/link/more.json'));
    const { status, stderr } = await commit(checkout, dir);
    expect(status).toBe(1);
    expect(stderr.match(/(?<=^Refused \S+\/)\w+(?=: )/gm)?.sort()).toEqual(
      'class code cut dirty link'.split(' '),
    );
    expect(files('main')).toEqual(['.dotfile', ...inData(runOf(head))].sort());
  });

  test('takes neither a journal nor a half-written run for a run', async () => {
    const { checkout, head, files } = makeRemote();
    const unfinished = { '.interrupted/demo.1.json': '{}', 'runs/demo/2-vcpu/.1.draft/run.json': '{}' };
    expect(await commit(checkout, dataFolder(unfinished))).toMatchObject({
      status: 1,
      stderr: expect.stringContaining('holds no run'),
    });
    expect(await commit(checkout, dataFolder(unfinished, runOf(head)))).toMatchObject({ status: 0 });
    expect(files('main')).toEqual(['.dotfile', ...inData(runOf(head))].sort());
  });

  test('says what to do about a protected branch', async () => {
    const { origin, checkout, head } = makeRemote();
    onPush(origin, 'echo protected branch; exit 1');
    const { status, stderr } = await commit(checkout, dataFolder(runOf(head)));
    expect(status).toBe(1);
    expect(stderr).toMatch(/protected branch[^]*Let GitHub Actions push to main/);
  });
});

test('a summary has the verdicts, or says that there is no run', () => {
  expect(renderSummary(dataFolder(filesOf(sampleRun())))).toMatch(/fast-wins[^]*What changed/);
  expect(renderSummary(path.join(dataFolder(), 'absent'))).toContain('No run was finished');
});

test('a summary says which verdict a re-test settles, and on which runs it rests', () => {
  const runOn = (day: number, plan = {}) =>
    sampleRun({
      id: `day-${day}`,
      startedAt: `2026-01-0${day}T00:00:00Z`,
      plan,
      cells: [
        { variant: 'slow', values: { throughput_rps: [100, 100, 100] } },
        { variant: 'fast', values: { throughput_rps: [112, 120, 128] } },
      ],
    });
  const files = { ...filesOf(runOn(1)), ...filesOf(runOn(2, { whole: false, onlyClaims: true })) };
  const summary = renderSummary(dataFolder(files));
  expect(summary).toContain('Rests on runs day-1 (3 pairs) and day-2 (3 pairs)');
  expect(summary).toMatch(/fast-wins +\| 2-vcpu +\| Inconclusive, from 1 run +\| Holds, from 2 runs/);
});
