/** The site as it would be deployed, with whatever data/ holds. */
import path from 'node:path';
import { existsSync, readFileSync, readdirSync } from 'node:fs';
import type { Browser, Page } from 'playwright-core';
import { afterAll, beforeAll, describe, expect, test } from 'vitest';
import { type Check, currentCalibration, headlines, type Run, currentVerdicts, verdictsOf } from '#analysis';
import { DATA_DIR, ROOT, readCalibrations, readRuns } from '#store';
import { forTier } from '../../experiments/lab/checks/tier.ts';
import { listedStudies } from '../plugin/listed-studies.ts';
import { SCRIPT_BUDGET_BYTES, studyPages, weigh } from './support/audit.ts';
import { shownVerdicts, visit } from './support/browser.ts';
import { launchBrowser } from './support/launch.ts';
import { sharedSite } from './support/shared-build.ts';
import { missedCalibration } from './support/synthetic.ts';

const site = sharedSite();
let browser: Browser;

/** Libraries behind #analysis that only a dropped file needs, each with a text that its script holds. */
const READERS = { zod: 'ZodError', papaparse: 'UndetectableDelimiter' };

beforeAll(async () => {
  browser = await launchBrowser();
});

afterAll(async () => {
  await browser?.close();
});

test('no study needs more script than its budget before a chart loads', async () => {
  expect(studyPages(site)).not.toEqual([]);
  const holds = (files: string[], text: string) => files.some((file) => readFileSync(file).includes(text));
  const folder = path.join(site.dir, 'assets/js');
  const built = readdirSync(folder).map((file) => path.join(folder, file));
  for (const address of ['', ...forTier(studyPages(site))]) {
    const { scriptBytes, scripts } = await weigh(browser, site, address);
    expect.soft(scriptBytes, address).toBeLessThan(SCRIPT_BUDGET_BYTES);
    for (const [library, text] of Object.entries(READERS))
      expect
        .soft([holds(built, text), holds(scripts, text)], `${library} at /${address}`)
        .toEqual([true, false]);
  }
});

test('without JavaScript, a study has its verdicts, and a table for each chart', async () => {
  for (const address of forTier(studyPages(site))) {
    let verdicts: unknown;
    const read = async (page: Page) => void (verdicts = await shownVerdicts(page.locator('main')));
    await visit(browser, site.url + address, read);
    const check = async (page: Page) => {
      expect(await shownVerdicts(page.locator('main'))).toEqual(verdicts);
      expect(await page.locator('[data-percentiles]').count(), address).toBe(1);
      const charts = page.locator('figure[id^="chart-"]', { hasText: 'needs JavaScript' });
      expect(await charts.filter({ hasNot: page.locator('table td') }).count(), address).toBe(0);
    };
    await visit(browser, site.url + address, check, { javaScriptEnabled: false });
  }
});

