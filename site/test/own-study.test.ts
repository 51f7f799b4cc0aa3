/** The `site` command on a user's own runs, which are invented here. */
import path from 'node:path';
import { execFile, spawn, spawnSync } from 'node:child_process';
import { once } from 'node:events';
import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { promisify } from 'node:util';
import getPort from 'get-port';
import type { Browser, Page } from 'playwright-core';
import { afterAll, beforeAll, describe, expect, test } from 'vitest';
import type { Run } from '#analysis';
import { type CellSpec, type RunSpec, buildRun, filesOf } from '#analysis/fixtures';
import { ROOT, stacksFile } from '#store';
import { PHONE, violations } from './support/audit.ts';
import { chartOf, overflowsSideways, textOf, visit } from './support/browser.ts';
import { launchBrowser } from './support/launch.ts';
import { serve } from './support/site.ts';
import { writeFiles } from './support/synthetic.ts';
import { syntheticHistory } from './support/synthetic-history.ts';

const CLI = path.join(ROOT, 'bin/loadbearing.mjs');
const PATIENT = { timeout: 100_000 };

const cell = (variant: string, rps: number, more: Partial<CellSpec> = {}): CellSpec => ({
  ...{ variant, scenario: 'busy', load: 50, loadModel: 'users' },
  baseline: variant === 'before' ? undefined : 'before',
  values: {
    throughput_rps: [0, 30, -30, 10, -10].map((noise) => rps + noise),
    mean_ms: [0, -30, 30, -10, 10].map((noise) => 50_000 / (rps - noise)),
  },
  ...more,
});

function runOf(day: number, cells: CellSpec[], { plan, ...spec }: Partial<RunSpec> = {}): Run {
  const startedAt = `2026-01-0${day}T00:00:00Z`;
  return buildRun({
    id: `day-${day}`,
    runner: 'local',
    startedAt,
    cells,
    plan: { experiment: 'my', ...plan },
    ...spec,
  });
}

const tutorial = [cell('before', 1000), cell('after', 4000)];
const HOSTILE = 'Mono<User> <img src=x> </script> \u202e';
const failing = runOf(1, [cell('before', 1000), cell('after', 1, { statuses: Array(5).fill('crashed') })], {
  plan: { experiment: 'failing', title: HOSTILE, question: HOSTILE },
});
for (const row of failing.rows) if (row.status === 'crashed') row.values = {};
const data = mkdtempSync(path.join(tmpdir(), 'loadbearing-data-'));
const generated = `.docusaurus/test-own-${process.pid}`;
let output = '';
let url: string;
let browser: Browser;
let stop: () => Promise<unknown>;

beforeAll(async () => {
  writeFiles(data, {
    ...filesOf(runOf(1, tutorial, { plan: { experiment: 'actix-web', title: 'My own actix service' } })),
    ...filesOf(failing),
    ...filesOf(syntheticHistory().first),
    ...filesOf(
      runOf(1, [cell('old', 1000), cell('new', 2000, { baseline: 'old' })], {
        id: 'twin',
        startedAt: '2026-01-02T12:00:00Z',
        plan: { title: 'Its namesake', question: 'Is it another?' },
      }),
    ),
    'runs/failing/local/day-1/causes.json': JSON.stringify([
      {
        scenario: 'busy',
        variant: 'after',
        load: 50,
        repetition: 1,
        cause: `It ended.\n  | ${HOSTILE.repeat(9)}`,
      },
    ]),
    ...filesOf(runOf(2, tutorial)),
    ...filesOf(runOf(3, [cell('before', 1000), cell('third', 2000)], { plan: { whole: false } })),
    ...filesOf(runOf(4, [...tutorial, cell('before', 700, { scenario: 'idle' })], { profile: 'quick' })),
    ...filesOf(runOf(5, tutorial)),
    'runs/my/local/day-5/results.csv': 'experiment,scen',
    [`runs/my/local/day-2/${stacksFile({ scenario: 'busy', variant: 'after', load: 50 })}`]: 'no gzip',
  });
  const port = await getPort();
  const env = {
    ...process.env,
    NODE_ENV: 'development',
    GITHUB_REPOSITORY: 'example/fork',
    DOCUSAURUS_GENERATED_FILES_DIR_NAME: generated,
  };
  const server = spawn(process.execPath, [CLI, 'site', '--data', data, '--port', `${port}`], { env });
  const ended = once(server, 'close');
  stop = () => {
    server.kill();
    return ended;
  };
  for (const stream of [server.stdout, server.stderr])
    stream.on('data', (text: Buffer) => (output += text.toString()));
  url = `http://localhost:${port}/fork/`;
  browser = await launchBrowser();
  const compiled = new Promise<void>((resolve) => {
    const timer = setInterval(
      () => (/compiled/i.test(output) || server.exitCode !== null) && resolve(clearInterval(timer)),
      250,
    );
  });
  await compiled;
  if (server.exitCode !== null) throw new Error(output);
});

afterAll(async () => {
  await browser?.close();
  await stop?.();
  for (const dir of [data, path.join(ROOT, 'site', generated)]) rmSync(dir, { recursive: true, force: true });
});

const ratiosOf = (page: Page, variant: string): Promise<string[]> =>
  page.locator(`[data-baselines] [data-variant="${variant}"] td`).allInnerTexts();

test('a damaged run and a damaged profile are skipped, with warnings that name their files', () => {
  expect(output).toMatch(/skipped a damaged run\. \S+day-5\/results\.csv/);
  expect(output).toMatch(/skipped a damaged profile\. \S+day-2\/busy\.after\.50\.folded\.gz/);
});

