/** Studies that have one name. */
import path from 'node:path';
import { cpSync, mkdirSync, renameSync } from 'node:fs';
import { expect, it } from 'vitest';
import type { Plan, Run, StudyKeys } from '#analysis';
import { filesOf, sampleRun } from '#analysis/fixtures';
import { git, sharesKey, studiesOf } from '#store';
import { compare } from '../src/cli/compare.ts';
import { report } from '../src/cli/report.ts';
import { manifestOf } from '../src/study/catalog.ts';
import { keysOf } from '../src/study/identity.ts';
import { readManifest } from '../src/study/read.ts';
import { dataFolder, printed } from './data-folder.ts';

function runOf(day: number, study?: StudyKeys, plan: Partial<Plan> = {}, machine = 'here'): Run {
  const run = sampleRun({ id: `day-${day}`, startedAt: `2026-01-0${day}T00:00:00Z`, runner: 'local', plan });
  run.info.source.study = study;
  run.info.machine.id = machine;
  for (const variant of run.info.plan.variants) variant.hash = `day-${day}`;
  return run;
}

const [A, B] = [{ path: 'a' }, { path: 'b' }];
const OTHER = { title: 'Another', question: 'Another?' };

function sorted(runs: Run[], bundled?: Plan): Record<string, string> {
  const stored = runs.map((run) => ({ ...run, dir: run.info.id }));
  const studies = studiesOf(stored, new Map(bundled ? [['demo', () => bundled]] : []));
  return Object.fromEntries(
    studies.map(({ name, runs }) => [name, runs.map(({ dir }) => dir.at(-1)).join()]),
  );
}

it.each<[string, Run[], Record<string, string>]>([
  ['twins in two folders', [runOf(1, B), runOf(2, A), runOf(3, B)], { demo: '1,3', 'demo~2': '2' }],
  ['a study that was rewritten', [runOf(1, A), runOf(2, A, { ...OTHER, scenarios: [] })], { demo: '1,2' }],
  [
    'a study that was moved, and then checked out again',
    [runOf(1, { ...A, folder: 'x' }), runOf(2, { ...B, folder: 'x' }), runOf(3, { ...B, folder: 'y' })],
    { demo: '1,2,3' },
  ],
  ['a copy on another machine', [runOf(1, A), runOf(2, B, {}, 'there')], { demo: '1,2' }],
  ['another machine’s study', [runOf(1, A), runOf(2, B, OTHER, 'there')], { demo: '1', 'demo~2': '2' }],
  [
    'twins in one repository, on two machines',
    [runOf(1, { repository: 'a' }), runOf(2, { repository: 'b' }, {}, 'there')],
    { demo: '1', 'demo~2': '2' },
  ],
  [
    'runs without keys, through edits',
    [runOf(1, undefined, OTHER), runOf(2, undefined, { title: OTHER.title }), runOf(3, A)],
    { demo: '1,2,3' },
  ],
  [
    'runs without keys, of two studies',
    [runOf(1), runOf(2, undefined, OTHER), runOf(3, B, OTHER), runOf(4, A)],
    { demo: '1,4', 'demo~2': '2,3' },
  ],
])('sorts %s', (_, runs, studies) => expect(sorted(runs)).toEqual(studies));

it('leaves a bundled study its name and its runs, even beside copies of it', () => {
  const runs = [runOf(1), runOf(2, A), runOf(3, { bundled: true }, OTHER), runOf(4, B)];
  expect(sorted(runs, sampleRun().info.plan)).toEqual({ demo: '1,3', 'demo~own': '2', 'demo~2': '4' });
});

it('report gives each its own title and figures, and compare refuses to mix them', () => {
  const data = dataFolder(...[runOf(1, A), runOf(2, B, OTHER), runOf(3, A)].map(filesOf));
  const heads = (study: string) =>
    printed(() => report(study, { data, format: 'text' }, [])).stdout.match(/^\S+ on local: .*|^Run \S+/gm);
  const second = ['demo~2 on local: Another', 'Run day-2'];
  expect(heads('demo')).toEqual(['demo on local: A synthetic study', 'Run day-3', ...second]);
  expect(heads('demo~2')).toEqual(second);
  expect(() => heads('demo~3')).toThrow('Unknown study "demo~3"');
  expect(JSON.parse(printed(() => report(undefined, { data, format: 'json' }, [])).stdout)).toMatchObject([
    { experiment: 'demo', study: 'demo', trackRecord: [{ run: 'day-1' }, { run: 'day-3' }] },
    { experiment: 'demo', study: 'demo~2', trackRecord: [{ run: 'day-2' }] },
  ]);
  expect(printed(() => compare('day-1', 'day-3', { data })).status).toBe(0);
  expect(() => compare('day-1', 'day-2', { data })).toThrow('different studies, demo and demo~2');
});

it('keys follow a manifest through a move and into a clone, and to no other manifest', () => {
  const manifest = 'title: T\nquestion: Q\nvariants: {}\nscenarios: {}\n';
  const home = dataFolder({ 'a/bench/one.yaml': manifest, 'a/bench/two.yaml': manifest });
  const at = (place: string) => path.join(home, place);
  const keys = (file: string) => keysOf(readManifest(at(file)));
  const first = keys('a/bench/one.yaml');
  expect(Object.values(first).join(' ').trim()).toMatch(/^[\da-f]{16}( [\da-f]{16})?$/);
  expect(sharesKey(first, keys('a/bench/two.yaml'))).toBe(false);
  cpSync(at('a'), at('b'), { recursive: true });
  expect(sharesKey(first, keys('b/bench/one.yaml'))).toBe(false);
  mkdirSync(at('moved'));
  renameSync(at('a'), at('moved/a'));
  expect(sharesKey(first, keys('moved/a/bench/one.yaml'))).toBe(first.folder !== undefined);

  const origins = { 'moved/a': 'git@example.org:owner/shop.git', b: 'https://example.org/owner/shop' };
  for (const [clone, origin] of Object.entries(origins)) {
    git(at(clone), 'init');
    git(at(clone), 'remote', 'add', 'origin', origin);
  }
  expect(sharesKey(keys('moved/a/bench/one.yaml'), keys('b/bench/one.yaml'))).toBe(true);
  expect(sharesKey(keys('moved/a/bench/one.yaml'), keys('b/bench/two.yaml'))).toBe(false);
  expect(keysOf(readManifest(manifestOf('actix-web')))).toEqual({ bundled: true });
});
