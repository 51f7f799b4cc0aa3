/** The published write-ups, as a reader meets them: the answer first, a model of why, and prose only with its run. */
import path from 'node:path';
import { readFileSync } from 'node:fs';
import type { Browser, Page } from 'playwright-core';
import { afterAll, beforeAll, describe, expect, test } from 'vitest';
import { DATA_DIR, ROOT, readRuns } from '#store';
import { listedStudies } from '../plugin/listed-studies.ts';
import { writeUpAddress, writtenFor } from '../plugin/write-ups.ts';
import { FIGURES, LAYOUT, PHONE, chartsDrawn, layoutOf } from './support/audit.ts';
import { downloaded, textOf, unfold, visit, visitOpen } from './support/browser.ts';
import { launchBrowser } from './support/launch.ts';
import { sharedSite } from './support/shared-build.ts';

const DOCS_DIR = path.join(ROOT, 'site/docs');
const site = sharedSite();
const plans = listedStudies().map(({ plan }) => plan);
const written = plans.filter(({ experiment }) => writeUpAddress(DOCS_DIR, experiment));
const runs = readRuns([DATA_DIR]).map(({ info }) => info);
const urlOf = (study: string): string => `${site.url}docs/studies/${study}/`;
let browser: Browser;

beforeAll(async () => {
  browser = await launchBrowser();
});

afterAll(() => browser?.close());

/** Runs of plain words from a page's source, outside <Background>. It is read as text, apart from the plugin that guards it. */
function phrasesOf(file: string): string[] {
  const source = readFileSync(path.join(DOCS_DIR, file), 'utf8');
  const prose = source
    .slice(source.search(/<(Study|AllStudies)\b/))
    .replace(/<Background>[^]*?<\/Background>|^#.*$|<[A-Z][^]*?\/?>(?=\s|$|[.,:;)])/gm, '|');
  return prose.match(/(?:[a-z]+ ){5}[a-z]+/g) ?? [];
}

/** With what is folded away, but not what the manifest or the run says. */
const proseOn = (page: Page): Promise<string> =>
  page.locator('main .markdown').evaluate((main) => {
    const copy = main.cloneNode(true) as Element;
    for (const each of copy.querySelectorAll('figure, pre, [data-variant], [data-found], [data-control]'))
      each.remove();
    return copy.textContent;
  });

describe.each(written)('$experiment', ({ experiment: study, title, variants, claims }) => {
  test('opens with its answer and a chart or a table, and is short', () =>
    visit(
      browser,
      urlOf(study),
      async (page) => {
        await chartsDrawn(page);
        const { firstFigurePx, heightPx } = await layoutOf(page);
        expect(firstFigurePx).toBeLessThanOrEqual(LAYOUT.firstFigurePx);
        expect(heightPx).toBeLessThanOrEqual(LAYOUT.heightPx);
        expect(await page.locator(`[data-answer] + :is(${FIGURES})`).count()).toBe(1);
        expect(await page.locator('[data-model]').count()).toBeGreaterThan(0);
        expect(await page.locator('[data-claim] [data-cite]').count()).toBe(claims.length);
        // A library that the profile knows by another name has no samples.
        expect(await page.locator('[data-share]').allTextContents()).not.toContain('0%');
        expect(await textOf(page.locator('main'))).not.toMatch(
          /\b(pairs?|rival|service-bound|generator-bound)\b/i,
        );
      },
      { viewport: LAYOUT.viewport, reducedMotion: 'reduce' },
    ));

  test('shows its prose, whole, with the run that it was written for, and with no other', async () => {
    const explained = await writtenFor(DOCS_DIR, study);
    const own = runs.filter(({ plan }) => plan.experiment === study);
    expect(own.map(({ id }) => id)).toContain(explained);
    const phrases = phrasesOf(`studies/${study}.mdx`);
    expect(phrases.length).toBeGreaterThan(20);
    const shown = async (page: Page) => {
      const text = await proseOn(page);
      return phrases.filter((phrase) => text.includes(phrase));
    };

    for (const { id, runner } of own) {
      await visit(browser, `${urlOf(study)}?runner=${runner}&run=${id}`, async (page) => {
        await page.locator(`[data-run="${id}"][aria-busy="false"]`).waitFor();
        expect(await shown(page), id).toEqual(id === explained ? phrases : []);
        expect(await page.locator('[data-without-prose]').count(), id).toBe(id === explained ? 0 : 1);
        // A link to a run keeps the verdicts of its day, and the prose follows those of later runs.
        for (const warning of await page.locator('[data-warns-of]').all())
          expect(
            await textOf(page.locator(`[data-basis="${await warning.getAttribute('data-warns-of')}"]`)),
          ).toContain('With later runs');
        const sentences = await page.locator('main p, main li').allTextContents();
        expect(
          sentences.filter(
            (text) => /\w (not measured|not published)\b|NaN|undefined/.test(text) && !/dash was/.test(text),
          ),
          id,
        ).toEqual([]);
      });
    }
    await visit(browser, `${urlOf(study)}?runner=hosted`, async (page) => {
      await page.locator('[data-without-prose]').waitFor();
      expect(await shown(page)).toEqual([]);
    });
  });

  test('has one title, and its history and flame graphs name variants in plain words', async () => {
    const names = variants.filter(({ name }) => name.includes('-')).map(({ name }) => name);
    const named = (text: string) => names.filter((name) => text.split(/[^\w-]+/).includes(name));
    await visit(browser, urlOf(study), async (page) => {
      expect([
        await textOf(page.locator('h1')),
        await textOf(page.locator('.menu__link[aria-current="page"]')),
      ]).toEqual([title, title]);
      expect(
        named(
          (await page.locator('[data-flames] :is(summary, th, option), [data-why] p').allTextContents()).join(
            ' ',
          ),
        ),
      ).toEqual([]);
    });
    await visit(browser, `${site.url}history/${study}/`, async (page) => {
      expect(named((await page.locator('[data-name]').allTextContents()).join(' '))).toEqual([]);
    });
  });

  test('has a picture for social sites', async () => {
    const html = await (await fetch(urlOf(study))).text();
    const address = /property="?og:image"? content="?([^" >]+)/.exec(html)![1]!;
    expect(address).toBe(`https://example.github.io/fork/img/previews/${study}.png`);
    const png = readFileSync(path.join(site.dir, `img/previews/${study}.png`));
    expect([png.toString('latin1', 1, 4), png.readUInt32BE(16), png.readUInt32BE(20)]).toEqual([
      'PNG',
      1200,
      630,
    ]);
  });
});

