/** The components, on invented runs. */
import { readFileSync } from 'node:fs';
import type { Browser, BrowserContextOptions, Locator, Page } from 'playwright-core';
import { afterAll, beforeAll, describe, expect, test } from 'vitest';
import { describeEffect, judge, parseResults, summarize } from '#analysis';
import { violations } from './support/audit.ts';
import {
  chartOf,
  lineOf,
  overflowsSideways,
  shownVerdicts,
  switchOf,
  textOf,
  unfold,
  visit,
} from './support/browser.ts';
import { launchBrowser } from './support/launch.ts';
import { sharedSite } from './support/shared-build.ts';
import { ADDED_VARIANT, CHANGED_VARIANT, STUDY, headlineRun } from './support/synthetic.ts';

const run = headlineRun();
const site = sharedSite('marked');
let browser: Browser;

beforeAll(async () => {
  browser = await launchBrowser();
});

afterAll(() => browser?.close());

function onPage(use: (page: Page) => Promise<void>, options?: BrowserContextOptions): Promise<void> {
  return visit(browser, `${site.url}components/`, use, options);
}

const paragraph = (page: Page, start: string): Promise<string> =>
  textOf(page.locator('p', { hasText: start }));

describe('a chart', () => {
  test('draws, has a name, and gives a tooltip', () =>
    onPage(async (page) => {
      const chart = chartOf(page, 'fast');
      await lineOf(chart, 'health').waitFor();
      expect(await chart.locator('.recharts-line-curve').count()).toBe(3);
      await chart.getByRole('application', { name: 'Mean latency (ms) against offered load' }).hover();
      await chart.getByText(/Offered load \(req\/s\): [\d,]+/).waitFor();
    }));

  test('switches metric, to one of the study’s own too, and scale', () =>
    onPage(async (page) => {
      const chart = chartOf(page, 'fast');
      await chart.getByLabel('Metric').selectOption('messages_completed_rps');
      await chart.getByLabel('Log scale', { exact: true }).check();
      await chart.locator('svg').getByText('Messages completed (msg/s), log scale').waitFor();
      expect(await lineOf(chart, 'health').locator('g').count()).toBe(0);
      expect(await lineOf(chart, 'send-nowait').locator('g').count()).toBeGreaterThan(0);
    }));

  test('starts with its controls off, and switches series', () =>
    onPage(async (page) => {
      const chart = chartOf(page, 'grpc');
      await lineOf(chart, 'grpc-per').waitFor();
      expect(await lineOf(chart, 'grpc-per-limited').count()).toBe(0);
      await switchOf(chart, 'grpc-per-limited').check();
      await lineOf(chart, 'grpc-per-limited').waitFor();
      await switchOf(chart, 'grpc-per').uncheck();
      await lineOf(chart, 'grpc-per').waitFor({ state: 'detached' });
    }));

  test('adds the original’s figures on request, and says whose they are', () =>
    onPage(async (page) => {
      const chart = chartOf(page, 'fast');
      expect(await lineOf(chart, 'health', true).count()).toBe(0);
      await chart.getByLabel('The original’s figures').check();
      await lineOf(chart, 'health', true).waitFor();
      expect(await textOf(chart)).toContain('not our measurements. x1- published them');
    }));

  test('marks flags, ceilings and lower bounds', () =>
    onPage(async (page) => {
      await chartOf(page, 'fast').locator('[data-flagged]').waitFor();
      expect(await textOf(chartOf(page, 'fast'))).toContain('the load generator was at its limit');
      const chart = chartOf(page, 'sleep');
      await chart.locator('[data-ceiling]').first().waitFor();
      await chart.getByLabel('Metric').selectOption('mean_ms');
      await chart.locator('[data-lower-bound]').first().waitFor();
      expect(await chart.locator('[data-ceiling]').count()).toBe(0);
    }));

  test('has its table with JavaScript off', () =>
    onPage(
      async (page) => {
        const chart = chartOf(page, 'sleep');
        await chart.getByText('Table', { exact: true }).click();
        expect(await textOf(chart.getByRole('row', { name: 'Blocking a default worker' }))).toMatch(
          /20\s+ceiling 20/,
        );
      },
      { javaScriptEnabled: false },
    ));

  test('fits a phone', () =>
    onPage(
      async (page) => {
        await chartOf(page, 'fast').scrollIntoViewIfNeeded();
        await lineOf(chartOf(page, 'fast'), 'health').waitFor();
        await chartOf(page, 'fast').getByText('Table', { exact: true }).click();
        expect(await overflowsSideways(page)).toBe(false);
      },
      { viewport: { width: 360, height: 740 } },
    ));
});

