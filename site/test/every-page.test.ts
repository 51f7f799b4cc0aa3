/** What must be true of each published page. */
import type { Browser, Page } from 'playwright-core';
import { afterAll, beforeAll, expect, test } from 'vitest';
import { forTier, oneOfEach } from '../../experiments/lab/checks/tier.ts';
import { DESKTOP, PHONE, chartsDrawn, layoutFaults, offScreen, violations } from './support/audit.ts';
import { overflowsSideways, visit } from './support/browser.ts';
import { launchBrowser } from './support/launch.ts';
import { sharedSite } from './support/shared-build.ts';

const LOOKS = [
  { colorScheme: 'light', viewport: PHONE },
  { colorScheme: 'dark', viewport: DESKTOP },
] as const;

/** The rules of axe's that depend on colour or width. */
const LOOK_RULES = ['color-contrast', 'link-in-text-block', 'scrollable-region-focusable'];

/** Pages in one folder, such as the write-ups or the histories, are made from the same parts. */
const kindOf = (address: string): string => address.replace(/(?<=\/)[^/]+\/$/, '*');

const site = sharedSite();
const firstOfKind = oneOfEach(site.pages, kindOf);
let browser: Browser;

beforeAll(async () => {
  expect(site.pages).toContain('');
  browser = await launchBrowser();
});

afterAll(() => browser?.close());

test.each(forTier(site.pages, kindOf))(
  '/%s loads without an error, fits and passes axe, on a light phone and a dark desktop',
  { timeout: 300_000 },
  async (address) => {
    // Side by side, since each spends much of its time waiting for charts and for the network to rest.
    await Promise.all(
      LOOKS.map((look) => {
        // The desktop gets every rule on every page, and the phone on one page of each kind.
        const rules = look.viewport === DESKTOP || firstOfKind.includes(address) ? undefined : LOOK_RULES;
        const check = async (page: Page) => {
          await chartsDrawn(page);
          expect.soft(await page.locator('h1').count(), look.colorScheme).toBe(1);
          expect.soft(await overflowsSideways(page), look.colorScheme).toBe(false);
          expect.soft(await offScreen(page), look.colorScheme).toEqual([]);
          expect.soft(await layoutFaults(page), look.colorScheme).toEqual([]);
          expect.soft(await violations(page, rules), look.colorScheme).toEqual([]);
        };
        return visit(browser, site.url + address, check, look);
      }),
    );
  },
);
