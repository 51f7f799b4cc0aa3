/** The data of the pages of a user's own studies. */
import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import path from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import type { Run } from '#analysis';
import { type RunSpec, beats, buildRun, claimOf, filesOf } from '#analysis/fixtures';
import { readContent } from '../../plugin/content.ts';
import { studyFile } from '../../plugin/modules.ts';
import { pagesOf } from '../../plugin/pages.ts';
import type { StudyData } from '../../src/data/types.ts';
import { writeFiles } from '../support/synthetic.ts';

/** A variant's code is known by its throughput, and "before" serves 100 a second. */
function runOf(day: number, folder: string, rates: Record<string, number>, spec: Partial<RunSpec> = {}): Run {
  const cells = Object.entries({ before: 100, ...rates }).map(([variant, rps]) => ({
    variant,
    baseline: variant === 'before' ? undefined : 'before',
    values: { throughput_rps: [rps, rps, rps] },
  }));
  const startedAt = `2026-01-0${day}T00:00:00Z`;
  const plan = { title: folder, ...spec.plan };
  const run = buildRun({ id: `day-${day}`, runner: 'local', startedAt, cells, ...spec, plan });
  run.info.source.study = { path: folder };
  for (const variant of run.info.plan.variants) variant.hash = String(rates[variant.name]);
  return run;
}

function pagesFor(runs: Run[]) {
  const data = mkdtempSync(path.join(tmpdir(), 'loadbearing-data-'));
  onTestFinished(() => rmSync(data, { recursive: true }));
  for (const run of runs) writeFiles(data, filesOf(run));
  const { files, summary } = pagesOf(readContent({ all: [data], published: [] }, []), () => undefined, true);
  return summary.studies.map(({ name, path, title }) => {
    const run = (files.get(studyFile(name)) as StudyData).firstRun!;
    return {
      path,
      title,
      run,
      ratios: run.baselines.map(({ variant, effects }) => `${variant} ${effects[0]}`),
    };
  });
}

test('two studies of one name each have a page', () => {
  expect(pagesFor([runOf(1, 'a', { after: 200 }), runOf(2, 'b', { after: 300 })])).toMatchObject([
    { path: '/results/demo/', title: 'a', ratios: ['after 2× (2 to 2)'] },
    { path: '/results/demo~2/', title: 'b', ratios: ['after 3× (3 to 3)'] },
  ]);
});

test('a page leads with a changed build, and keeps the ratio and the verdict of the rest', () => {
  const claims = ['after', 'third'].map((name) => claimOf(name, [beats(name, 'before')]));
  const [page] = pagesFor([
    runOf(1, 'a', { after: 200, third: 300 }, { claims }),
    runOf(2, 'a', { after: 50 }, { claims, profile: 'quick', plan: { whole: false } }),
  ]);
  expect(page!.ratios).toEqual(['after 0.5× (0.5 to 0.5)', 'third 3× (3 to 3)']);
  expect(page!.run.claims.map(({ verdict }) => verdict)).toEqual(['not-measured', 'holds']);
});

test('a page marks the figures of a run whose every pair is noisy', () => {
  const run = runOf(1, 'a', { after: 200 }, { claims: [claimOf('wins', [beats('after', 'before')])] });
  run.info.variantsAsked = ['after'];
  for (const row of run.rows) row.status = 'noisy';
  const [page] = pagesFor([run]);
  expect(page!.ratios).toEqual(['after 2× [noisy]']);
  expect(page!.run.claims).toMatchObject([{ verdict: 'inconclusive', tests: [{ effect: '2× [noisy]' }] }]);
});