test('search finds the manual, from the site’s own index', () =>
  visit(browser, site.url, async (page) => {
    await page.getByLabel('Search').click();
    await page.keyboard.type('jackknife', { delay: 30 });
    await page.getByRole('option').first().click();
    await page.waitForURL(/\/fork\/docs\/method\/claims\//);
  }));

test('two stacks are compared by kind of work, with no graph that would be red all over', () =>
  visit(browser, `${site.url}docs/studies/stacks/`, async (page) => {
    const claim = page.locator('[data-claim="go-is-cheaper-than-java"]');
    await claim.getByText('Where the time went').click();
    await claim.locator('[data-cost="library"]').first().waitFor();
    expect(await claim.getByText('A red function costs more').count()).toBe(0);
  }));

test('a flag stays on one line on a phone', () =>
  visit(browser, `${site.url}docs/reference/cli/`, async (page) => {
    await page.setViewportSize({ width: 360, height: 800 });
    const lines = await page
      .locator('.markdown p > code', { hasText: /^--[a-z-]+$/ })
      .evaluateAll((flags) => flags.map((flag) => flag.getClientRects().length));
    expect(new Set(lines)).toEqual(new Set([1]));
  }));

test('GitHub Pages is told not to run Jekyll', () => {
  expect(existsSync(path.join(site.dir, '.nojekyll'))).toBe(true);
});

test.each(forTier(listedStudies()).map(({ plan }) => plan))(
  '$experiment shows the verdicts of all the runs that add up, and a run’s own where a link names it',
  async (plan) => {
    const study = plan.experiment;
    const record = {
      runs: readRuns([DATA_DIR]).filter(({ info }) => info.plan.experiment === study),
      original: [],
    };
    const runs = headlines(record.runs).map(({ run }) => run);
    const expected = (runner: string | null, judged = (run: Run) => currentVerdicts({ run }, record)) => {
      const results = runs.filter(({ info }) => info.runner === runner).flatMap((run) => judged(run));
      const verdictOf = (name: string): string =>
        results.find(({ claim }) => claim === name)?.verdict ?? 'not-measured';
      return Object.fromEntries(plan.claims.map(({ name }) => [name, verdictOf(name)]));
    };

    // A study has a page whether or not it has a write-up.
    const hasWriteUp = existsSync(path.join(ROOT, 'site/docs/studies', `${study}.mdx`));
    const address = hasWriteUp ? `docs/studies/${study}/` : `results/${study}/`;
    expect(site.pages).toContain(address);
    const runners = runs.map(({ info }) => info.runner);

    await visit(browser, site.url, async (page) => {
      const section = page.locator(`[data-study="${study}"]`);
      const runner = await section.getAttribute('data-runner');
      expect(runners.length > 0 ? runners : [null]).toContain(runner);
      expect(Object.fromEntries(await shownVerdicts(section))).toEqual(expected(runner));
      expect(await section.locator('h3 a').getAttribute('href')).toBe(new URL(address, site.url).pathname);
    });

    for (const runner of new Set(['local', ...runners])) {
      await visit(browser, `${site.url}${address}?runner=${runner}`, async (page) => {
        await expect.poll(() => page.getByLabel('Runner').inputValue()).toBe(runner);
        const shown = await shownVerdicts(page.locator('main'));
        expect(Object.fromEntries(shown)).toEqual(expected(runner));
        for (const [claim, verdict] of shown) expect(verdict, claim).toBe(expected(runner)[claim]);
      });
    }

    const [run] = runs;
    if (!run) return;
    const { runner, id } = run.info;
    await visit(browser, `${site.url}${address}?runner=${runner}`, async (page) => {
      for (const { claim, verdict, restsOn, otherCpus } of currentVerdicts({ run }, record)) {
        for (const each of restsOn)
          await page
            .locator(`[data-basis="${claim}"] a[href*="run=${each.run}"]`)
            .waitFor({ state: 'attached' });
        // Another CPU model's verdict is in view where it differs, and folded away where it agrees.
        for (const other of otherCpus) {
          const link = page.locator(`[data-claim="${claim}"] [data-other-cpu] a[href*="run=${other.run}"]`);
          await link.waitFor({ state: 'attached' });
          expect(await link.isVisible(), claim).toBe(other.verdict !== verdict);
        }
      }
      await page.goto(`${site.url}${address}?runner=${runner}&run=${id}`);
      await expect
        .poll(async () => Object.fromEntries(await shownVerdicts(page.locator('main'))))
        .toEqual(expected(runner, () => verdictsOf(run, record)));
    });
  },
);

describe('the calibration page', () => {
  /** Checks that every figure with a target has its result, and returns how many were missed. */
  async function countMissed(url: string, checks: Check[]): Promise<number> {
    const expected = checks.flatMap(({ figures }) =>
      figures
        .filter(({ min, max }) => min !== undefined || max !== undefined)
        .map(
          ({ label, value, min = -Infinity, max = Infinity, goal = min }) =>
            `${label}: ${value < goal || value > max ? 'Missed' : 'Met'}`,
        ),
    );
    expect(expected).not.toEqual([]);
    await visit(browser, `${url}docs/method/calibration/`, async (page) => {
      const shown = await page
        .locator('tr:has([data-met])')
        .evaluateAll((rows) =>
          rows.map((row) => `${row.firstChild!.textContent}: ${row.lastChild!.textContent}`),
        );
      expect(shown.toSorted()).toEqual(expected.toSorted());
      const met = await page.locator('[data-met="true"]').count();
      expect(await page.locator('[data-tally]').textContent()).toContain(`${met} of its ${shown.length}`);
      const linked = await page
        .locator('[data-tally] a')
        .evaluateAll((all) => all.map((a) => a.getAttribute('href')));
      const missing = page.locator('section:has([data-met="false"])');
      const ids = await missing.evaluateAll((all) => all.map(({ id }) => `#${id}`));
      expect(linked.toSorted()).toEqual(ids.toSorted());
    });
    return expected.filter((line) => line.endsWith('Missed')).length;
  }

  test('gives the result of every target', () => {
    const { checks } = currentCalibration(readCalibrations([DATA_DIR]))!;
    return countMissed(
      site.url,
      checks.map(({ check }) => check),
    );
  });

  test('says that a figure over its limit was missed, and one under it', async () => {
    expect(await countMissed(sharedSite('marked').url, missedCalibration().checks)).toBeGreaterThanOrEqual(2);
  });
});
