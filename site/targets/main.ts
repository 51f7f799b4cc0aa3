/** `npm run site-targets`: measures the built site against its targets, and exits with 1 if it misses any. */
import path from 'node:path';
import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import Table from 'cli-table3';
import type { Browser } from 'playwright-core';
import { DATA_DIR } from '#store';
import {
  DESKTOP,
  LAYOUT,
  PHONE,
  SCRIPT_BUDGET_BYTES,
  type Weight,
  chartsDrawn,
  layoutOf,
  offScreen,
  studyPages,
  violations,
  weigh,
} from '../test/support/audit.ts';
import { launchBrowser } from '../test/support/launch.ts';
import { type Site, startSite } from '../test/support/site.ts';
import { type Device, LEAST_PERFORMANCE, lighthouseScores } from './lighthouse.ts';
import { multiplyRuns } from './multiply.ts';

const TIMES = 10;

type OwnSite = Awaited<ReturnType<typeof startSite>>;
type Result = [what: string, measured: string, target: string, isMet: boolean];

const nameOf = (address: string): string => address.split('/').at(-2) ?? 'home';
const kB = (bytes: number): string => `${(bytes / 1000).toFixed(0)} kB`;

async function timedSite(dataDir: string): Promise<{ site: OwnSite; buildS: number }> {
  console.error(`Building the site from ${dataDir}`);
  const began = performance.now();
  const site = await startSite(dataDir);
  return { site, buildS: (performance.now() - began) / 1000 };
}

async function weighAll(browser: Browser, site: Site): Promise<Map<string, Weight>> {
  const weights = new Map<string, Weight>();
  for (const address of studyPages(site)) weights.set(address, await weigh(browser, site, address));
  return weights;
}

async function lighthouseResults(site: Site, address: string): Promise<Result[]> {
  const results: Result[] = [];
  for (const [device, least] of Object.entries(LEAST_PERFORMANCE)) {
    const where = `${nameOf(address)} on ${device}`;
    console.error(`Lighthouse: ${where}`);
    const { performance, accessibility, layoutShift } = await lighthouseScores(
      site.url + address,
      device as Device,
    );
    results.push(
      [`Lighthouse performance, ${where}`, `${performance}`, `${least} or more`, performance >= least],
      [`Lighthouse accessibility, ${where}`, `${accessibility}`, '100', accessibility === 100],
      [`Layout shift, ${where}`, layoutShift.toFixed(3), 'under 0.05', layoutShift < 0.05],
    );
  }
  return results;
}

async function layoutResults(browser: Browser, site: Site): Promise<Result[]> {
  const results: Result[] = [];
  const page = await browser.newPage({ viewport: LAYOUT.viewport });
  for (const address of studyPages(site)) {
    await page.goto(site.url + address);
    await chartsDrawn(page);
    const layout = await layoutOf(page);
    for (const [key, what] of [
      ['firstFigurePx', 'First figure'],
      ['heightPx', 'Length'],
    ] as const)
      results.push([
        `${what}, ${nameOf(address)}`,
        `${layout[key]} px`,
        `at most ${LAYOUT[key]} px`,
        layout[key] <= LAYOUT[key],
      ]);
  }
  await page.close();
  return results;
}

async function axeResult(browser: Browser, site: Site): Promise<Result> {
  let count = 0;
  for (const colorScheme of ['light', 'dark'] as const) {
    for (const viewport of [PHONE, DESKTOP]) {
      console.error(`axe in ${colorScheme}, at ${viewport.width} px`);
      const context = await browser.newContext({ colorScheme, viewport });
      const page = await context.newPage();
      for (const address of site.pages) {
        await page.goto(site.url + address);
        await chartsDrawn(page);
        const found = [...(await violations(page)), ...(await offScreen(page))];
        for (const violation of found) console.error(`  /${address} ${violation}`);
        count += found.length;
      }
      await context.close();
    }
  }
  return [
    `axe violations or off screen, ${site.pages.length} pages, light and dark, wide and narrow`,
    `${count}`,
    '0',
    count === 0,
  ];
}

async function measure(browser: Browser, scratch: string, sites: OwnSite[]): Promise<Result[]> {
  const today = await timedSite(DATA_DIR);
  sites.push(today.site);
  multiplyRuns(DATA_DIR, scratch, TIMES);
  const grown = await timedSite(scratch);
  sites.push(grown.site);

  const [before, after] = [await weighAll(browser, today.site), await weighAll(browser, grown.site)];
  const heaviestBy = (key: 'totalBytes' | 'scriptBytes'): string =>
    [...before].sort(([, a], [, b]) => b[key] - a[key])[0]![0];
  const scores: Result[] = [];
  for (const address of new Set(['', heaviestBy('totalBytes'), heaviestBy('scriptBytes')]))
    scores.push(...(await lighthouseResults(today.site, address)));
  const growth = Math.max(
    ...[...before].map(([page, { totalBytes }]) => after.get(page)!.totalBytes / totalBytes - 1),
  );
  const slowdown = grown.buildS / today.buildS;
  return [
    ...scores,
    ...[...before].map(([page, { scriptBytes }]): Result => [
      `Script before a chart, ${nameOf(page)}`,
      kB(scriptBytes),
      `at most ${kB(SCRIPT_BUDGET_BYTES)}`,
      scriptBytes <= SCRIPT_BUDGET_BYTES,
    ]),
    [
      `A study's first load, ${TIMES} times the runs`,
      `+${(100 * growth).toFixed(1)}%`,
      'under 10%',
      growth < 0.1,
    ],
    [
      `Build time, ${TIMES} times the runs`,
      `${slowdown.toFixed(2)}× (${today.buildS.toFixed(0)} s to ${grown.buildS.toFixed(0)} s)`,
      'under 3×',
      slowdown < 3,
    ],
    ...(await layoutResults(browser, today.site)),
    await axeResult(browser, today.site),
  ];
}

async function main(): Promise<void> {
  const scratch = mkdtempSync(path.join(tmpdir(), 'loadbearing-runs-'));
  const sites: OwnSite[] = [];
  const browser = await launchBrowser();
  try {
    const results = await measure(browser, scratch, sites);
    const table = new Table({
      head: ['', 'Measured', 'Target', ''],
      style: { head: [], border: [], compact: true },
    });
    table.push(
      ...results.map(([what, measured, target, isMet]) => [what, measured, target, isMet ? 'met' : 'MISSED']),
    );
    console.log(table.toString());
    process.exitCode = results.every(([, , , isMet]) => isMet) ? 0 : 1;
  } finally {
    await browser.close();
    for (const site of sites) site.close();
    rmSync(scratch, { recursive: true });
  }
}

void main();
