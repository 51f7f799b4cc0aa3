/** `site`: the site with the published results and the caller's own. */
import path from 'node:path';
import { existsSync, mkdirSync, mkdtempSync, readdirSync, renameSync, rmSync, writeFileSync } from 'node:fs';
import { createRequire } from 'node:module';
import getPort from 'get-port';
import { ROOT, fromCaller, isFolder, shown } from '#store';
import { Failure, UsageError } from '../errors.ts';
import { endWithTerminal } from '../host/hang-up.ts';
import { runNode } from '../host/run-node.ts';
import { dataDirsOf } from './data-option.ts';

const SITE_DIR = path.join(ROOT, 'site');

/** Docusaurus would exit with 0, or ask a question that nobody can answer. */
async function requireFree(port: number): Promise<void> {
  if ((await getPort({ port })) === port) return;
  throw new Failure(`Port ${port} is in use, or is not yours to open. Name another with --port.`);
}

/** Marks a folder as an earlier build, which may be replaced. */
const MARKER = '.loadbearing-site';

async function docusaurus(args: string[], data: string | undefined, variables = {}): Promise<boolean> {
  const program = createRequire(import.meta.url).resolve('@docusaurus/core/bin/docusaurus.mjs');
  const env = {
    ...process.env,
    ...(data !== undefined && { LOADBEARING_DATA: dataDirsOf(data).join(path.delimiter) }),
    LOADBEARING_OPEN_OWN: 'true',
    // The bundler would keep its cache among the installed packages.
    DOCUSAURUS_NO_PERSISTENT_CACHE: 'true',
    NO_UPDATE_NOTIFIER: 'true',
    ...variables,
  };
  endWithTerminal();
  return (await runNode([program, ...args], env)) === 0;
}

/** Docusaurus empties the folder that it builds into, so it gets a new one, which replaces `dir` once it is whole. */
async function build(dir: string, data: string | undefined): Promise<number> {
  const isFree = !existsSync(dir) || (isFolder(dir) && readdirSync(dir).length === 0);
  if (!isFree && !existsSync(path.join(dir, MARKER)))
    throw new UsageError(`--build: ${shown(dir)} is neither empty nor an earlier build. Name a new folder.`);
  dataDirsOf(data);
  mkdirSync(path.dirname(dir), { recursive: true });
  const draft = mkdtempSync(`${dir}-`);
  try {
    const built = path.join(draft, 'site');
    if (!(await docusaurus(['build', SITE_DIR, '--out-dir', built], data, { LOADBEARING_ANY_PATH: 'true' })))
      return 1;
    writeFileSync(path.join(built, MARKER), '');
    rmSync(dir, { recursive: true, force: true });
    renameSync(built, dir);
  } finally {
    rmSync(draft, { recursive: true, force: true });
  }
  console.error(`Wrote ${shown(dir)}. Serve it from any path.`);
  return 0;
}

export async function site(options: { port: number; data?: string; build?: string }): Promise<number> {
  const { port, data } = options;
  if (options.build !== undefined) return build(fromCaller(options.build), data);
  dataDirsOf(data);
  await requireFree(port);
  return (await docusaurus(['start', SITE_DIR, '--no-open', '--port', String(port)], data)) ? 0 : 1;
}
