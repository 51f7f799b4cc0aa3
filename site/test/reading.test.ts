/** The built site on a poor connection, on a narrow screen, and in the hands of a quick reader. */
import path from 'node:path';
import { readFileSync, readdirSync } from 'node:fs';
import Papa from 'papaparse';
import type { Browser, Locator, Page } from 'playwright-core';
import { afterAll, beforeAll, describe, expect, test } from 'vitest';
import { PHONE, violations } from './support/audit.ts';
import {
  chartOf,
  lineOf,
  overflowsSideways,
  switchOf,
  textOf,
  unfold,
  visit,
  visitOpen,
} from './support/browser.ts';
import { launchBrowser } from './support/launch.ts';
import { sharedSite } from './support/shared-build.ts';

const [site, marked, flipped] = [sharedSite(), sharedSite('marked'), sharedSite('flipped')];
const WRITE_UP = 'docs/studies/actix-web/';
const GUIDE = 'docs/which-should-i-use/';
const HYDRATED = 'html[data-has-hydrated="true"]';
const PATIENT = { timeout: 30_000 };
let browser: Browser;

beforeAll(async () => {
  browser = await launchBrowser();
});

afterAll(() => browser?.close());

/** For what `visit` cannot do: it waits for the script, and takes a failed request for a fault. */
async function withPage(use: (page: Page) => Promise<void>): Promise<void> {
  const page = await browser.newPage();
  try {
    await use(page);
  } finally {
    await page.close();
  }
}

/** Holds back the matching requests until the function that it returns is called. */
async function delay(page: Page, pattern: RegExp): Promise<() => void> {
  let release!: () => void;
  const released = new Promise<void>((resolve) => (release = resolve));
  await page.route(pattern, (route) => released.then(() => route.continue()));
  return release;
}

const topOf = async (locator: Locator): Promise<number> => (await locator.boundingBox())!.y;

describe('what could not be fetched says so, and loads at the next try:', () => {
  async function failsThenLoads(scope: Locator, act: () => Promise<unknown>, loaded: Locator): Promise<void> {
    const context = scope.page().context();
    await context.setOffline(true);
    await act();
    expect(await textOf(scope.getByRole('alert'))).toContain('could not be loaded: you are offline');
    await context.setOffline(false);
    await scope.getByRole('button', { name: 'Try again' }).click();
    await loaded.first().waitFor();
  }

  test('a flame graph’s script, its stacks, and the search', () =>
    withPage(async (page) => {
      await page.goto(`${marked.url}profiles/`);
      await page.waitForSelector(HYDRATED);
      const panel = page.locator('[data-flames]');
      await failsThenLoads(panel, () => panel.locator('summary').click(), panel.locator('g.frame'));
      const choose = () => panel.getByLabel('Variant').selectOption('webflux-r2dbc');
      await failsThenLoads(panel, choose, panel.locator('g.frame[name="Loop.poll"]'));
      const search = page.getByRole('search');
      await failsThenLoads(
        search,
        () => search.getByRole('combobox').fill('pool'),
        search.getByRole('option'),
      );
    }));

  test('a chart and a run, while code stays plain', () =>
    withPage(async (page) => {
      const isLazy = (file: string): boolean =>
        /recharts-surface|\.languages\.rust|languages\.protobuf/.test(
          readFileSync(path.join(site.dir, file), 'utf8'),
        );
      await page.route(/\.js$/, (route) =>
        isLazy(route.request().url().slice(site.url.length)) ? route.abort() : route.continue(),
      );
      await page.goto(flipped.url + WRITE_UP);
      await unfold(page);
      const chart = chartOf(page, 'fast');
      await chart.getByText('The chart could not be loaded').waitFor();
      const failed = page.waitForEvent(
        'requestfailed',
        (request) =>
          !readFileSync(path.join(site.dir, request.url().slice(site.url.length))).includes('recharts'),
      );
      await page.getByText('Source of health').click();
      await failed;
      await page.unrouteAll();
      await chart.getByRole('button', { name: 'Try again' }).click();
      await lineOf(chart, 'health').waitFor();
      await failsThenLoads(
        page.locator('main'),
        async () => {
          await chart.getByLabel('Run').selectOption('2-vcpu/first');
          await page.getByRole('alert').waitFor();
          expect(await textOf(page.locator('main'))).not.toMatch(/not measured|did not test/i);
        },
        page.locator('[data-run="first"]'),
      );
    }));
});

