/** What the site's targets are measured with. Tests use the parts that take no timing. */
import { readFileSync } from 'node:fs';
import path from 'node:path';
import { AxeBuilder } from '@axe-core/playwright';
import type { Browser, Page } from 'playwright-core';
import type { Site } from './site.ts';

export const SCRIPT_BUDGET_BYTES = 200_000;
export const PHONE = { width: 360, height: 740 };
export const DESKTOP = { width: 1350, height: 940 };

export const studyPages = ({ pages }: Site): string[] =>
  pages.filter((page) => /^docs\/studies\/./.test(page));

export async function chartsDrawn(page: Page): Promise<void> {
  await page.waitForSelector('html[data-has-hydrated="true"]');
  await page.waitForFunction(() => !document.body.innerText.includes('Loading the chart'), null, {
    polling: 200,
  });
}

/** A line for each rule of axe's that the page breaks, as it stands. */
export async function violations(page: Page): Promise<string[]> {
  const found = await new AxeBuilder({ page }).options({ resultTypes: ['violations'] }).analyze();
  return found.violations.map(({ id, nodes }) => `${id}: ${nodes.length} × ${nodes[0]?.html.slice(0, 200)}`);
}

export interface Weight {
  /** The scripts that have arrived when the page asks for the chart library, or all where it never does. */
  scriptBytes: number;
  /** The page and all that it loads, until its charts are drawn. */
  totalBytes: number;
}

/** Gzipped, for a reader who does not scroll. */
export async function weigh(browser: Browser, site: Site, address: string): Promise<Weight> {
  const page = await browser.newPage({ viewport: DESKTOP });
  await page.goto(site.url + address);
  await chartsDrawn(page);
  await page.waitForLoadState('networkidle');
  const loads = await page.evaluate(() =>
    (performance.getEntries() as PerformanceResourceTiming[])
      .filter(({ entryType }) => entryType === 'navigation' || entryType === 'resource')
      .map(({ name, startTime, responseEnd, encodedBodySize }) => ({
        name,
        startTime,
        responseEnd,
        encodedBodySize,
      })),
  );
  await page.close();
  const scripts = loads.filter(({ name }) => name.endsWith('.js'));
  const charts = scripts.find(({ name }) =>
    readFileSync(path.join(site.dir, name.slice(site.url.length))).includes('recharts-surface'),
  );
  const bytesOf = (some: typeof loads): number => some.reduce((sum, load) => sum + load.encodedBodySize, 0);
  return {
    scriptBytes: bytesOf(scripts.filter((load) => !charts || load.responseEnd <= charts.startTime)),
    totalBytes: bytesOf(loads),
  };
}
