/** Which prose the build guards, and which run a write-up opens on. */
import path from 'node:path';
import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { compile } from '@mdx-js/mdx';
import gfm from 'remark-gfm';
import { expect, onTestFinished, test } from 'vitest';
import { headlines } from '#analysis';
import { readRuns } from '#store';
import { guardProse } from '../../plugin/guard-prose.ts';
import { runViews, studyView } from '../../plugin/study-view.ts';
import { summaryView } from '../../plugin/summary-view.ts';
import { runnerQuery } from '../../src/data/addresses.ts';
import { STUDY, planOf } from '../support/synthetic.ts';
import { FLIPPED_CLAIM, writeSyntheticHistory } from '../support/synthetic-history.ts';

async function guarded(body: string): Promise<string> {
  const code = await compile(`Before.\n\n<Study>\n\n${body}\n\n</Study>`, {
    jsx: true,
    remarkPlugins: [gfm, guardProse],
  });
  return String(code).replace(/<Prose>[^]*?<\/Prose>/g, '');
}

test.each([
  'SECRET.',
  '- SECRET',
  '> SECRET',
  '| a |\n| - |\n| SECRET |',
  '<Claim>**SECRET**</Claim>',
  '<Claim>\n\nSECRET\n\n<Chart />\n\n</Claim>',
  '<div>SECRET</div>',
  '<Figure metric="SECRET" />',
  '<Checklist items={["SECRET"]} />',
  '<More title="SECRET">\n\nSECRET\n\n</More>',
  '{"SECRET"}',
])('%j is guarded', async (body) => {
  const rest = await guarded(body);
  expect(rest).toContain('Before.');
  expect(rest).not.toContain('SECRET');
});

test('headings, charts and the background are not', async () => {
  const rest = await guarded(
    '## One\n\n<More title="Two">\n\n<Chart id="Three" />\n\n</More>\n\n<Background>\n\nFour\n\n</Background>',
  );
  expect(rest).toMatch(/One[^]*Two[^]*Three[^]*Four/);
});

test('a result in the background fails the build', () =>
  expect(guarded('<Background>\n\nIt took <Figure />.\n\n</Background>')).rejects.toThrow(
    '<Figure> cannot stand in <Background>',
  ));

test('a write-up opens on its own run after a newer one, which it names, and to which other pages link', () => {
  const dir = mkdtempSync(path.join(tmpdir(), 'loadbearing-data-'));
  onTestFinished(() => rmSync(dir, { recursive: true }));
  writeSyntheticHistory(dir);
  const runs = readRuns([dir]).filter(({ info }) => info.runner === '2-vcpu');
  const viewFor = (writtenFor: string) => {
    const input = {
      name: STUDY,
      plan: planOf(STUDY),
      original: [],
      runs,
      headlines: headlines(runs),
      writtenFor,
    };
    const views = runViews(input);
    const study = studyView(input, views);
    return { study, summary: summaryView(study, views, '/', writtenFor) };
  };

  const behind = viewFor('second');
  expect(behind.study.firstRun).toMatchObject({ id: 'second', profiles: [] });
  expect(behind.study.overturned).toContainEqual(
    expect.objectContaining({ name: FLIPPED_CLAIM, verdict: 'holds' }),
  );
  expect(runnerQuery(behind.summary, '2-vcpu')).toBe('?runner=2-vcpu');

  expect(runnerQuery(viewFor('newest').summary, '2-vcpu')).toBe('');
  const gone = viewFor('deleted');
  expect([gone.study.firstRun?.id, gone.summary.explained]).toEqual(['newest', undefined]);
});
