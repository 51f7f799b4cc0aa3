/** The guide to gating pull requests, followed in an empty folder with the package installed from git. */
import path from 'node:path';
import { cpSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { beforeAll, expect, onTestFinished, test } from 'vitest';
import { parse } from 'yaml';
import { launchBrowser } from '../../../site/test/support/launch.ts';
import { serve } from '../../../site/test/support/site.ts';
import { needTool, needTools } from '../harness/src/tools/install.ts';
import { dataFolder } from '../harness/test/data-folder.ts';
import { cloneHead, installedEnv, launch, outputOf, succeed, writeFilesOf } from './support.ts';

const WORKFLOW = '.github/workflows/performance.yml';

beforeAll(async () => {
  process.env.CHROMIUM = (await needTools(['cc', 'cargo', 'actionlint', 'chromium'])).chromium.file;
});

test('the workflow passes an unchanged build, fails a slower one, and leaves its report', async () => {
  const home = dataFolder({ 'workspace/.keep': '' });
  const [workspace, summary] = [path.join(home, 'workspace'), path.join(home, 'summary')];
  const [base, change] = [path.join(workspace, 'base'), path.join(workspace, 'change')];
  writeFilesOf('pull-requests', base);
  cpSync(base, change, { recursive: true });
  await succeed(base, [(await needTool('actionlint')).file, WORKFLOW]);

  const env = {
    LOADBEARING: `git+file://${cloneHead(path.join(home, 'repository'))}`,
    ...installedEnv(home),
    GITHUB_STEP_SUMMARY: summary,
  };
  /** Its shell steps as GitHub runs them, each of which must end with its status. The checkouts are made above. */
  async function runJob(statuses: number[]) {
    rmSync(path.join(workspace, '.loadbearing'), { recursive: true, force: true });
    writeFileSync(summary, '');
    const { steps } = parse(readFileSync(path.join(change, WORKFLOW), 'utf8')).jobs.compare;
    const scripts = (steps as { run?: string }[]).flatMap(({ run }) =>
      run && !run.startsWith('rustup') ? run : [],
    );
    expect(scripts).toHaveLength(statuses.length);
    for (const [index, script] of scripts.entries())
      await outputOf(launch(workspace, ['bash', '-e', '-c', script], env), statuses[index]);
  }

  await runJob([0, 0, 0]);
  expect(readFileSync(summary, 'utf8')).toMatch(/not-slower: \*\*(Holds|Inconclusive)/);

  const server = path.join(change, 'server.mjs');
  writeFileSync(
    server,
    readFileSync(server, 'utf8').replace(
      'JSON.stringify(items)',
      'JSON.stringify(items.map((item) => ({ ...item })))',
    ),
  );
  await runJob([0, 3, 0]);
  expect(readFileSync(summary, 'utf8')).toContain('not-slower: **Does not hold');

  // It is served under a path that the build was never told of.
  const { url, close } = await serve(path.join(workspace, 'report'));
  onTestFinished(close);
  const browser = await launchBrowser();
  onTestFinished(() => browser.close());
  const page = await browser.newPage();
  const failures: string[] = [];
  page.on('response', (reply) => reply.ok() || failures.push(reply.url()));
  page.on('pageerror', (error) => failures.push(error.message));
  await page.goto(url);
  await page.locator('[data-bar="change"]').waitFor();
  expect(await page.locator('[data-claim="not-slower"] [data-verdict]').first().innerText()).toBe(
    'Does not hold',
  );
  expect(await page.locator('main').innerText()).not.toContain('common belief');
  await page.getByText('the data and earlier runs').click();
  const [download] = await Promise.all([
    page.waitForEvent('download'),
    page.getByText('Download results.csv').click(),
  ]);
  expect(readFileSync(await download.path(), 'utf8')).toContain('throughput_rps');
  await page.getByLabel('Search').click();
  await page.keyboard.type('jackknife', { delay: 30 });
  await page.getByRole('option').first().click();
  await page.waitForURL(/#\/docs\/method\/claims\//);
  await page.getByRole('link', { name: 'Loadbearing' }).first().click();
  await page.locator('[data-study="actix-web"]').waitFor();
  expect(failures).toEqual([]);
});
