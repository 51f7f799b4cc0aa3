/** Searching and following links, which work differently on the built site and under `npm start`. */
import type { Browser, Locator, Page } from 'playwright-core';
import { afterAll, beforeAll, describe, expect, test } from 'vitest';
import { shownVerdicts, unfold, visit } from './support/browser.ts';
import { startDevServer } from './support/dev-server.ts';
import { launchBrowser } from './support/launch.ts';
import { sharedSite } from './support/shared-build.ts';

const STUDY = 'docs/studies/actix-web/';
const PATIENT = { timeout: 30_000 };
let browser: Browser;

beforeAll(async () => {
  browser = await launchBrowser();
});

afterAll(() => browser?.close());

/** Just below the navbar. */
async function expectAtTop(target: Locator): Promise<void> {
  const isAtTop = (): Promise<boolean> =>
    target.evaluate((element) => {
      const { top } = element.getBoundingClientRect();
      return top >= document.querySelector('.navbar')!.clientHeight - 1 && top < 150;
    });
  await expect.poll(isAtTop, PATIENT).toBe(true);
}

describe.each([
  { name: 'the built site', start: async () => ({ url: sharedSite().url, close: async () => {} }) },
  { name: 'npm start', start: startDevServer },
])('$name', ({ start }) => {
  let url: string;
  beforeAll(async () => {
    const server = await start();
    url = server.url;
    return server.close;
  });
  const on = (address: string, use: (page: Page) => Promise<void>) => visit(browser, url + address, use);

  test('search finds code, phrases, questions, findings and Korean, and is worked by keyboard', () =>
    on('docs/credits/', async (page) => {
      const box = page.getByRole('combobox', { name: 'Search' });
      const options = page.getByRole('listbox').getByRole('option');
      await page.keyboard.press('Control+k');
      for (const [query, found] of [
        ['log()', /log\(\)/],
        ['"virtual threads"', /virtual threads/i],
        ['virtual threads?', /virtual threads/i],
        ['"a new grpc client for each request is far"', /^Does not hold: /],
        ['김병부', /김병부/],
        ['Sixteen lanes', /Sixteen lanes/],
      ] as const) {
        await page.keyboard.insertText(query);
        await expect.poll(() => options.first().innerText(), PATIENT).toMatch(found);
        await box.clear();
      }
      await box.fill('Sixteen lanes');
      await page.keyboard.press('Escape');
      expect(await options.count()).toBe(0);
      for (const key of ['ArrowDown', 'Enter']) await page.keyboard.press(key);
      await expectAtTop(page.locator('[data-finding]', { hasText: 'Sixteen lanes' }));
    }));

  test('a search has an address', () =>
    on('search/?q=jackknife', async (page) => {
      await page.locator('main li a').first().click();
      await page.waitForURL(/\/fork\/docs\/method\/claims\/#/);
    }));

  test('a link to a claim opens at its card, and so does the plot of claims after a chart was changed', () =>
    on(`${STUDY}#claim-atomic-is-free`, async (page) => {
      await expectAtTop(page.locator('#claim-atomic-is-free'));
      await unfold(page);
      const log = page.getByLabel('Log scale', { exact: true }).first();
      await log.click();
      await page.locator('[data-mark="limit-near-12k"] a').click();
      await expectAtTop(page.locator('#claim-limit-near-12k'));
      expect(page.url()).toMatch(/\/docs\/studies\/actix-web\/\?.*\.log=.#claim-limit-near-12k$/);
    }));

  test('a shared scoreboard opens in view, the tally filters it, and “All claims” clears it', () =>
    on('?verdict=holds&study=actix-web', async (page) => {
      const verdicts = async () =>
        new Set((await shownVerdicts(page.locator('main'))).map(([, each]) => each));
      const board = page.locator('#scoreboard');
      await expectAtTop(board);
      expect(await verdicts()).toEqual(new Set(['holds']));

      const badge = page.locator('[data-tally="does-not-hold"]');
      await badge.click();
      await page.getByText(new RegExp(`^${/\d+/.exec(await badge.innerText())} of \\d+ claims`)).waitFor();
      expect(await verdicts()).toEqual(new Set(['does-not-hold']));
      await expectAtTop(board);

      await page.getByRole('link', { name: /^All \d+ claims/ }).click();
      await page.getByText(/^(\d+) of \1 claims/).waitFor();
      await expectAtTop(board);
    }));
});

test('a shared chart opens in view, though the run that it names changes the page above it', () =>
  visit(
    browser,
    `${sharedSite('flipped').url}${STUDY}?runner=2-vcpu&run=first&grpc-mean_ms.metric=p99_ms`,
    async (page) => {
      await page.locator('[data-run="first"]').waitFor();
      await expectAtTop(page.locator('#chart-grpc-mean_ms'));
    },
  ));
