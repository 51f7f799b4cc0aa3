/** What was written against a release keeps working. The fixtures are that release's manifests, flags and verdicts. */
import path from 'node:path';
import { copyFileSync, mkdirSync, readFileSync, readdirSync, writeFileSync } from 'node:fs';
import { expect, test } from 'vitest';
import { type Plan, type Test, judge, runsBefore, summarize } from '#analysis';
import { DATA_DIR, readRuns } from '#store';
import { findStudies, loadStudy, standardPlan } from '../src/study/catalog.ts';
import { readManifest } from '../src/study/read.ts';
import { resolve } from '../src/study/resolve.ts';
import { FIXTURES, cli, makeStudy } from './support.ts';

const RELEASE = path.join(FIXTURES, 'release-1');
const released = (name: string) => JSON.parse(readFileSync(path.join(RELEASE, `${name}.json`), 'utf8'));

/** In a folder of its own, with empty files for those that it names. */
function releasedStudy(name: string) {
  const dir = path.join(makeStudy({}).home, name);
  const file = path.join(dir, 'experiment.yaml');
  mkdirSync(dir);
  copyFileSync(path.join(RELEASE, `${name}.yaml`), file);
  const { variants, services } = readManifest(file).manifest;
  const inits = Object.values(services).flatMap(({ mariadb, redis }) => (mariadb ?? redis)?.init ?? []);
  for (const each of [...Object.values(variants).flatMap(({ source }) => source ?? []), ...inits]) {
    mkdirSync(path.dirname(path.join(dir, each)), { recursive: true });
    writeFileSync(path.join(dir, each), '');
  }
  return loadStudy(file);
}

const studies = readdirSync(RELEASE)
  .filter((file) => file.endsWith('.yaml'))
  .map((file) => releasedStudy(path.basename(file, '.yaml')));

/** The run that the release measured from each of those manifests. */
const RELEASED_RUNS: Record<string, string> = {
  'actix-web': '20261225T141257Z-75fa',
  'grpc-vs-http': '20261227T092853Z-200e',
  'reactor-pipelines': '20261226T082008Z-a00d',
  'spring-concurrency': '20261225T165514Z-416f',
  'webflux-tuning': '20261227T052412Z-92ca',
};
const runs = readRuns([DATA_DIR]);
const releasedPlan = (study: string): Plan =>
  runs.find(({ info }) => info.id === RELEASED_RUNS[study])!.info.plan;

/** What a plan starts, sends and tests, without its wording. Settings are compared as run.json would hold them. */
function meaningOf({ scenarios, claims }: Plan) {
  const tested = ({ kind, metric, terms, min, max }: Test) => ({ kind, metric, terms, min, max });
  return Object.fromEntries([
    ...scenarios.flatMap(({ name, cells }) =>
      cells.map(({ variant, load, settings, ceilingRps }) => [
        `${name} ${variant} ${load}`,
        [JSON.parse(JSON.stringify(settings)), ceilingRps],
      ]),
    ),
    ...claims.map(({ name, tests, controls }) => [
      name,
      [tests.map(tested), controls.map((control) => [control.role, control.tests.map(tested)])],
    ]),
  ]);
}

test.each(studies)(
  '$name starts the same programs, sends the same requests and tests the same things',
  (study) => {
    const { scenarios, plan } = resolve(study, { profile: 'standard' }, 2);
    // The plan of a study outside this repository has its settings masked, so they are taken from the cells.
    const unmasked = plan.scenarios.map((scenario, index) => ({
      ...scenario,
      cells: scenarios[index]!.cells,
    }));
    expect(meaningOf({ ...plan, scenarios: unmasked })).toEqual(meaningOf(releasedPlan(study.name)));
  },
);

test.each(studies)('$name keeps the names of its variants, scenarios and claims', (study) => {
  const [then, now] = [study, findStudies([study.name])[0]!].map(standardPlan);
  for (const kind of ['variants', 'scenarios', 'claims'] as const) {
    const names = (plan: typeof now) => plan![kind].map(({ name }) => name);
    expect(names(now)).toEqual(expect.arrayContaining(names(then)));
  }
});

test('every released run opens with all its figures', () => {
  for (const id of Object.keys(released('verdicts'))) {
    const { dir, rows } = runs.find(({ info }) => info.id === id)!;
    const [header, ...lines] = readFileSync(path.join(dir, 'results.csv'), 'utf8').trim().split('\n');
    const columns = header!.split(',');
    const figures = lines.map((line) =>
      Object.fromEntries(
        line
          .split(',')
          .flatMap((cell, index) =>
            index > columns.indexOf('repetition') && /^-?\d/.test(cell)
              ? [[columns[index], Number(cell)]]
              : [],
          ),
      ),
    );
    expect(rows.map(({ values }) => values)).toEqual(figures);
  }
});

test('the rule reverses no released verdict, and prints no interval that spans over a factor of 100', () => {
  for (const [id, verdicts] of Object.entries<Record<string, string>>(released('verdicts'))) {
    const run = runs.find(({ info }) => info.id === id)!;
    const results = judge(run, runsBefore(run, runs));
    for (const { claim, verdict } of results)
      expect([verdicts[claim], verdict].sort().join(), `${id} ${claim}`).not.toMatch(/^does-not-hold,holds/);
    const tests = results.flatMap((each) => [each, ...each.controls].flatMap(({ tests }) => tests));
    const figures = summarize(run).flatMap(({ metrics }) => Object.values(metrics));
    expect([...tests, ...figures].filter(({ low, high }) => low && high! / low > 100)).toEqual([]);
  }
});

test('a released plan gets ids and typed fields on reading', () => {
  const plan = releasedPlan('spring-concurrency');
  const today = standardPlan(studies.find(({ name }) => name === plan.experiment)!);
  const typed = ({ claims, scenarios }: typeof plan) => [
    claims.map(({ tests }) => tests.map(({ id }) => id)),
    scenarios.find(({ name }) => name === 'far-read')!.cells.map((cell) => [cell.heldMs, cell.roundTripsMs]),
  ];
  expect(typed(plan)).toEqual(typed(today));
  expect(typed(plan)[1]).toContainEqual([170, [170]]);
});

test.each(['20270102T085448Z-986a', '20270102T053529Z-e58b'])(
  'every variant of %s gets a new hash on reading',
  (id) => {
    const { dir, info } = runs.find((run) => run.info.id === id)!;
    const stored = readFileSync(path.join(dir, 'run.json'), 'utf8');
    expect(info.plan.variants.filter(({ hash }) => stored.includes(hash))).toEqual([]);
  },
);

test.each(Object.entries<string[]>(released('flags')))('%s keeps its flags', async (command, flags) => {
  const { status, stdout } = await cli(...command.split(' '), '--help');
  expect(status).toBe(0);
  expect(stdout).toContain(`Usage: loadbearing ${command}`);
  expect(stdout.match(/(?<= )--?[\w-]+/g)).toEqual(expect.arrayContaining(flags));
});
