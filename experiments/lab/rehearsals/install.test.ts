/** The package as a stranger gets it: installed in an empty folder, and used on their own service. */
import path from 'node:path';
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { readdirSync, statSync } from 'node:fs';
import getPort from 'get-port';
import { expect, onTestFinished, test } from 'vitest';
import { launchBrowser } from '../../../site/test/support/launch.ts';
import { needTool } from '../harness/src/tools/install.ts';
import { dataFolder } from '../harness/test/data-folder.ts';
import { cloneHead, shellEnv, succeed, writeFilesOf } from './support.ts';

const PATIENT = { timeout: 600_000, interval: 1000 };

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

const SOURCES = {
  async tarball(repository: string) {
    await succeed(repository, ['npm', 'pack', '--silent']);
    return path.join(
      repository,
      readdirSync(repository).find((file) => file.endsWith('.tgz'))!,
    );
  },
  git: async (repository: string) => `git+file://${repository}`,
};

test.each(['tarball', 'git'] as const)('from %s: run, report, load and site', async (source) => {
  const home = dataFolder({ 'work/package.json': '{}' });
  const work = path.join(home, 'work');
  const spec = await SOURCES[source](cloneHead(path.join(home, 'repository')));
  await succeed(work, ['npm', 'install', '--no-audit', '--no-fund', '--loglevel=error', spec]);
  const installed = path.join(work, 'node_modules/loadbearing');
  const before = stateOf(installed);
  const env = { XDG_CACHE_HOME: path.join(home, 'cache') };
  const bench = (...args: string[]) => succeed(work, ['npx', '--no', 'loadbearing', ...args], env);

  writeFilesOf('your-service', work);
  await bench('run', 'actix-web', '--profile', 'smoke');
  expect(await bench('run', './my/experiment.yaml', '--profile', 'smoke')).toContain('after / before');
  expect(readdirSync(path.join(work, '.loadbearing/runs'))).toEqual(['actix-web', 'my']);
  expect(await bench('report', 'my')).toContain('after / before');
  const service = await serve(work, () => ['my/before.mjs']);
  await bench('load', service, '--rate', '100', '--duration', '1', '--expect-contains', 'item 999');

  const cli = path.join(work, 'node_modules/.bin/loadbearing');
  const site = await serve(work, (port) => [cli, 'site', '--port', String(port)], env);
  process.env.CHROMIUM = (await needTool('chromium')).file;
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