describe('what was done before the script came counts:', () => {
  const early = (
    url: string,
    act: (page: Page) => Promise<unknown>,
    check: (page: Page) => Promise<unknown>,
  ) =>
    withPage(async (page) => {
      const release = await delay(page, /\.js$/);
      await page.goto(url, { waitUntil: 'commit' });
      await act(page);
      release();
      await page.waitForSelector(HYDRATED);
      await check(page);
    });

  test('a number in the calculator', () =>
    early(
      `${site.url}${GUIDE}?latencyMs=10`,
      (page) => page.getByLabel('Pool size').fill('50'),
      async (page) => {
        await page.getByText(/At most 5,000\sreq\/s/).waitFor();
        expect(await page.getByLabel('Pool size').inputValue()).toBe('50');
      },
    ));

  test('a chart’s controls, and an opened flame graph', () =>
    early(
      `${marked.url}profiles/`,
      async (page) => {
        await page.getByLabel('Metric').selectOption('mean_ms');
        await switchOf(page.locator('figure'), 'webflux-jdbc').uncheck();
        await page.getByText('Flame graphs of').click();
      },
      async (page) => {
        await page.locator('g.frame').first().waitFor();
        await lineOf(page.locator('figure'), 'webflux-r2dbc').waitFor();
        expect(await textOf(page.locator('figcaption'))).toContain('Mean latency');
        expect(await lineOf(page.locator('figure'), 'webflux-jdbc').count()).toBe(0);
      },
    ));
});

