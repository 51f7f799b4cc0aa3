/** The package as a stranger gets it: installed in an empty folder, and used on their own service. */
import path from 'node:path';
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { readFileSync, readdirSync, statSync } from 'node:fs';
import getPort from 'get-port';
import { beforeAll, expect, onTestFinished, test } from 'vitest';
import { launchBrowser } from '../../../site/test/support/launch.ts';
import { serve as serveFiles } from '../../../site/test/support/site.ts';
import { needTools } from '../harness/src/tools/install.ts';
import { dataFolder } from '../harness/test/data-folder.ts';
import { cloneHead, installedEnv, shellEnv, succeed, writeFilesOf } from './support.ts';

const PATIENT = { timeout: 240_000, interval: 1000 };

const stateOf = (dir: string) =>
  readdirSync(dir, { recursive: true, encoding: 'utf8' }).map(
    (file) => `${file} ${statSync(path.join(dir, file)).mtimeMs}`,
  );

async function serve(cwd: string, command: (port: number) => string[], env = {}) {
  const port = await getPort({ host: '127.0.0.1' });
  const child = spawn(process.execPath, command(port), {
    cwd,
    env: { ...shellEnv(), ...env, PORT: String(port) },
    stdio: ['ignore', 2, 2],
  });
  const exited = once(child, 'exit');
  onTestFinished(async () => void (child.kill(), await exited));
  const url = `http://localhost:${port}/`;
  await expect.poll(async () => child.exitCode ?? (await fetch(url)).status, PATIENT).not.toBeNull();
  expect(child.exitCode).toBeNull();
  return url;
}

async function pack(repository: string) {
  await succeed(repository, ['npm', 'pack', '--silent']);
  const tarball = readdirSync(repository).find((file) => file.endsWith('.tgz'))!;
  return path.join(repository, tarball);
}

beforeAll(async () => {
  process.env.CHROMIUM = (await needTools(['cc', 'cargo', 'chromium'])).chromium.file;
});

test('from a tarball: run, report, load and site', async () => {
  const home = dataFolder({ 'work/package.json': '{}' });
  const work = path.join(home, 'work');
  const spec = await pack(cloneHead(path.join(home, 'repository')));
  await succeed(work, ['npm', 'install', '--no-audit', '--no-fund', '--loglevel=error', spec]);
  expect(parseInt(await succeed(work, ['du', '-sm', 'node_modules']))).toBeLessThanOrEqual(100);
  const installed = path.join(work, 'node_modules/loadbearing');
  const before = stateOf(installed);
  const env = installedEnv(home);
  const bench = (...args: string[]) => succeed(work, ['npx', '--no', 'loadbearing', ...args], env);

  writeFilesOf('your-service', work);
  await bench('run', 'actix-web', '--variant', 'grpc-wait', '--profile', 'smoke');
  expect(await bench('run', './my/experiment.yaml', '--profile', 'smoke')).toContain('after / before');
  expect(readdirSync(path.join(work, '.loadbearing/runs'))).toEqual(['actix-web', 'my']);
  expect(await bench('report', 'my')).toContain('after / before');
  const service = await serve(work, () => ['my/before.mjs']);
  await bench('load', service, '--rate', '100', '--duration', '1', '--expect-contains', 'item 999');

  const cli = path.join(work, 'node_modules/.bin/loadbearing');
  const site = await serve(work, (port) => [cli, 'site', '--port', String(port)], env);
  const browser = await launchBrowser();
  onTestFinished(() => browser.close());
  const page = await browser.newPage();
  page.setDefaultTimeout(PATIENT.timeout);
  await page.goto(site);
  await page.locator('[data-bar="after"]').waitFor();
  expect(await page.locator('[data-baselines]').innerText()).toContain('after / before');
  await page.goto(`${site}docs/studies/actix-web/?runner=local`);
  await page.getByText('smoke profile').first().waitFor();
  expect(stateOf(installed)).toEqual(before);
});

test('from git: run, and a report that is served under any path', async () => {
  const home = dataFolder({ 'work/package.json': '{}' });
  const work = path.join(home, 'work');
  const spec = `git+file://${cloneHead(path.join(home, 'repository'))}`;
  await succeed(work, [
    'npm',
    'install',
    '--allow-git=all',
    '--no-audit',
    '--no-fund',
    '--loglevel=error',
    spec,
  ]);
  const env = installedEnv(home);
  writeFilesOf('your-service', work);
  await succeed(work, ['npx', '--no', 'loadbearing', 'run', './my', '--profile', 'smoke'], env);
  await succeed(work, ['npx', '--no', 'loadbearing', 'site', '--build', 'report'], env);

  const { url, close } = await serveFiles(path.join(work, 'report'));
  onTestFinished(close);
  const browser = await launchBrowser();
  onTestFinished(() => browser.close());
  const page = await browser.newPage();
  const failures: string[] = [];
  page.on('response', (reply) => reply.ok() || failures.push(reply.url()));
  page.on('pageerror', (error) => failures.push(error.message));
  await page.goto(url);
  await page.locator('[data-bar="after"]').waitFor();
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
