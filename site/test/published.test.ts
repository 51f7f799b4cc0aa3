/** The site as it would be deployed, with whatever data/ holds. */
import { existsSync, readdirSync } from 'node:fs';
import path from 'node:path';
import type { Browser } from 'playwright-core';
import { afterAll, beforeAll, expect, test } from 'vitest';
import { headlines, judge, meetsTarget } from '../../experiments/lab/analysis/src/index.ts';
import { currentPlans } from '../../experiments/lab/harness/src/catalog.ts';
import { DATA_DIR } from '../../experiments/lab/harness/src/paths.ts';
import { readCalibrations, readRuns } from '../../experiments/lab/harness/src/store/read.ts';
import { launchBrowser, overflowsSideways, shownVerdicts, visit } from './support/browser.ts';
import { type Site, startSite } from './support/site.ts';

let site: Site;
let browser: Browser;

beforeAll(async () => {
  site = await startSite(DATA_DIR);
  browser = await launchBrowser();
});

afterAll(async () => {
  await browser?.close();
  site?.close();
});

test('every page loads without an error, and fits a phone', { timeout: 600_000 }, async () => {
  const pages = readdirSync(site.dir, { recursive: true, encoding: 'utf8' }).filter((file) =>
    file.endsWith('index.html'),
  );
  expect(pages).toContain('index.html');
  for (const file of pages) {
    await visit(
      browser,
      site.url + file.replace('index.html', ''),
      async (page) => {
        await expect.poll(() => page.getByText('Loading the chart').count(), { timeout: 30_000 }).toBe(0);
        expect(await page.locator('h1').count(), file).toBe(1);
        expect(await overflowsSideways(page), file).toBe(false);
      },
      { viewport: { width: 360, height: 740 } },
    );
  }
});

test('GitHub Pages is told not to run Jekyll', () => {
  expect(existsSync(path.join(site.dir, '.nojekyll'))).toBe(true);
});

test.each(currentPlans().map(({ plan }) => plan))(
  '$experiment shows the verdicts that judge() gives',
  async (plan) => {
    const study = plan.experiment;
    const runs = headlines(readRuns([DATA_DIR]))
      .map(({ run }) => run)
      .filter(({ info }) => info.plan.experiment === study);
    const expected = (runner: string | null): Record<string, string> => {
      const results = runs.filter(({ info }) => info.runner === runner).flatMap(judge);
      const verdictOf = (name: string): string =>
        results.find(({ claim }) => claim === name)?.verdict ?? 'not-measured';
      return Object.fromEntries(plan.claims.map(({ name }) => [name, verdictOf(name)]));
    };

    await visit(browser, site.url, async (page) => {
      const section = page.locator(`[data-study="${study}"]`);
      const shown = Object.fromEntries(await shownVerdicts(section));
      expect(shown).toEqual(expected(await section.getAttribute('data-runner')));
    });

    if (!existsSync(path.join(site.dir, 'docs/studies', study))) return;
    for (const runner of new Set(['local', ...runs.map(({ info }) => info.runner)])) {
      await visit(browser, `${site.url}docs/studies/${study}/?runner=${runner}`, async (page) => {
        await expect.poll(() => page.getByLabel('Runner').inputValue()).toBe(runner);
        const shown = await shownVerdicts(page.locator('main'));
        expect(Object.fromEntries(shown)).toEqual(expected(runner));
        for (const [claim, verdict] of shown) expect(verdict, claim).toBe(expected(runner)[claim]);
      });
    }
  },
);

test('the calibration page shows every missed target', async () => {
  const figures = readCalibrations([DATA_DIR])[0]?.checks.flatMap((check) => check.figures) ?? [];
  const missed = figures.filter((figure) => meetsTarget(figure) === false);
  await visit(browser, `${site.url}docs/method/calibration/`, async (page) => {
    expect(await page.locator('[data-met="false"]').count()).toBe(missed.length);
  });
});