test.each(['', 'docs/which-should-i-use/'])('/%s gives no advice for a class without a run', (address) =>
  visit(browser, site.url + address, async (page) => {
    const stands = (value: boolean) => page.locator(`[data-stands="${value}"]`).count();
    expect([await stands(false), (await stands(true)) > 0]).toEqual([0, true]);
    expect(await textOf(page.locator('main'))).toContain('mattered much less');
    await page.getByLabel('Runner').selectOption('hosted');
    await expect.poll(() => stands(true)).toBe(0);
    expect(await textOf(page.locator('main'))).not.toMatch(/mattered much less|\w not measured/);
  }),
);

describe('the guide', () => {
  const url = `${site.url}docs/which-should-i-use/`;
  const adviceOn = (page: Page) =>
    page
      .getByRole('region', { name: 'Our recommendation' })
      .locator('[data-advice]')
      .evaluateAll((all) => all.map((each) => each.getAttribute('data-advice')));

  test('has advice with its evidence and its limits for every set of answers', () =>
    visit(browser, url, async (page) => {
      const groups = page.getByRole('form', { name: 'About your service' }).getByRole('group');
      const [languages, waits, stacks, loads] = await Promise.all(
        (await groups.all()).map((group) => group.getByRole('radio').all()),
      );
      const result = page.getByRole('region', { name: 'Our recommendation' });
      const forJava = waits!.flatMap((a) => stacks!.flatMap((b) => loads!.map((c) => [a, b, c])));
      for (const answers of [...forJava, ...languages!.map((language) => [language])]) {
        for (const answer of answers) await answer.check();
        const text = await textOf(result);
        expect(text, page.url()).toMatch(/\d\S*\s\S+ against [^]*The evidence, from[^]*Where this stops/);
        expect(text, page.url()).not.toContain('not measured');
      }
    }));

  test('asks about threads only for Java, and gives each other language its own advice', () =>
    visit(browser, `${url}?language=python&waits=far`, async (page) => {
      await expect.poll(() => adviceOn(page)).toContain('python-costs-three-times-as-much');
      expect(await adviceOn(page)).not.toContain('r2dbc-wins-far');
      expect(await page.getByRole('form', { name: 'About your service' }).getByRole('group').count()).toBe(1);
    }));

  test('warns every reader who calls other services of a held connection, and shows the figures that it quotes', () =>
    visit(browser, url, async (page) => {
      for (const stack of await page.locator('input[name="stack"]').all()) {
        await stack.check();
        expect(await adviceOn(page)).toContain('a-held-connection-caps-it');
      }
      for (const waits of await page.locator('input[name="waits"]').all()) {
        await waits.check();
        const missing = await page
          .locator('[data-advice] > p [data-cells]')
          .evaluateAll((all) =>
            all
              .filter(
                (quote) =>
                  !quote
                    .closest('[data-advice]')!
                    .querySelector(`details [data-cells="${quote.getAttribute('data-cells')}"]`),
              )
              .map(({ textContent }) => textContent),
          );
        expect(missing).toEqual([]);
      }
    }));

  test('follows the keyboard, and keeps the answers in the URL', () =>
    visit(browser, `${url}?waits=far&stack=nonsense`, async (page) => {
      await expect.poll(() => adviceOn(page)).toEqual(['r2dbc-wins-far']);
      await page.getByLabel('Only a database far away').press('ArrowDown');
      await page.reload();
      await expect.poll(() => adviceOn(page)).toEqual(['threads-win-on-cpu']);
    }));

  test('opens a measured service in the calculator, which gives the same prediction', () =>
    visit(browser, url, async (page) => {
      const row = page.locator('[data-capacities] [data-variant="mvc-virtual-holding"]');
      expect(await textOf(row)).toMatch(/the pool of stage 1\s+123\sreq\/s\s+\d+\sreq\/s/);
      await row.getByRole('link').click();
      await expect
        .poll(() => textOf(page.getByRole('form', { name: 'Ceiling calculator' }).getByRole('status')))
        .toContain('At most 123 req/s. The bottleneck: the pool of stage 1.');
    }));
});

