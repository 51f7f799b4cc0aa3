/** A reader's file on the published site. */
import path from 'node:path';
import { readFileSync } from 'node:fs';
import Papa from 'papaparse';
import type { Browser, Locator, Page } from 'playwright-core';
import { afterAll, beforeAll, expect, test } from 'vitest';
import { headlines, summarize, summarizeRows } from '#analysis';
import { DATA_DIR, readRuns } from '#store';
import { DESKTOP, PHONE, chartsDrawn, violations } from './support/audit.ts';
import { chartOf, downloaded, switchOf, textOf, visit, visitOpen } from './support/browser.ts';
import { launchBrowser } from './support/launch.ts';
import { sharedSite } from './support/shared-build.ts';

const STUDY = 'actix-web';
const PATIENT = { timeout: 30_000 };
const site = sharedSite();
const { run } = headlines(readRuns([DATA_DIR])).find((each) => each.run.info.plan.experiment === STUDY)!;
const results = readFileSync(path.join(run.dir, 'results.csv'), 'utf8');
const writeUp = `${site.url}docs/studies/${STUDY}/?runner=${run.info.runner}`;
const yours = `${site.url}your-results/?runner=${run.info.runner}`;
let browser: Browser;

beforeAll(async () => {
  browser = await launchBrowser();
});

afterAll(() => browser?.close());

async function drop(page: Page, text: string): Promise<void> {
  const dataTransfer = await page.evaluateHandle((content) => {
    const transfer = new DataTransfer();
    transfer.items.add(new File([content], 'results.csv'));
    return transfer;
  }, text);
  await page.dispatchEvent('h1', 'drop', { dataTransfer });
}

const comparisonOf = (page: Page): Locator => page.locator('[data-comparison]');
const downloadOf = async (scope: Locator) =>
  Papa.parse<Record<string, string>>(await downloaded(scope.getByText('Download CSV')), {
    header: true,
    skipEmptyLines: true,
  }).data;

/** Wholly on the screen, and not under the navbar. */
const isInView = (target: Locator): Promise<boolean> =>
  target.evaluate((element) => {
    const { top, bottom, left, right } = element.getBoundingClientRect();
    const navbar = document.querySelector('.navbar')!.clientHeight;
    return top >= navbar && bottom <= innerHeight && left >= 0 && right <= innerWidth;
  });

test('a published file equals its own run, in the table and in the charts', () =>
  visitOpen(browser, writeUp, async (page) => {
    const pooled = summarize(run);
    const cell = summarizeRows(run.rows).find(
      ({ metrics }, index) => metrics.p99_ms?.value !== pooled[index]!.metrics.p99_ms?.value,
    );
    expect(cell, 'a cell whose pooled p99 is not its middle one').toBeDefined();

    await drop(page, results);
    const comparison = comparisonOf(page);
    for (const metric of ['throughput_rps', 'p99_ms']) {
      await comparison.getByLabel('Compare').selectOption(metric);
      const rows = (await downloadOf(comparison)).filter(
        (row) => Number(row[`yours_${metric}`]) > 0 && !row.yours_flags!.includes('lower-bound'),
      );
      expect(rows.length).toBeGreaterThan(10);
      for (const row of rows)
        expect(Number(row[`ours_${metric}`]) / Number(row[`yours_${metric}`])).toBeCloseTo(1, 4);
      expect(new Set(rows.map((row) => row.unpaired_ratio))).toEqual(new Set(['1']));
    }
    expect(await textOf(comparison.locator('thead'))).toContain('unpaired');
    expect(await textOf(comparison.locator('[data-ratio]').first())).toBe('1×');

    const chart = chartOf(page, cell!.scenario).first();
    await chart.getByLabel('Metric').selectOption('p99_ms');
    await switchOf(chart, cell!.variant).check();
    const points = (await downloadOf(chart)).filter(
      (row) => row.series === cell!.variant && row['Offered load (req/s)'] === `${cell!.load}`,
    );
    const p99 = expect.closeTo(cell!.metrics.p99_ms!.value, 3);
    expect(points.map((row) => Number(row['p99 latency (ms)']))).toEqual([p99, p99]);
  }));

test.each([
  { name: 'a study', url: writeUp },
  { name: 'Your results', url: yours },
])('a drop on $name brings its table into view', ({ url }) =>
  visit(
    browser,
    url,
    async (page) => {
      await drop(page, results);
      const firstRow = comparisonOf(page).locator('tbody tr').first();
      await expect.poll(() => isInView(firstRow), PATIENT).toBe(true);
      await chartsDrawn(page);
      await expect.poll(() => isInView(firstRow), PATIENT).toBe(true);
    },
    { viewport: DESKTOP },
  ),
);

test('a file outlasts a link and a reload, until it is removed, and belongs to its tab', () =>
  visit(browser, yours, async (page) => {
    await drop(page, results);
    await page.locator('main h2 a').click();
    await page.waitForURL(`**/studies/${STUDY}/`);
    await page.getByText('Your figures are now in this page’s charts too.').waitFor();
    await page.goto(yours);
    await comparisonOf(page).waitFor();

    const isEmpty = async (tab: Page): Promise<boolean> => {
      await tab.goto(yours);
      await tab.waitForSelector('html[data-has-hydrated="true"]');
      return (await tab.getByText('File: results.csv').count()) === 0;
    };
    expect(await isEmpty(page)).toBe(false);
    expect(await isEmpty(await page.context().newPage())).toBe(true);
    await page.getByText('Remove it').click();
    expect(await isEmpty(page)).toBe(true);
  }));

test('on a phone, a rounded copy shows every figure without scrolling sideways, and k6’s file is told apart', () =>
  visit(
    browser,
    yours,
    async (page) => {
      await drop(
        page,
        'metric_name,timestamp,metric_value,scenario,status\nhttp_reqs,1767225600,1,default,200\n',
      );
      expect(await textOf(page.getByRole('alert'))).toContain('This is not a Loadbearing results file');

      await drop(
        page,
        results.replace(/(?<=,)\d+\.\d+(?=,|$)/gm, (number) => Number(number).toFixed(2)),
      );
      const table = comparisonOf(page).locator('table');
      for (const metric of ['throughput_rps', 'p99_ms']) {
        await page.getByLabel('Compare').selectOption(metric);
        expect(await table.locator('tbody tr').count()).toBe(summarize(run).length);
        expect(await table.evaluate((box) => box.scrollWidth - box.clientWidth)).toBe(0);
      }
      expect(await page.getByRole('alert').count()).toBe(0);
      expect(await violations(page)).toEqual([]);
    },
    { viewport: PHONE },
  ));