describe('a write-up', () => {
  test('takes its numbers from the data', () =>
    onPage(async (page) => {
      const results = new Map(judge(run).map((result) => [result.claim, result]));
      const { value, low, high } = summarize(run).find(
        ({ variant, load }) => variant === 'health' && load === 10_000,
      )!.metrics.mean_ms!;
      expect(value).toBe(results.get('sub-millisecond-to-10k')!.tests[0]!.ratio);
      expect(await paragraph(page, 'Ours:')).toContain(
        describeEffect({ kind: 'value', unit: 'ms', ratio: value, low: low!, high: high!, bound: null }),
      );
      expect(await paragraph(page, 'Theirs:')).toBe('Theirs: 0.75 ms');
      expect(await paragraph(page, 'Bound:')).toContain('≥');
      expect(await paragraph(page, 'Ceiling:')).toBe('Ceiling: 20 req/s');
      const control = results.get('awaiting-an-actor-is-slow')!.controls[0]!;
      expect(await paragraph(page, 'Effect:')).toContain(describeEffect(control.tests[1]!));
    }));

  test('warns above a passage whose verdict flipped, and no other', () =>
    onPage(async (page) => {
      const warning = page.locator('[data-warns-of]');
      expect(await warning.getAttribute('data-warns-of')).toBe('limit-near-12k');
      expect(await textOf(warning)).toContain('Does not hold');
      expect(await textOf(warning.locator('+ p'))).toBe('The run overturns this passage.');
    }));

  test('marks a variant whose code changed, and one from a partial run', () =>
    onPage(async (page) => {
      const changed = page.locator('[data-variant]', { hasText: 'changed since measured' });
      expect(await changed.getAttribute('data-variant')).toBe(CHANGED_VARIANT);
      expect(await textOf(chartOf(page, 'fast'))).toContain('A shared counter (changed since measured)');
      const legend = await textOf(chartOf(page, 'grpc').getByRole('group', { name: 'Variants shown' }));
      expect(legend).toContain('A pool of clients on a limited backend (separate run of 2026-02-01)');
      expect(legend).toContain('A pool of 8 clients (separate run of 2026-02-01)');
    }));

  test('shows a variant’s real source', () =>
    onPage(async (page) => {
      await page.getByText('Source of health').click();
      const source = readFileSync(`experiments/${STUDY}/src/routes/health.rs`, 'utf8');
      expect(await textOf(page.locator('details[open] pre'))).toContain(source.split('\n')[0]);
    }));

  test('offers the run’s results.csv', () =>
    onPage(async (page) => {
      const href = await page.getByText('Download results.csv').getAttribute('href');
      const text = await (await fetch(new URL(href!, site.url))).text();
      expect(parseResults(text, 'results.csv')).toHaveLength(run.rows.length);
    }));

  test('says how to fill an empty runner class, and keeps the choice in the URL', () =>
    onPage(async (page) => {
      expect(await page.getByLabel('Runner').inputValue()).toBe('2-vcpu');
      await page.getByLabel('Runner').selectOption('4-core');
      await page.reload();
      for (const place of [page.getByLabel('The run shown'), chartOf(page, 'fast')])
        await place.getByText(`npm run bench -- run ${STUDY} --profile standard --runner 4-core`).waitFor();
      expect(await page.locator('p', { hasText: /Ours:|this passage/ }).count()).toBe(0);
      await page.getByText('Show that run').click();
      await page.getByText('The run agrees with this passage.').waitFor();
    }));

  test('begins with the ratio of a variant that the reader has measured, and draws it', () =>
    visit(browser, `${site.url}docs/studies/${STUDY}/?runner=local&run=tried`, async (page) => {
      await page.locator(`[data-baselines] [data-variant="${ADDED_VARIANT}"]`).first().waitFor();
      expect(
        await page.locator('main :is(table, figure)').first().getAttribute('data-baselines'),
      ).not.toBeNull();
      await unfold(page);
      await lineOf(chartOf(page, 'grpc'), ADDED_VARIANT).waitFor();
    }));

  test('shows a quick local run as provisional, without verdicts', () =>
    visit(browser, `${site.url}docs/studies/${STUDY}/?runner=local`, async (page) => {
      await page.getByText('quick profile: provisional').waitFor();
      expect(new Set(await page.locator('[data-verdict]').allInnerTexts())).toEqual(new Set(['No verdict']));
      await page.locator('[data-mark] a').first().click();
      expect(page.url()).toContain(`/docs/studies/${STUDY}/?runner=local#claim-`);
    }));
});