test('it opens on the study measured last, with the ratios that report prints and a bar for each variant', () =>
  visit(browser, url, async (page) => {
    await page.locator('[data-baselines]').waitFor(PATIENT);
    expect(page.url()).toBe(`${url}results/my/`);
    const { stdout } = spawnSync(process.execPath, [CLI, 'report', 'my', '--data', data], {
      encoding: 'utf8',
    });
    const printed = stdout.split('\n').find((line) => line.includes('after / before'))!;
    const ratios = await ratiosOf(page, 'after');
    expect(ratios[0]).toMatch(/^4× \(3\.\d+ to 4\.\d+\)$/);
    expect(ratios.slice(0, 3)).toEqual(printed.match(/[\d.]+× \(.*?\)/g));

    const length = async (variant: string): Promise<number> =>
      (await chartOf(page, 'busy').locator(`[data-bar="${variant}"] [data-length]`).first().boundingBox())!
        .width;
    expect((await length('after')) / (await length('before'))).toBeCloseTo(4, 1);

    await page.locator('.navbar__brand').click();
    await page.locator('[data-study="my"]').waitFor();
    await page.reload();
    await page.locator('[data-study="my"]').waitFor();
  }));

test('a variant and a scenario that were added later are shown, and nothing is marked as changed', () =>
  visit(
    browser,
    `${url}results/my/`,
    async (page) => {
      await chartOf(page, 'busy').locator('[data-bar="third"]').waitFor();
      expect((await ratiosOf(page, 'third'))[0]).toMatch(/^2×/);
      expect(await textOf(page.locator('main'))).not.toContain('changed since');
      expect(await overflowsSideways(page)).toBe(false);
      expect(await violations(page)).toEqual([]);

      await page.getByText('Show the quick run of 2026-01-04').click();
      expect(await textOf(chartOf(page, 'idle').locator('[data-bar="before"]'))).toContain('700 req/s');
      expect(await textOf(page.locator('main'))).not.toContain('changed since');
    },
    { viewport: PHONE },
  ));

test('a study that has a bundled one’s name gets a page of its own', () =>
  visit(browser, `${url}results/actix-web/`, async (page) => {
    await page.getByRole('heading', { name: 'My own actix service' }).waitFor();
    expect((await ratiosOf(page, 'after'))[0]).toMatch(/^4×/);
    await page.getByText('the data and earlier runs').click();
    await page.getByRole('link', { name: 'History' }).click();
    await page.getByRole('link', { name: '1: 2026-01-01' }).waitFor();
    await page.goto(`${url}docs/studies/actix-web/?runner=local`);
    await page.locator('[data-no-run="local"]').first().waitFor();
  }));

test('a second study of one name gets a page of its own', () =>
  visit(browser, `${url}results/my~2/`, async (page) => {
    await page.getByRole('heading', { name: 'Its namesake' }).waitFor();
    expect((await ratiosOf(page, 'new'))[0]).toMatch(/^2×/);
  }));

test('the cause of a crash stands under its chart, and a user’s text stays text', () =>
  visit(
    browser,
    `${url}results/failing/`,
    async (page) => {
      const shown = 'Mono<User> <img src=x> </script> \\u202e';
      await page.getByText('Why after crashed (load 50; repetition 1)').click(PATIENT);
      expect(await textOf(page.locator('[data-failure] pre'))).toContain(`It ended.\n  | ${shown}`);
      expect(await textOf(page.locator('h1'))).toBe(shown);
      expect(await page.locator('main img').count()).toBe(0);
      expect(await overflowsSideways(page)).toBe(false);
    },
    { viewport: PHONE },
  ));

describe('site --build, beside the running site and served under a path', () => {
  const dir = path.join(data, 'built');
  let said: string;
  let built: string;
  beforeAll(async () => {
    const env = { ...process.env, NODE_ENV: 'production', DOCUSAURUS_GENERATED_FILES_DIR_NAME: generated };
    said = (
      await promisify(execFile)(process.execPath, [CLI, 'site', '--build', dir, '--data', data], { env })
    ).stderr;
    const server = await serve(dir);
    built = server.url;
    return server.close;
  });

  test('names the studies that it holds, and leaves the running site alone', () =>
    visit(browser, `${url}results/my/`, async (page) => {
      expect(said).toMatch(/holds your own runs of .*failing \(1\), my \(3\)/);
      await page.locator('[data-baselines]').waitFor(PATIENT);
      expect(page.url()).toBe(`${url}results/my/`);
    }));

  // `visit` intercepts requests, which turns the cache off.
  test('shows a page after every reload from a warm cache', async () => {
    const page = await browser.newPage();
    for (const address of ['', '#/results/my/', '#/docs/quick-start/#test-a-change']) {
      await page.goto(built + address);
      for (let reloads = 0; reloads < 6; reloads++) {
        await page.locator('main h1').waitFor({ timeout: 10_000 });
        await page.reload();
      }
      expect(await textOf(page.locator('main h1'))).not.toMatch(/not found/i);
    }
    await page.close();
  });

  test('has links to a verdict that stay on the page', () =>
    visit(browser, `${built}#/docs/studies/actix-web/?runner=2-vcpu`, async (page) => {
      const claim = page.locator('#claim-atomic-is-free');
      await claim.getByText('Evidence, track record').click();
      await claim.locator('[data-cite] a').click();
      await page.waitForURL(`${built}#/docs/studies/actix-web/?runner=2-vcpu&run=first#claim-atomic-is-free`);
      expect(await claim.isVisible()).toBe(true);
    }));
});
