import { readFileSync } from 'node:fs';
import type { Browser, BrowserContextOptions, Locator, Page } from 'playwright-core';
import { expect } from 'vitest';

/** Runs `use` on the loaded page, and fails on any console or hydration error and any request to another origin. */
export async function visit(
  browser: Browser,
  url: string,
  use: (page: Page) => Promise<void>,
  options: BrowserContextOptions = {},
): Promise<void> {
  const context = await browser.newContext(options);
  const problems: string[] = [];
  try {
    const { origin } = new URL(url);
    await context.route(
      (target) => target.origin !== origin,
      (route) => {
        problems.push(`request to ${route.request().url()}`);
        return route.abort();
      },
    );
    const page = await context.newPage();
    page.on('pageerror', (error) => problems.push(error.message));
    page.on('console', (message) => {
      if (['error', 'warning'].includes(message.type()))
        problems.push(`${message.text()} (${message.location().url})`);
    });
    await page.goto(url);
    if (options.javaScriptEnabled !== false) await page.waitForSelector('html[data-has-hydrated="true"]');
    await use(page);
    await page.waitForLoadState('networkidle');
    expect(problems).toEqual([]);
  } finally {
    await context.close();
  }
}

/** Each claim inside `scope` with the verdict that it shows, in the page's order. */
export function shownVerdicts(scope: Locator): Promise<[claim: string, verdict: string][]> {
  return scope
    .locator('[data-claim]')
    .evaluateAll((claims) =>
      claims.map((claim): [string, string] => [
        claim.getAttribute('data-claim') ?? '',
        claim.querySelector('[data-verdict]')?.getAttribute('data-verdict') ?? '',
      ]),
    );
}

export function overflowsSideways(page: Page): Promise<boolean> {
  return page.evaluate(() => document.documentElement.scrollWidth > document.documentElement.clientWidth);
}

export const chartOf = (page: Page, scenario: string): Locator =>
  page.locator(`figure[data-scenario="${scenario}"]`);

export const lineOf = (chart: Locator, variant: string, original = false): Locator =>
  chart.locator(`[data-line="${variant}"][data-original="${original}"]`);

export const textOf = async (locator: Locator): Promise<string> =>
  (await locator.innerText()).replaceAll('\u00a0', ' ');

/** The text of the file that a click downloads. */
export async function downloaded(button: Locator): Promise<string> {
  const [download] = await Promise.all([button.page().waitForEvent('download'), button.click()]);
  return readFileSync(await download.path(), 'utf8');
}

/** A chart's checkbox for a variant. */
export const switchOf = (chart: Locator, variant: string): Locator =>
  chart.locator(`label:has([data-name="${variant}"]) input`).first();

/** Opens all that is one click away. */
export async function unfold(page: Page): Promise<void> {
  await page.locator('details[data-more]').evaluateAll((all: HTMLDetailsElement[]) => {
    for (const each of all) each.open = true;
  });
}

/** As `visit`, with everything unfolded. */
export const visitOpen: typeof visit = (browser, url, use, options) =>
  visit(browser, url, (page) => unfold(page).then(() => use(page)), options);