test('the home page scores every claim, and links to its evidence', () =>
  visit(browser, site.url, async (page) => {
    const section = page.locator(`[data-study="${STUDY}"]`);
    expect(await shownVerdicts(section)).toEqual(judge(run).map(({ claim, verdict }) => [claim, verdict]));
    await section.locator('[data-claim="limit-near-12k"] a').click();
    await page.locator('#claim-limit-near-12k').waitFor();
  }));

describe('a study with profiles and distances', () => {
  const onProfiles = (use: (page: Page) => Promise<void>) => visit(browser, `${site.url}profiles/`, use);
  const frameOf = (page: Page, name: string): Locator => page.locator(`g.frame[name="${name}"]`);
  const widthOf = (frame: Locator): Promise<number> =>
    frame.locator('rect').evaluate((rect: SVGRectElement) => rect.getBBox().width);

  test('a flame graph loads only when opened, zooms, searches and switches variant', () =>
    onProfiles(async (page) => {
      const fetched = () =>
        page.evaluate(
          () => performance.getEntriesByType('resource').filter(({ name }) => name.endsWith('.gz')).length,
        );
      await lineOf(page.locator('figure'), 'webflux-jdbc').waitFor();
      expect(await fetched()).toBe(0);

      await page.getByText('Flame graphs of').click();
      const send = frameOf(page, 'Client.send');
      // Frames grow to their widths after they appear, so the measure is the box that holds them.
      const whole = await page
        .getByRole('img', { name: 'Flame graph of' })
        .evaluate((box) => box.clientWidth);
      await expect.poll(() => widthOf(frameOf(page, 'run'))).toBeCloseTo(whole, 0);
      await expect.poll(() => widthOf(send)).toBeCloseTo(whole / 4, 0);
      await send.click();
      await expect.poll(() => widthOf(send)).toBeCloseTo(whole, 0);
      await page.getByText('Zoom out').click();
      await expect.poll(() => widthOf(send)).toBeCloseTo(whole / 4, 0);

      await page.getByLabel('Find a frame').fill('hibernate');
      await page.getByText('Found in 75%').waitFor();
      await page.locator('[data-flames] select').selectOption('webflux-r2dbc');
      await frameOf(page, 'Loop.poll').waitFor();
    }));

  test('a difference names its cause as text, and its graph is red there alone', () =>
    onProfiles(async (page) => {
      await page
        .getByText('Where the time went: “virtual threads with JPA” spends 100 µs more in <img src=x>')
        .click();
      const why = page.locator('[data-why]');
      expect(await why.locator('[data-cost] th').allTextContents()).toEqual([
        '<img src=x>shop',
        'All of shop',
      ]);
      const isGrey = async (name: string): Promise<boolean> => {
        const fill = await frameOf(page, name)
          .locator('rect')
          .evaluate((rect) => getComputedStyle(rect).fill);
        return new Set(fill.match(/\d+/g)).size === 1;
      };
      await expect.poll(() => isGrey('Loader.load')).toBe(true);
      await expect.poll(() => isGrey('<img src=x>')).toBe(false);
      expect(await why.locator('img').count()).toBe(0);
      expect(await violations(page)).toEqual([]);

      await why.getByLabel('Flame graph of', { exact: false }).first().selectOption({ index: 1 });
      await frameOf(page, '<img src=x>').waitFor({ state: 'detached' });
    }));

  test('a figure says where its server spent much of the window collecting', () =>
    onProfiles(async (page) => {
      await page.getByRole('img', { name: 'garbage collection paused it 35% of the time' }).waitFor();
    }));

  test('time in the JDK counts for the library that called it', () =>
    onProfiles(async (page) => expect(await paragraph(page, 'Hibernate:')).toBe('Hibernate: 75%')));

  test('a distance chart has a column for each round trip', () =>
    onProfiles(async (page) => {
      const table = await page.locator('figure table').textContent();
      expect(table).toMatch(/Round trip \(ms\)[^]*0\.3[^]*20[^]*170/);
      expect(table).toContain('58.8');
    }));
});