test('a timeline marks its events, and draws the request that the reader chooses', () =>
  visit(
    browser,
    `${urlOf('realistic-service')}#chart-slow-downstream-client_get_product_mean_ms`,
    async (page) => {
      const chart = page.locator('[data-over-time="slow-downstream"]');
      await chart.locator('[data-line="mvc-platform"]').waitFor();
      expect(await textOf(chart)).toContain('Pricing slows to 1 s');
      const cells = () => chart.locator('td').allTextContents();
      const products = await cells();
      await chart.getByLabel('Metric').selectOption('client_get_order_mean_ms');
      await expect.poll(() => textOf(chart.locator('figcaption'))).toContain('reading an order');
      expect(await cells()).not.toEqual(products);
    },
  ));

test('an older run has its own captions and events, and a point of a timeline or a curve opens', () => {
  const { id, plan } = runs.find((each) => each.id.endsWith('-8782'))!;
  const { about, events } = plan.scenarios.find(({ name }) => name === 'slow-downstream')!;
  return visitOpen(browser, `${urlOf('realistic-service')}?run=${id}`, async (page) => {
    const chart = page.locator('[data-over-time="slow-downstream"]');
    await expect.poll(() => textOf(chart.locator('figcaption'))).toContain(about);
    await chart.locator('[data-line]').first().waitFor();
    const marks = await chart
      .locator('.recharts-reference-line-line')
      .evaluateAll((all) => all.map((each) => each.getAttribute('x')));
    expect(marks.map(Number)).toEqual(events!.map(({ atS }) => atS));
    for (const each of [chart, page.locator('#chart-capacity-curve')]) {
      await each.locator('[data-line="mvc-platform"] [data-point]').last().dispatchEvent('click');
      expect(await textOf(each.getByLabel('The point chosen'))).toContain('--variant mvc-platform');
    }
  });
});

test('a phone draws a chart only once it is near', () =>
  visit(
    browser,
    urlOf('realistic-service'),
    async (page) => {
      await unfold(page);
      const chart = page.locator('[data-over-time="slow-downstream"]');
      await chart.getByText('Loading the chart').waitFor();
      await page.waitForTimeout(1500);
      expect(await chart.locator('[data-line]').count()).toBe(0);
      await chart.scrollIntoViewIfNeeded();
      await chart.locator('[data-line="mvc-platform"]').waitFor();
    },
    { viewport: PHONE },
  ));

test.each([PHONE, { width: 1280, height: 800 }])(
  'at $width px, the home page has a finding on its first screen',
  (viewport) =>
    visit(
      browser,
      site.url,
      async (page) => {
        const { y, height } = (await page.locator('[data-finding]').first().boundingBox())!;
        expect(y + height).toBeLessThan(viewport.height);
      },
      { viewport },
    ),
);