describe('a chart', () => {
  async function download(chart: Locator): Promise<{ name: string; rows: Record<string, string>[] }> {
    const [file] = await Promise.all([
      chart.page().waitForEvent('download'),
      chart.getByText('Download CSV').click(),
    ]);
    const { data } = Papa.parse<Record<string, string>>(readFileSync(await file.path(), 'utf8').trim(), {
      header: true,
    });
    return { name: file.suggestedFilename(), rows: data };
  }
  const distinct = (rows: Record<string, string>[], ...columns: string[]): string[] => [
    ...new Set(rows.map((row) => columns.map((column) => row[column]).join(' '))),
  ];

  test('downloads what it shows, named for it', () =>
    visitOpen(browser, `${flipped.url}${WRITE_UP}?runner=2-vcpu`, async (page) => {
      await page.locator('[data-run="newest"]').waitFor();
      const chart = chartOf(page, 'fast');
      await chart.getByLabel('Metric').selectOption('p99_ms');
      await switchOf(chart, 'count').uncheck();
      const { name, rows } = await download(chart);
      expect(name).toBe('actix-web-fast-p99_ms-newest.csv');
      expect(distinct(rows, 'series')).toContain('health');
      expect(distinct(rows, 'series')).not.toContain('count');
      expect(distinct(rows, 'scenario', 'run')).toEqual(['fast newest']);

      const percentiles = page.locator('[data-percentiles]');
      await percentiles.getByLabel('Scenario and load').selectOption('fast@10000');
      const tail = await download(percentiles);
      expect(tail.name).toBe('actix-web-fast-at-10000-percentiles-newest.csv');
      expect(distinct(tail.rows, 'scenario', 'load', 'run')).toEqual(['fast 10000 newest']);
    }));

  test('stays put when a run is chosen in it, and shows no old figure while that loads', () =>
    visitOpen(browser, flipped.url + WRITE_UP, async (page) => {
      // As in a browser that anchors nothing, so that only the site can keep the chart in place.
      await page.addStyleTag({ content: '* { overflow-anchor: none }' });
      const chart = chartOf(page, 'grpc');
      const select = chart.getByLabel('Run');
      await chart.getByText('Table', { exact: true }).click();
      await chart.locator('[data-line]').first().waitFor();
      await select.evaluate((element) => element.scrollIntoView({ block: 'center' }));
      const [top, scrolled] = [await topOf(select), await page.evaluate(() => scrollY)];

      const release = await delay(page, /\/views\//);
      await select.selectOption('2-vcpu/first');
      await chart.getByText('Loading the run').waitFor();
      expect(await chart.locator('[data-line]').count()).toBe(0);
      expect(await chart.locator('table').isVisible()).toBe(false);
      release();
      await chart.locator('[data-line]').first().waitFor();
      expect(Math.abs((await topOf(select)) - top)).toBeLessThan(2);

      await select.selectOption('hosted');
      await chart.locator('[data-no-run]').waitFor();
      expect(Math.abs((await topOf(select)) - top)).toBeLessThan(2);
      expect(await page.evaluate(() => scrollY)).not.toBe(scrolled);
    }));

  test('takes zeros on a log scale without an error', () =>
    visit(browser, `${site.url}${WRITE_UP}?fast-mean_ms.log=1`, async (page) => {
      const chart = chartOf(page, 'fast');
      await lineOf(chart, 'health').waitFor();
      await chart.getByLabel('Metric').selectOption('failed');
      await chart.getByText(/Every point is 0|the points that are 0/).waitFor();
    }));
});

describe('a flame graph', () => {
  test('follows the window’s width', () =>
    visit(browser, `${marked.url}profiles/`, async (page) => {
      await page.getByText('Flame graphs of').click();
      const box = page.getByRole('img', { name: 'Flame graph of' });
      const spare = () =>
        box.evaluate((element) =>
          Math.round(element.clientWidth - element.querySelector('rect')!.getBBox().width),
        );
      await box.locator('rect').first().waitFor();
      await page.setViewportSize(PHONE);
      await expect.poll(spare, PATIENT).toBe(0);
    }));
});

test('on a phone, every figure of the calculator’s check and every search result is on the screen', () =>
  visit(
    browser,
    site.url + GUIDE,
    async (page) => {
      await page.getByText('that it predicts').click();
      await page.getByRole('combobox', { name: 'Search' }).fill('threads');
      await page.getByRole('listbox').waitFor();
      const boxes = await page
        .locator('[data-predictions] td, [role="option"]')
        .evaluateAll((all) =>
          all.map((each) => each.getBoundingClientRect()).map(({ left, right }) => [left, right]),
        );
      expect(Math.min(...boxes.flat())).toBeGreaterThan(0);
      expect(Math.max(...boxes.flat())).toBeLessThan(PHONE.width);
      expect(await overflowsSideways(page)).toBe(false);
    },
    { viewport: PHONE },
  ));

test('at 1,000 px in the dark, the navbar is one line, and the open search passes axe', () =>
  visit(
    browser,
    `${site.url}docs/`,
    async (page) => {
      const box = page.getByRole('combobox', { name: 'Search' });
      const heights = await page
        .locator('.navbar__link')
        .evaluateAll((all) => all.map((each) => each.clientHeight));
      expect(new Set(heights).size).toBe(1);
      expect(
        await page.locator('.navbar__title').evaluate((title) => title.scrollWidth - title.clientWidth),
      ).toBe(0);
      await box.fill('threads');
      await page.getByRole('option', { selected: true }).waitFor();
      expect(await violations(page)).toEqual([]);
    },
    { viewport: { width: 1000, height: 800 }, colorScheme: 'dark' },
  ));

test.each(['', WRITE_UP, GUIDE, 'history/actix-web/'])('/%s says that it knows no such runner', (address) =>
  visit(browser, `${site.url}${address}?runner=8-core`, (page) =>
    page.getByText('There is no runner “8-core”').first().waitFor(),
  ),
);

test('no index of the manual shows raw Markdown', () =>
  withPage(async (page) => {
    for (const index of ['', 'studies/', 'method/', 'guides/', 'reference/']) {
      await page.goto(`${site.url}docs/${index}`);
      const cards = await page.locator('a.card p').allTextContents();
      expect(cards, index).not.toEqual([]);
      for (const card of cards) expect(card).toMatch(/^[^|`*[<]+[.?]$/);
    }
  }));

test('everything that search can find has its page and anchor', () => {
  const scripts = path.join(site.dir, 'assets/js');
  const index = readdirSync(scripts)
    .map((file) => readFileSync(path.join(scripts, file), 'utf8'))
    .find((script) => script.includes('"page":"Home"'))!;
  const targets = [...index.matchAll(/"path":"([^"#]+)#([^"]+)"/g)];
  expect(targets.length).toBeGreaterThan(100);
  for (const [, address, anchor] of targets) {
    const html = readFileSync(path.join(site.dir, address!, 'index.html'), 'utf8');
    expect(new RegExp(` id="?${anchor}[" >]`).test(html), `${address}#${anchor}`).toBe(true);
  }
});