describe('a study of steps', () => {
  const onSteps = (use: (page: Page) => Promise<void>) => visit(browser, `${site.url}steps/`, use);

  test('a difference shows the lines that changed, and no file that both share', () =>
    onSteps(async (page) => {
      const blocks = await page.locator('pre.language-diff').allInnerTexts();
      expect(blocks).toHaveLength(1);
      expect(blocks[0]).toMatch(/^- +\.log\(\)/m);
      expect(blocks[0]).not.toContain('import');
    }));

  test('an overview draws its first metric to scale, and labels the original', () =>
    onSteps(async (page) => {
      const row = (variant: string) => page.locator(`[data-overview] [data-variant="${variant}"]`);
      const width = async (variant: string) => (await row(variant).locator('th span').boundingBox())!.width;
      expect((await width('mvc')) / (await width('meltdown'))).toBeCloseTo(4, 1);
      expect(await textOf(row('mvc'))).toMatch(/2,000 req\/s\s+original 123 req\/s/);
      expect(await textOf(row('meltdown'))).not.toContain('original');
    }));

  test("a scorecard gives an overview's figures, with a bar in each column", () =>
    onSteps(async (page) => {
      const cell = (table: string, variant: string) =>
        page.locator(`[data-${table}] [data-variant="${variant}"] td`);
      const width = async (variant: string) =>
        (await cell('scorecard', variant).first().locator('> span').last().boundingBox())!.width;
      expect((await width('mvc')) / (await width('meltdown'))).toBeCloseTo(4, 1);
      expect(await textOf(cell('scorecard', 'meltdown').last())).toContain(
        await textOf(cell('overview', 'meltdown').last()),
      );
    }));

  test('a pass tells what was found from nothing found, and from no result', () =>
    onSteps(async (page) => {
      const found = (variant: string) => textOf(page.locator(`[data-pass] [data-variant="${variant}"] td`));
      expect(await found('meltdown')).toBe('299 in 300 requests: Thread.sleep');
      expect(await found('meltdown-isolated')).toBe('Nothing in 300 requests');
      expect(await found('step1-log')).toBe('not measured');
    }));

  test('the highest load under a limit names the level that missed it', () =>
    onSteps(async (page) => expect(await paragraph(page, 'Highest:')).toBe('Highest: 6,000 (not 8,000)')));

  test('a checklist puts the largest gain first', () =>
    onSteps(async (page) =>
      expect(await page.locator('[data-checklist] li').allInnerTexts()).toEqual([
        expect.stringMatching(/^Isolate: 3×/),
        expect.stringMatching(/^Remove: 1×/),
      ]),
    ));
});

