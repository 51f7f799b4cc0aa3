/** What the site's targets are measured with. Tests use the parts that take no timing. */
import path from 'node:path';
import { readFileSync } from 'node:fs';
import { AxeBuilder } from '@axe-core/playwright';
import type { Browser, Page } from 'playwright-core';
import type { Site } from './site.ts';

export const SCRIPT_BUDGET_BYTES = 250_000;
export const PHONE = { width: 360, height: 740 };
/** Up to this width, Docusaurus takes a window for a phone's. */
const NARROW_PX = 996;
export const DESKTOP = { width: 1350, height: 940 };

/** The window in which a study's first figure must begin this near the top, and its page be at most this long. */
export const LAYOUT = { viewport: { width: 1350, height: 900 }, firstFigurePx: 700, heightPx: 8000 };

/** What a write-up may open with. */
export const FIGURES = 'figure[id^="chart-"], [data-scorecard], [data-ranking]';

export const studyPages = ({ pages }: Site): string[] =>
  pages.filter((page) => /^docs\/studies\/./.test(page));

export async function chartsDrawn(page: Page): Promise<void> {
  await page.waitForSelector('html[data-has-hydrated="true"]');
  // A narrow window draws a chart only once it is near.
  if (page.viewportSize()!.width <= NARROW_PX) {
    const top = await page.evaluate(() => scrollY);
    for (const chart of await page
      .getByText('Loading the chart')
      .filter({ visible: true })
      .elementHandles()) {
      await chart.evaluate((place) => (place as Element).scrollIntoView());
      await chart.waitForElementState('hidden');
    }
    await page.evaluate((y) => scrollTo(0, y), top);
  }
  await page.waitForFunction(() => !document.body.innerText.includes('Loading the chart'), null, {
    polling: 200,
  });
}

/** A line for each rule of axe's that the page breaks, as it stands. `rules` names the only ones to try. */
export async function violations(page: Page, rules?: string[]): Promise<string[]> {
  // The newer mode is for frames of other origins. It opens a second page, and sends it every node.
  const found = await new AxeBuilder({ page })
    .setLegacyMode()
    .options({ resultTypes: ['violations'], ...(rules && { runOnly: rules }) })
    .analyze();
  return found.violations.map(({ id, nodes }) => `${id}: ${nodes.length} × ${nodes[0]?.html.slice(0, 200)}`);
}

export function layoutOf(page: Page): Promise<{ firstFigurePx: number; heightPx: number }> {
  return page
    .locator(FIGURES)
    .first()
    .evaluate((figure) => ({
      firstFigurePx: Math.round(figure.getBoundingClientRect().top + scrollY),
      heightPx: document.documentElement.scrollHeight,
    }));
}

/** What can be seen and reaches past the window's side. Code and tables of figures scroll, and may. */
export function offScreen(page: Page): Promise<string[]> {
  return page.locator('main *:not(pre *, table *)').evaluateAll((all) =>
    all
      .filter((each) => each.checkVisibility())
      .filter((each) => {
        const { left, right, width } = each.getBoundingClientRect();
        return width > 0 && (left < -1 || right > document.documentElement.clientWidth + 1);
      })
      .map((each) => each.outerHTML.slice(0, 120)),
  );
}

/** Text that ends in an ellipsis for lack of room, and ids that stand twice. */
export function layoutFaults(page: Page): Promise<string[]> {
  return page.locator('main *').evaluateAll((all) => {
    const ids = all.map(({ id }) => id).filter(Boolean);
    const cutOff = all.filter(
      (each) => getComputedStyle(each).textOverflow === 'ellipsis' && each.scrollWidth > each.clientWidth,
    );
    return [
      ...ids.filter((id, at) => ids.indexOf(id) < at),
      ...cutOff.flatMap(({ textContent }) => textContent || []),
    ];
  });
}

export interface Weight {
  /** The scripts that the page asks for before the chart library's files, or all where it has no chart. */
  scriptBytes: number;
  /** Those scripts' files. */
  scripts: string[];
  /** The page and all that it loads, until its charts are drawn. */
  totalBytes: number;
}

/** Notes the scripts that are added together, as the files of one `import()` are. The times of their fetches vary. */
const NOTE_SCRIPTS = `
  window.scriptBatches = [];
  new MutationObserver((records) => {
    const added = records.flatMap((record) => [...record.addedNodes]);
    scriptBatches.push(added.filter((node) => node.nodeName === 'SCRIPT' && node.src).map((node) => node.src));
  }).observe(document, { childList: true, subtree: true });`;

/** Gzipped, for a reader who does not scroll. */
export async function weigh(browser: Browser, site: Site, address: string): Promise<Weight> {
  const page = await browser.newPage({ viewport: DESKTOP });
  await page.addInitScript(NOTE_SCRIPTS);
  await page.goto(site.url + address);
  await chartsDrawn(page);
  await page.waitForLoadState('networkidle');
  const batches = await page.evaluate<string[][]>('scriptBatches');
  const loads = await page.evaluate(() =>
    (performance.getEntries() as PerformanceResourceTiming[])
      .filter(({ entryType }) => entryType === 'navigation' || entryType === 'resource')
      .map(({ name, encodedBodySize }) => ({ name, encodedBodySize })),
  );
  await page.close();
  const fileOf = (url: string): string => path.join(site.dir, url.slice(site.url.length));
  const isCharts = (url: string): boolean => readFileSync(fileOf(url)).includes('recharts-surface');
  const charts = batches.findIndex((batch) => batch.some(isCharts));
  // Were the library to come with the site's or the page's own script, it would count.
  const isLazy = charts >= 0 && batches[charts]!.every((url) => /\/\d+\.\w+\.js$/.test(url));
  const later = isLazy ? batches.slice(charts).flat() : [];
  const bytesOf = (some: typeof loads): number => some.reduce((sum, load) => sum + load.encodedBodySize, 0);
  const scripts = loads.filter(({ name }) => name.endsWith('.js') && !later.includes(name));
  return {
    scriptBytes: bytesOf(scripts),
    scripts: scripts.map(({ name }) => fileOf(name)),
    totalBytes: bytesOf(loads),
  };
}
