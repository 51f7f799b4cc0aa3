/** Wherever the built site states a cell's figure, it is the same figure. */
import type { Browser } from 'playwright-core';
import { afterAll, beforeAll, expect, test } from 'vitest';
import { studyPages } from './support/audit.ts';
import { launchBrowser } from './support/launch.ts';
import { sharedSite } from './support/shared-build.ts';

const site = sharedSite();
let browser: Browser;

beforeAll(async () => {
  browser = await launchBrowser();
});

afterAll(() => browser?.close());

/** The figures in "≥ 3 ms", "3 ms against 5 ms" or "p99 was at least 3 ms for A, against 5 ms for B". */
function figuresIn(text: string): string[] {
  const stated = text.replace(/^.*? was /, '').replaceAll('at least', '≥');
  return stated
    .split(/,? against /)
    .flatMap((part) => /^(≥\s)?[\d,.]*\d/.exec(part)?.[0].replace(/\s/, '') ?? []);
}

test('no two places give different figures for one cell', async () => {
  const page = await browser.newPage({ javaScriptEnabled: false });
  const stated = new Map<string, string[]>();
  for (const address of ['', 'docs/which-should-i-use/', ...studyPages(site)]) {
    await page.goto(site.url + address);
    const places = await page.locator('[data-cells]').evaluateAll((all) =>
      all.map((each) => ({
        id: each.getAttribute('data-cells')!,
        study: each.closest('[data-about]')?.getAttribute('data-about'),
        text: each.textContent,
      })),
    );
    for (const { id, study, text } of places) {
      const [metric, ...cells] = id.replace(/\^\S+/g, '').split(' ');
      // A ratio of ratios states its figures in another order.
      for (const [index, figure] of cells.length > 2 ? [] : figuresIn(text).entries()) {
        const key = `${study ?? address.split('/').at(-2)} ${metric} ${cells[index]}`;
        stated.set(key, [...(stated.get(key) ?? []), figure]);
      }
    }
  }
  await page.close();
  expect([...stated.values()].filter(({ length }) => length > 2).length).toBeGreaterThan(50);
  expect([...stated].filter(([, figures]) => new Set(figures).size > 1)).toEqual([]);
});
