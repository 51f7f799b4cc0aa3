/** Builds the site into a temporary folder and serves it on loopback under a base path, as GitHub Pages would. */
import path from 'node:path';
import { execFile } from 'node:child_process';
import { once } from 'node:events';
import { existsSync, mkdtempSync, readFileSync, readdirSync, rmSync } from 'node:fs';
import { createServer } from 'node:http';
import { createRequire } from 'node:module';
import type { AddressInfo } from 'node:net';
import { tmpdir } from 'node:os';
import { promisify } from 'node:util';
import { gzipSync } from 'node:zlib';
import { ROOT } from '#store';

const BASE_PATH = '/fork/';
const TYPES: Record<string, string> = {
  '.html': 'text/html; charset=utf-8',
  '.js': 'text/javascript',
  '.css': 'text/css',
  '.svg': 'image/svg+xml',
  '.csv': 'text/csv',
  '.json': 'application/json',
};

export interface Site {
  dir: string;
  /** Ends in a slash. */
  url: string;
  /** Each page's address within the site. The home page's is empty. */
  pages: string[];
}

/** `config` is relative to the site's folder. */
export async function build(config: string, outDir: string, variables: NodeJS.ProcessEnv): Promise<void> {
  const docusaurus = createRequire(import.meta.url).resolve('@docusaurus/core/bin/docusaurus.mjs');
  // A folder of its own, so that a running `npm start` never shows a test's data.
  const generated = `.docusaurus/test-${process.pid}`;
  const env = {
    ...process.env,
    NODE_ENV: 'production',
    GITHUB_REPOSITORY: `example${BASE_PATH.slice(0, -1)}`,
    ...variables,
    DOCUSAURUS_GENERATED_FILES_DIR_NAME: generated,
    DOCUSAURUS_NO_PERSISTENT_CACHE: 'true',
    NO_UPDATE_NOTIFIER: 'true',
  };
  const args = [docusaurus, 'build', 'site', '--config', config, '--out-dir', outDir];
  try {
    await promisify(execFile)(process.execPath, args, { cwd: ROOT, env });
  } finally {
    rmSync(path.join(ROOT, 'site', generated), { recursive: true, force: true });
  }
}

export async function serve(dir: string): Promise<{ url: string; close: () => void }> {
  const packed = new Map<string, Buffer>();
  const server = createServer((request, response) => {
    const { pathname } = new URL(request.url ?? '', 'http://127.0.0.1');
    const file = path.join(dir, pathname.slice(BASE_PATH.length), pathname.endsWith('/') ? 'index.html' : '');
    if (!pathname.startsWith(BASE_PATH) || !path.extname(file) || !existsSync(file))
      return void response.writeHead(404).end();
    const type = TYPES[path.extname(file)];
    if (!type) return void response.writeHead(200, { 'content-type': 'text/plain' }).end(readFileSync(file));
    if (!packed.has(file)) packed.set(file, gzipSync(readFileSync(file)));
    const headers = { 'content-type': type, 'content-encoding': 'gzip', 'cache-control': 'max-age=600' };
    response.writeHead(200, headers).end(packed.get(file));
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  const { port } = server.address() as AddressInfo;
  return { url: `http://127.0.0.1:${port}${BASE_PATH}`, close: () => server.close() };
}

export function pagesIn(dir: string): string[] {
  return readdirSync(dir, { recursive: true, encoding: 'utf8' })
    .filter((file) => file.endsWith('index.html'))
    .map((file) => file.replace('index.html', ''));
}

/** A build of its own, from one data folder. Tests share one instead: see shared-build.ts. */
export async function startSite(dataDir: string): Promise<Site & { close: () => void }> {
  const dir = mkdtempSync(path.join(tmpdir(), 'loadbearing-site-'));
  const remove = (): void => rmSync(dir, { recursive: true, force: true });
  await build('docusaurus.config.ts', dir, { LOADBEARING_DATA: dataDir }).catch((error: unknown) => {
    remove();
    throw error;
  });
  const { url, close } = await serve(dir);
  return {
    dir,
    url,
    pages: pagesIn(dir),
    close: () => {
      close();
      remove();
    },
  };
}
