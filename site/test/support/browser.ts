import { type Browser, type BrowserContextOptions, type Locator, type Page, chromium } from 'playwright-core';
import { expect } from 'vitest';
import which from 'which';

const NAMES = ['chromium', 'chromium-browser', 'google-chrome'];

export function launchBrowser(): Promise<Browser> {
  const executablePath =
    process.env.CHROMIUM || NAMES.map((name) => which.sync(name, { nothrow: true })).find(Boolean);
  if (!executablePath) throw new Error('No Chromium was found. Install it, or set CHROMIUM to its path.');
  return chromium.launch({ executablePath, args: ['--disable-gpu', '--disable-quic'] });
}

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
      if (['error', 'warning'].includes(message.type())) problems.push(message.text());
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