describe('a self-driving study', () => {
  const onDriven = (use: (page: Page) => Promise<void>) => visit(browser, `${site.url}driven/`, use);

  test('the run bar names no load generator', () =>
    onDriven(async (page) => {
      await unfold(page);
      expect(await textOf(page.locator('dt:text-is("CPU split") + dd'))).toBe(
        'The program, which makes its own load, on CPU 0, 1',
      );
    }));

  test('limits are marked to scale, and the lower of ceiling and source is what can be reached', () =>
    onDriven(async (page) => {
      const row = (variant: string) => page.locator(`[data-overview] [data-variant="${variant}"]`);
      const mark = async (variant: string, limit: string) =>
        parseFloat(
          await row(variant)
            .locator(`[data-limit="${limit}"]`)
            .evaluate(({ style }) => style.left),
        );
      expect(await mark('custom-fan-out', 'ceiling')).toBe(100);
      expect(await mark('no-fan-out', 'ceiling')).toBe(50);
      expect(await mark('custom-fan-out', 'ordered_window')).toBeCloseTo(60, -1);
      expect(await row('backpressured').locator('[data-limit="ordered_window"]').count()).toBe(0);
      expect(await textOf(row('virtual-threads'))).toMatch(/10,000 items\/s.*none\s+100%/s);
      expect(await textOf(row('no-fan-out'))).toMatch(/100%$/);
    }));

  test('a timeline draws counters as rates and gauges as they are', () =>
    onDriven(async (page) => {
      const cells = (panel: string) => page.locator(`[data-panel="${panel}"] td`).allTextContents();
      await page.locator('[data-panel="Throughput"] [data-line="Final stage"]').waitFor();
      expect(await cells('Throughput')).toEqual(['200', '400']);
      expect(await cells('Backlog')).toEqual(['5', '7']);
      await page.locator('[data-panel="Throughput"] [data-point]').first().click();
      await page.getByText('--variant custom-fan-out --scenario as-run').waitFor();
      await page.getByRole('combobox', { name: 'Variant' }).selectOption('no-fan-out');
      expect(await page.getByText('Not measured on this class').count()).toBe(2);
    }));

  test('a balance gives the least and the most of its parts', () =>
    onDriven(async (page) => {
      const row = (variant: string) => textOf(page.locator(`[data-balance] [data-variant="${variant}"]`));
      expect(await row('custom-fan-out')).toMatch(/20 items\/s\s+80 items\/s/);
      expect(await row('no-fan-out')).toContain('not measured');
    }));
});

describe('a ranking', () => {
  const onRanked = (use: (page: Page) => Promise<void>) => visit(browser, `${site.url}ranked/`, use);
  const orderOn = (page: Page) =>
    page
      .locator('[data-ranking] [data-variant]')
      .evaluateAll((rows) => rows.map((row) => row.getAttribute('data-variant')).join(' '));
  const rowOf = (page: Page, table: string, variant: string) =>
    textOf(page.locator(`[data-${table}] [data-variant="${variant}"]`));

  test('shares a rank, puts a failure last whatever it is sorted by, and keeps its order in the URL', () =>
    onRanked(async (page) => {
      expect(await orderOn(page)).toBe('actix go mvc-virtual quarkus webflux node python');
      expect(await rowOf(page, 'ranking', 'quarkus')).toMatch(/^Quarkus\s+Rank\s+=3\s+400\sµs\s+2×/);
      expect(await rowOf(page, 'ranking', 'python')).toMatch(/^Python(\s+failed)+$/);
      expect(await violations(page)).toEqual([]);
      await page.getByRole('button', { name: 'Memory' }).click();
      await page.reload();
      await expect.poll(() => orderOn(page)).toBe('node webflux mvc-virtual quarkus go actix python');
    }));

  test("gives instances for the reader's rate, and each profile's kinds of work", () =>
    onRanked(async (page) => {
      const rate = page.getByLabel('Requests a second at your peak');
      await rate.fill('10,000');
      await expect.poll(() => rowOf(page, 'sizing', 'go')).toMatch(/^Go\s+5\s+500\sMB$/);
      await rate.fill('many');
      await page.getByText('Enter a number above 0').waitFor();
      expect(await rowOf(page, 'cpu-by-kind', 'go')).toMatch(/^Go\s+200\sµs\s+–\s+50\s+–\s+150\s/);
    }));

  test('is on the home page', () =>
    visit(browser, site.url, async (page) => expect(await orderOn(page)).toMatch(/^actix go /)));
});
