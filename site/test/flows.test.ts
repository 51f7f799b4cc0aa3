/** What a reader does across pages and runs, on invented ones. */
import path from 'node:path';
import { mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import Papa from 'papaparse';
import type { Browser, Page } from 'playwright-core';
import { afterAll, beforeAll, describe, expect, test } from 'vitest';
import { type Row, formatResults, judge, summarize } from '#analysis';
import { validateData } from '#store';
import { PHONE, chartsDrawn, violations } from './support/audit.ts';
import {
  chartOf,
  downloaded,
  lineOf,
  overflowsSideways,
  shownVerdicts,
  switchOf,
  textOf,
  unfold,
  visit,
  visitOpen,
} from './support/browser.ts';
import { launchBrowser } from './support/launch.ts';
import { sharedSite } from './support/shared-build.ts';
import { STUDY } from './support/synthetic.ts';
import { FLIPPED_CLAIM, syntheticHistory } from './support/synthetic-history.ts';

const WRITE_UP = `docs/studies/${STUDY}/`;
const GUIDE = 'docs/which-should-i-use/';

const scratch = mkdtempSync(path.join(tmpdir(), 'loadbearing-data-'));
const runs = syntheticHistory();
const site = sharedSite('flipped');
let browser: Browser;

beforeAll(async () => {
  browser = await launchBrowser();
});

afterAll(async () => {
  await browser?.close();
  rmSync(scratch, { recursive: true });
});

const on = (address: string, use: (page: Page) => Promise<void>) =>
  visitOpen(browser, site.url + address, use);
const rowsOf = (csv: string) =>
  Papa.parse<Record<string, string>>(csv, { header: true, skipEmptyLines: true }).data;
const showsRun = (page: Page, id: string) => page.locator(`[data-run="${id}"]`).waitFor();

describe('a flipped verdict', () => {
  test.each(['', GUIDE, WRITE_UP])('is warned of at /%s, for its own class only', (address) =>
    on(address, async (page) => {
      const flips = page.locator('[data-flips]');
      const advice = page
        .getByText(/One (HTTP\/2 )?connection carries/)
        .or(page.getByText('Share one gRPC client.'));
      expect(await flips.count()).toBe(0);
      expect(await advice.count()).toBeGreaterThan(0);

      await page.getByLabel('Runner').selectOption('2-vcpu');
      await flips.locator('summary').click();
      expect(await textOf(flips)).toContain('“Does not hold” in the run of 2026-02-01, and now “Holds”');
      // The two older runs decide one more claim together, which the newest, of another method, leaves open.
      expect(await textOf(flips)).toContain('“Holds” in the run of 2026-02-01, and now “Inconclusive”');
      expect(await flips.locator('li').count()).toBe(2);
      expect(await advice.count()).toBe(0);
      expect(await violations(page)).toEqual([]);

      await flips.locator('li', { hasText: 'Does not hold' }).getByRole('link').click();
      await page.waitForURL(`**/history/${STUDY}/?runner=2-vcpu#claim-${FLIPPED_CLAIM}`);
    }),
  );

  test('has a history whose line breaks where the method changed', () =>
    on(`history/${STUDY}/?runner=2-vcpu`, async (page) => {
      const chart = page.locator(`[data-history="${FLIPPED_CLAIM}"]`);
      await chart.locator('[data-line] > g').nth(2).waitFor();
      const paths = await chart
        .locator('.recharts-line-curve')
        .evaluateAll((all) => all.map((each) => each.getAttribute('d')!));
      expect(paths.map((d) => d.split('L').length)).toEqual([2, 1]);
      expect(await textOf(page.getByRole('row', { name: '3: 2026-03-01' }))).toMatch(/method$/);
      const rows = rowsOf(await downloaded(chart.getByText('Download CSV')));
      expect(rows.map(({ note }) => note)).toEqual(['Does not hold', 'Does not hold', 'Holds']);

      await page.getByRole('link', { name: '1: 2026-01-01' }).click();
      await showsRun(page, 'first');
      await page.getByText('not the main run on this class').waitFor();
    }));
});

test.each([
  ['run=first', /^This is the separate run of 2026-01-01 \(2 vCPUs\)/],
  ['run=gone', /^This study has no run “gone”.* This is the main run of/],
])('a link to a claim with %s names the run at the claim', (query, words) =>
  on(`${WRITE_UP}?${query}#claim-${FLIPPED_CLAIM}`, async (page) => {
    await expect.poll(() => textOf(page.locator(`#claim-${FLIPPED_CLAIM} [data-other-run]`))).toMatch(words);
  }),
);

describe('the scoreboard', () => {
  test('filters by study, verdict and runner, and keeps them in the URL', () =>
    on('', async (page) => {
      await page.getByLabel('Runner').selectOption('2-vcpu');
      await page.getByLabel('Verdict').selectOption('holds');
      await page.reload();
      const holding = judge(runs.newest).filter(({ verdict }) => verdict === 'holds');
      await expect
        .poll(() => shownVerdicts(page.locator('main')))
        .toEqual(holding.map(({ claim }) => [claim, 'holds']));
      await page.getByLabel('Study').selectOption('webflux-tuning');
      await page.getByText(/^0 of \d+ claims/).waitFor();
      await page.getByLabel('Verdict').selectOption('');
      await page
        .getByText('npm run bench -- run webflux-tuning --profile standard --runner 2-vcpu')
        .waitFor();
      expect(await page.locator('[data-study]').count()).toBe(1);
    }));

  test('ignores what it does not know in a URL', () =>
    on('?study=x&verdict=constructor&runner=__proto__', async (page) => {
      await page.getByText(/^(\d+) of \1 claims/).waitFor();
    }));
});

describe('a chart', () => {
  test('keeps its whole state in the URL, and leaves the other charts alone', () =>
    on(WRITE_UP, async (page) => {
      const chart = chartOf(page, 'fast');
      await chart.getByLabel('Metric').selectOption('p99_ms');
      await chart.getByLabel('Log scale', { exact: true }).check();
      await chart.getByLabel('Log scale', { exact: true }).hover();
      const scrolled = await page.evaluate(() => scrollY);
      await chart.getByLabel('Log scale', { exact: true }).uncheck();
      expect(await page.evaluate(() => scrollY)).toBe(scrolled);
      await switchOf(chart, 'count').uncheck();
      await chart.getByText('Table', { exact: true }).click();
      await chart.getByLabel('Run').selectOption('2-vcpu/second');
      await showsRun(page, 'second');
      const before = await textOf(chart.locator('table'));

      await page.reload();
      await showsRun(page, 'second');
      await lineOf(chart, 'health').waitFor();
      await unfold(page);
      expect(await textOf(chart.locator('figcaption'))).toContain('p99 latency');
      expect(await textOf(chart.locator('table'))).toBe(before);
      expect(await lineOf(chart, 'count').count()).toBe(0);
      expect(await chart.getByLabel('Log scale', { exact: true }).isChecked()).toBe(false);
      expect(await chartOf(page, 'grpc').getByLabel('Metric').inputValue()).toBe('mean_ms');
    }));

  test('downloads the figures of the run shown', () =>
    on(`${WRITE_UP}?runner=2-vcpu`, async (page) => {
      await showsRun(page, 'newest');
      const rows = rowsOf(await downloaded(chartOf(page, 'grpc').getByText('Download CSV')));
      const row = rows.find((each) => each.series === 'grpc-per' && each['Offered load (req/s)'] === '1000')!;
      const cell = summarize(runs.newest).find(
        ({ variant, load }) => variant === 'grpc-per' && load === 1000,
      )!;
      expect(row.from).toBe('2-vcpu newest');
      expect(Number(row['Mean latency (ms)'])).toBeCloseTo(cell.metrics.mean_ms!.value, 4);
      expect(Number(row.high_95)).toBeCloseTo(cell.metrics.mean_ms!.high!, 4);
    }));

  test('leads from a point to its source, machine, command and workflow', () =>
    on(WRITE_UP, async (page) => {
      await lineOf(chartOf(page, 'fast'), 'health').locator('[data-point="150000"]').click();
      const details = page.getByRole('group', { name: 'The point chosen' });
      const text = await textOf(details);
      expect(text).toContain('generator-bound: the load generator was at its limit');
      expect(text).toContain('Test CPU');
      expect(text).toContain(
        `run ${STUDY} --variant health --scenario fast --profile standard --runner 4-core`,
      );
      expect(await details.getByText('dispatch the workflow').getAttribute('href')).toBe(
        'https://github.com/example/fork/actions/workflows/benchmark.yml',
      );
      await details.getByText('Source of health').click();
      await details.locator('.token.keyword').first().waitFor();
      expect(await violations(page)).toEqual([]);
    }));

  test('opens and closes a point by keyboard', () =>
    on(WRITE_UP, async (page) => {
      const chart = chartOf(page, 'fast');
      await chart.getByText('Table', { exact: true }).press('Enter');
      await page.keyboard.press('Tab');
      await page.keyboard.press('Tab');
      await page.keyboard.press('Enter');
      await chart.locator('[aria-label="The point chosen"]:focus').waitFor();
      await page.keyboard.press('Escape');
      await chart.locator('td button:focus').waitFor();
      expect(await chart.getByLabel('The point chosen').count()).toBe(0);
    }));

  test('draws latency by percentile, at any load', () =>
    on(WRITE_UP, async (page) => {
      const chart = page.locator('[data-percentiles]');
      await chart.getByLabel('Scenario and load').selectOption('fast@10000');
      const rows = rowsOf(await downloaded(chart.getByText('Download CSV'))).filter(
        ({ series }) => series === 'health',
      );
      const { metrics } = summarize(runs.larger).find(
        ({ variant, load }) => variant === 'health' && load === 10_000,
      )!;
      expect(rows.map((row) => row.Percentile)).toEqual(['p50', 'p75', 'p95', 'p99', 'p99.9']);
      expect(Number(rows[3]!['Latency (ms)'])).toBeCloseTo(metrics.p99_ms!.value, 4);
    }));

  test('says so when the URL names a run that is not there', () =>
    on(`${WRITE_UP}?run=gone&fast-mean_ms.metric=nope&fast-mean_ms.point=x`, async (page) => {
      expect(await textOf(page.getByRole('alert'))).toContain('no run “gone”');
      await lineOf(chartOf(page, 'fast'), 'health').waitFor();
    }));
});

describe('the calculator', () => {
  test('names the ceiling and the bottleneck, and refuses what is no number', () =>
    on(GUIDE, async (page) => {
      const answer = () => textOf(page.getByRole('form', { name: 'Ceiling calculator' }).getByRole('status'));
      await page.getByLabel('Round trips').fill('6');
      await page.getByLabel('Latency of each').fill('170');
      expect(await answer()).toContain('At most 9.8 req/s. The bottleneck: the pool.');
      await page.getByLabel('Threads that block').fill('4');
      await page.reload();
      await expect
        .poll(answer)
        .toMatch(/At most 3.92 req\/s. The bottleneck: the threads.[^]*next limit is the pool, at 9.8/);
      await page.getByLabel('Threads that block').fill('');
      await page.getByLabel('Pool size').fill('');
      expect(await answer()).toContain('no ceiling');
      for (const bad of ['', '0', '-1', '1,5,0', 'Infinity']) {
        await page.getByLabel('Latency of each').fill(bad);
        expect(await answer()).toBe('Correct “Latency of each (ms)”.');
        expect(await textOf(page.locator('[aria-invalid="true"] + small'))).toContain('a number above 0');
      }
    }));

  test.each([
    ['stages=3&poolSize=10&latencyMs=5&share=10&held=1&latencyMs2=40&latencyMs3=60', '952'],
    ['stages=2&poolSize=10&latencyMs=20&latencyMs2=20&pool2=1', '250'],
    ['stages=2&poolSize=10&latencyMs=20&pool2=2&pool=1', '500'],
    ['poolSize=1,000&latencyMs=0,5', '2,000,000'],
  ])('gives %s a ceiling of %s', (query, rate) =>
    on(`${GUIDE}?threads=&${query}`, async (page) => {
      await expect
        .poll(() => textOf(page.locator('#calculator [role="status"]')))
        .toContain(`At most ${rate} req/s`);
    }),
  );

  test('adds stages, names the one whose pool runs out, and keeps them in the URL', () =>
    on(`${GUIDE}?threads=&latencyMs=2`, async (page) => {
      const form = page.getByRole('form', { name: 'Ceiling calculator' });
      const answer = () => textOf(form.getByRole('status'));
      await form.getByText('Add a stage').click();
      const second = form.getByRole('group', { name: 'Stage 2' });
      await second.getByLabel('Pool size').fill('50');
      await second.getByLabel('Latency of each').fill('100');
      await second.getByLabel('Share of requests').fill('50');
      expect(await answer()).toContain('At most 1,000 req/s. The bottleneck: the pool of stage 2.');
      await form.getByLabel('Keeps its connection').check();
      await page.reload();
      await expect.poll(answer).toContain('At most 192 req/s. The bottleneck: the pool of stage 1.');
      await form.getByLabel('CPU per request').fill('10');
      expect(await answer()).toContain('At most 100 req/s. The bottleneck: the CPU.');
      await second.getByLabel('Share of requests').fill('101');
      expect(await answer()).toBe('Correct “Share of requests (%)” of stage 2.');
    }));

  test('shows the point that it misses', () =>
    on(GUIDE, async (page) => {
      await page.getByText('that it misses').click();
      const misses = page.getByRole('table', { name: 'misses' }).locator('tbody tr');
      expect(await misses.count()).toBe(1);
      expect(await textOf(misses)).toMatch(
        /Blocking a default worker\s+a wait of 100 ms, at 1,000\s+20\s+10\s+\+100%\s+2\s+1 × 100/,
      );
    }));
});

describe('your results', () => {
  const mine = (change: (row: Row) => Partial<Row> = () => ({})) =>
    formatResults(runs.newest.rows.map((row) => ({ ...row, ...change(row) })));
  const give = (page: Page, content: string | Buffer) =>
    page
      .locator('input[type=file]')
      .setInputFiles({ name: 'mine.csv', mimeType: 'text/csv', buffer: Buffer.from(content) });
  const asExcelInGermany = (csv: string) =>
    `\uFEFFsep=;\r\n${csv
      .replaceAll(',', ';')
      .replace(/(\d)\.(\d)/g, '$1,$2')
      .replaceAll('\n', '\r\n')}`;

  test('dropped on a study, appear in its charts, and are sent nowhere', () =>
    on(WRITE_UP, async (page) => {
      await chartsDrawn(page);
      const requests: string[] = [];
      page.on('request', (request) => requests.push(`${request.method()} ${request.url()}`));
      const dataTransfer = await page.evaluateHandle(
        (text) => {
          const transfer = new DataTransfer();
          transfer.items.add(new File([text], 'results.csv'));
          return transfer;
        },
        mine(({ variant }) => (variant === 'count' ? { variant: 'secret' } : {})),
      );
      await page.dispatchEvent('h1', 'drop', { dataTransfer });
      const chart = chartOf(page, 'fast');
      await chart.locator('[data-line="secret"][data-kind="yours"]').waitFor();
      await chart.locator('[data-line="health"][data-kind="ours"]').waitFor();
      await switchOf(chart, 'health').uncheck();
      expect(page.url()).not.toContain('secret');
      expect(requests.filter((request) => !/^GET \S+\/(assets\/js|img)\/[\w.~]+$/.test(request))).toEqual([]);
      const table = page.locator('[data-comparison] table');
      expect(await table.evaluate(({ scrollWidth, clientWidth }) => scrollWidth - clientWidth)).toBe(0);
      expect(await textOf(table)).toContain('An empty handler');
      await page.getByText('Remove it').click();
      await chart.locator('[data-kind="yours"]').first().waitFor({ state: 'detached' });
    }));

  test('saved by a spreadsheet, give the same figures, and fit a phone', () =>
    visit(
      browser,
      `${site.url}your-results/`,
      async (page) => {
        const figures = async (content: string) => {
          await give(page, content);
          await page.getByLabel('Compare').selectOption('mean_ms');
          const csv = await downloaded(page.locator('[data-comparison]').getByText('Download CSV'));
          await chartsDrawn(page);
          expect(await overflowsSideways(page)).toBe(false);
          expect(await violations(page)).toEqual([]);
          await page.getByText('Remove it').click();
          return csv;
        };
        const plain = await figures(mine());
        expect(await figures(asExcelInGermany(mine()))).toBe(plain);
        const row = rowsOf(plain).find(({ variant, load }) => variant === 'grpc-per' && load === '1000')!;
        expect(Number(row.ours_mean_ms) / Number(row.yours_mean_ms)).toBeCloseTo(20, 3);
      },
      { viewport: PHONE },
    ));

  test('that are bad get the message that validate gives', () =>
    on('your-results/', async (page) => {
      const file = path.join(scratch, 'mine.csv');
      const bad = [
        '',
        mine().slice(0, 1500),
        mine().replace('throughput_rps', 'rps'),
        mine().replace(',ok,,', ',fine,,'),
        Buffer.from(mine(), 'utf16le'),
        'x'.repeat(21 * 2 ** 20),
      ];
      for (const content of bad) {
        writeFileSync(file, content);
        const [problem] = validateData(file).problems;
        await page.locator('input[type=file]').setInputFiles(file);
        await expect
          .poll(() => page.getByRole('alert').textContent())
          .toBe(problem!.replace(/^.*mine\.csv/, 'mine.csv'));
      }
    }));

  test('with a fault in one of the study’s own columns are refused too', () =>
    on('your-results/', async (page) => {
      const { rows, info } = runs.newest;
      const csv = formatResults(
        rows,
        info.plan.metrics.map(({ name }) => name),
      );
      await give(page, `${csv.trimEnd()}oops\n`);
      expect(await textOf(page.getByRole('alert'))).toMatch(/^mine\.csv:\d+: .*oops/);
    }));

  test.each([STUDY, '<b>other</b>'])('of %s keep text as text, and download no formula', (experiment) =>
    on('your-results/', async (page) => {
      const names: Record<string, string> = {
        health: '<img src=x onerror=alert(1)>',
        count: '=1+1',
        sleep: 'a;@SUM(A1)',
      };
      await give(
        page,
        mine(({ variant }) => ({ experiment, variant: names[variant] ?? variant })),
      );
      const comparison = page.locator('[data-comparison]');
      expect(await textOf(comparison)).toContain(names.health);
      expect(await page.locator('main img, main b').count()).toBe(0);
      const buttons = await page.getByText('Download CSV').all();
      const csv = (await downloaded(buttons[0]!)) + (await downloaded(buttons[1] ?? buttons[0]!));
      expect(csv).toContain(`'=1+1`);
      expect(csv).toContain(`a;'@SUM(A1)`);
      expect(csv).not.toMatch(/(^|[,;])"?[=@]/m);
    }),
  );

  test('of another study are not drawn, and the page says where they go', () =>
    on(WRITE_UP, async (page) => {
      await give(
        page,
        mine(() => ({ experiment: 'other' })),
      );
      await page.getByText('rows of “other” are not of this study').waitFor();
      expect(await page.locator('[data-comparison]').count()).toBe(0);
    }));
});
