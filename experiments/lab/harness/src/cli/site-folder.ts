/** Puts a built site into a folder that may also hold its owner's files, such as .git and CNAME. */
import path from 'node:path';
import { copyFileSync, existsSync, mkdirSync, readFileSync, readdirSync, rmSync, rmdirSync } from 'node:fs';
import { RUN_FILE, isFolder, shown, writeFileWhole } from '#store';
import { UsageError } from '../errors.ts';

/** Names the files that builds wrote, one on each line. No other file is ever replaced or removed. */
const LIST = '.loadbearing-site';
const ENTRY = 'index.html';

/** The files whose names change from build to build, which an empty list does not name. */
const CHANGING =
  /^(assets\/.+[.-][\da-f]{8,}\.\w+(\.LICENSE\.txt)?|views(\/[^/]+){3}\.json|runs(\/[^/]+){3}\/(results\.csv|[^/]+\.folded\.gz))$/;

/** Relative to `dir`. A link counts as a file, so nothing is reached through one. */
function filesIn(dir: string, prefix = ''): string[] {
  return readdirSync(path.join(dir, prefix), { withFileTypes: true }).flatMap((entry) =>
    entry.isDirectory() && entry.name !== '.git'
      ? filesIn(dir, `${prefix}${entry.name}/`)
      : [prefix + entry.name],
  );
}

function ownFiles(dir: string, present: string[], wanted: string[]): Set<string> {
  const text = present.includes(LIST) ? readFileSync(path.join(dir, LIST), 'utf8') : undefined;
  const listed = new Set(text?.split(/\r?\n/));
  const looksBuilt = (file: string): boolean =>
    (wanted.includes(file) ||
      CHANGING.test(file) ||
      (/^views\/[^/]+\.json$/.test(file) && isFolder(path.join(dir, file.replace(/\.json$/, ''))))) &&
    !present.includes(path.posix.join(path.posix.dirname(file), RUN_FILE));
  return new Set(present.filter((file) => (text === '' ? looksBuilt(file) : listed.has(file))));
}

/** With the folders that this leaves empty. */
function remove(dir: string, file: string): void {
  rmSync(path.join(dir, file));
  for (let folder = path.dirname(file); folder !== '.'; folder = path.dirname(folder)) {
    if (readdirSync(path.join(dir, folder)).length > 0) return;
    rmdirSync(path.join(dir, folder));
  }
}

export function requireSiteFolder(dir: string): void {
  const isFree = !existsSync(dir) || (isFolder(dir) && readdirSync(dir).length === 0);
  if (!isFree && !existsSync(path.join(dir, LIST)))
    throw new UsageError(`--build: ${shown(dir)} is neither empty nor an earlier build. Name a new folder.`);
}

export function installSite(built: string, dir: string): void {
  mkdirSync(dir, { recursive: true });
  const [wanted, present] = [filesIn(built), filesIn(dir)];
  const own = ownFiles(dir, present, wanted);
  const inTheWay = present.find(
    (file) =>
      !own.has(file) &&
      wanted.some((each) => `${each}/`.startsWith(`${file}/`) || file.startsWith(`${each}/`)),
  );
  if (inTheWay !== undefined) {
    throw new UsageError(
      `--build: the site needs the place of ${shown(path.join(dir, inTheWay))}, which no build wrote. Move that, or name a new folder.`,
    );
  }

  const writeList = (files: string[]): void =>
    writeFileWhole(path.join(dir, LIST), `${[...new Set(files)].sort().join('\n')}\n`);
  // If this is cut short, the list still covers every file, and the old entry page still finds its scripts.
  writeList([...own, ...wanted]);
  for (const file of wanted.toSorted((a, b) => Number(a === ENTRY) - Number(b === ENTRY))) {
    const target = path.join(dir, file);
    mkdirSync(path.dirname(target), { recursive: true });
    // A copy would write through a link.
    rmSync(target, { force: true });
    copyFileSync(path.join(built, file), target);
  }
  for (const file of own) if (!wanted.includes(file)) remove(dir, file);
  writeList(wanted);
}