test('the home page plots every claim, and a mark leads to a claim that can be cited', () =>
  visit(
    browser,
    site.url,
    async (page) => {
      const plot = page.locator('[data-claim-plot]');
      expect(await plot.locator('[data-mark]').count()).toBe(plans.flatMap(({ claims }) => claims).length);

      const mark = plot.locator('[data-mark="fan-out-helps"]');
      expect([
        await mark.locator('[data-theirs]').count(),
        await mark.locator('[data-ours]').count(),
      ]).toEqual([1, 1]);
      expect(await textOf(mark.locator('[data-effect]'))).toMatch(/^[\d.]+×$/);
      await mark.locator('a').click();
      const claim = page.locator('#claim-fan-out-helps');
      expect(await textOf(claim)).toMatch(
        /^The original said: .*\s+We found that throughput was [\d,]+ items\/s for 16 hand-made lanes, against [\d,]+ items\/s/,
      );
      await claim.getByText('Evidence, track record').click();
      expect(await textOf(claim)).toContain('npm run bench -- run reactor-pipelines --claim fan-out-helps');
      expect(await textOf(claim.locator('[data-record]'))).toMatch(/” in \d+ runs?/);
      await claim.locator('[data-cite] a').click();
      await page.waitForURL(/\?runner=2-vcpu&run=\w+-\w+#claim-fan-out-helps$/);
    },
    { viewport: LAYOUT.viewport },
  ));

test('a latency that was cut off is a bound, as a bar and in the download', () =>
  visit(browser, `${urlOf('spring-concurrency')}?far-read-throughput_rps.metric=p99_ms`, async (page) => {
    const chart = page.locator('#chart-far-read-throughput_rps');
    await chart.locator('[data-bar="webflux-jdbc"] [data-lower-bound]').waitFor();
    expect(await downloaded(chart.getByText('Download CSV'))).toMatch(/^webflux-jdbc,.*,lower,/m);
  }));

test('the history says where a claim had other tests', () =>
  visit(browser, `${site.url}history/webflux-tuning/`, async (page) => {
    const badges = page.locator('section:has(#claim-tuned-webflux-beats-mvc) [data-verdict="does-not-hold"]');
    expect(await textOf(badges.first())).toContain('by the tests that the claim had then');
  }));

test('a link to what is folded away opens it', () =>
  visit(browser, `${urlOf('actix-web')}#chart-grpc-mean_ms`, (page) =>
    page.locator('#chart-grpc-mean_ms [data-line]').first().waitFor(),
  ));

describe('a model', () => {
  const url = urlOf('actix-web');
  const dotsOf = (page: Page) => page.locator('[data-lane="sleep-default-workers"] svg').innerHTML();
  const isModel = (address: string): boolean =>
    address.endsWith('.js') &&
    readFileSync(path.join(site.dir, address.slice(site.url.length)), 'utf8').includes('arriveEvery');

  test('loads when it comes near, moves, answers the keyboard, and keeps its number in the URL', () =>
    visit(
      browser,
      url,
      async (page) => {
        const fetched = async () =>
          (await page.evaluate(() => performance.getEntriesByType('resource').map(({ name }) => name))).some(
            isModel,
          );
        expect(await fetched()).toBe(false);
        const slider = page.getByRole('slider', { name: 'Clients' });
        await slider.focus();
        const lane = page.locator('[data-lane="sleep-default-workers"]');
        await expect.poll(() => textOf(lane.locator('p'))).toMatch(/Model: 400 ms\s+Measured: \d+ ms/);
        expect(await fetched()).toBe(true);
        await lane.scrollIntoViewIfNeeded();
        const before = await dotsOf(page);
        await expect.poll(() => dotsOf(page), { timeout: 10_000 }).not.toBe(before);

        await slider.press('ArrowRight');
        await expect.poll(() => textOf(lane.locator('p'))).toMatch(/Model: 800 ms\s+Measured at 8: /);
        expect(page.url()).toContain('model-workers.value=16');
      },
      { viewport: { width: 1350, height: 500 } },
    ));

  test('stands still under reduced motion, until it is asked to play', () =>
    visit(
      browser,
      `${url}#model-workers`,
      async (page) => {
        await page.locator('[data-lane] circle').first().waitFor();
        const before = await dotsOf(page);
        await page.waitForTimeout(1000);
        expect(await dotsOf(page)).toBe(before);
        await page.getByRole('button', { name: 'Play' }).press('Enter');
        await expect.poll(() => dotsOf(page), { timeout: 10_000 }).not.toBe(before);
      },
      { reducedMotion: 'reduce' },
    ));
});
