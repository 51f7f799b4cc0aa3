/** `site`: the site with the published results and the caller's own. */
import path from 'node:path';
import { mkdtempSync, rmSync } from 'node:fs';
import { createRequire } from 'node:module';
import { tmpdir } from 'node:os';
import getPort from 'get-port';
import { ROOT, findRunDirs, fromCaller, isPublished, readSoundRuns, shown } from '#store';
import { Failure } from '../errors.ts';
import { endWithTerminal } from '../host/hang-up.ts';
import { runNode } from '../host/run-node.ts';
import { dataDirsOf } from './data-option.ts';
import { installSite, requireSiteFolder } from './site-folder.ts';
import { sortIntoStudies } from './stored-studies.ts';

const SITE_DIR = path.join(ROOT, 'site');

/** Docusaurus would exit with 0, or ask a question that nobody can answer. */
async function requireFree(port: number): Promise<void> {
  if ((await getPort({ port })) === port) return;
  throw new Failure(`Port ${port} is in use, or is not yours to open. Name another with --port.`);
}

async function docusaurus(args: string[], data: string | undefined, variables = {}): Promise<boolean> {
  if ((await runNode([path.join(ROOT, 'bin/packages.mjs')], process.env)) !== 0) return false;
  const program = createRequire(path.join(SITE_DIR, 'config.ts')).resolve(
    '@docusaurus/core/bin/docusaurus.mjs',
  );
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

/** A build is made to be shared, so it says whose results it holds. */
function describeOwnRuns(dataDirs: string[]): string {
  const runs = readSoundRuns(dataDirs.flatMap(findRunDirs).filter((dir) => !isPublished(dir)));
  const studies = sortIntoStudies(runs).map(({ name, runs: { length } }) => `${name} (${length})`);
  return studies.length === 0
    ? 'It holds none of your own runs.'
    : `It holds your own runs of ${studies.join(', ')}. To publish fewer, give --data a folder that has only those.`;
}

/** Docusaurus empties the folder that it builds into, so it gets a new one, and `dir` is touched only once that is whole. */
async function build(dir: string, data: string | undefined): Promise<number> {
  requireSiteFolder(dir);
  const dataDirs = dataDirsOf(data);
  const draft = mkdtempSync(path.join(tmpdir(), 'loadbearing-site-'));
  // Apart from those of a running `site`, which would take them up.
  const generated = `.docusaurus/build-${process.pid}`;
  try {
    const built = path.join(draft, 'site');
    const variables = { LOADBEARING_ANY_PATH: 'true', DOCUSAURUS_GENERATED_FILES_DIR_NAME: generated };
    if (!(await docusaurus(['build', SITE_DIR, '--out-dir', built], data, variables))) return 1;
    installSite(built, dir);
  } finally {
    for (const folder of [draft, path.join(SITE_DIR, generated)])
      rmSync(folder, { recursive: true, force: true });
  }
  console.error(`Wrote ${shown(dir)}. Serve it from any path. ${describeOwnRuns(dataDirs)}`);
  return 0;
}

export async function site(options: { port: number; data?: string; build?: string }): Promise<number> {
  const { port, data } = options;
  if (options.build !== undefined) return build(fromCaller(options.build), data);
  dataDirsOf(data);
  await requireFree(port);
  return (await docusaurus(['start', SITE_DIR, '--no-open', '--port', String(port)], data)) ? 0 : 1;
}
