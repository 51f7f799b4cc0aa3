import path from 'node:path';
import { existsSync, readFileSync, readdirSync, rmSync, statSync, symlinkSync, writeFileSync } from 'node:fs';
import { expect, it } from 'vitest';
import { installSite, requireSiteFolder } from '../src/cli/site-folder.ts';
import { dataFolder } from './data-folder.ts';

const LIST = '.loadbearing-site';
const siteOf = (study: string, hash: string): Record<string, string> => ({
  'index.html': hash,
  [`assets/js/main.${hash}.js`]: hash,
  [`views/${study}.json`]: hash,
  [`views/${study}/local/1.json`]: hash,
  [`runs/${study}/local/1/results.csv`]: hash,
});
const [OLD, NEW] = [siteOf('old', '0123abcd'), siteOf('new', '4567cdef')];
const THEIRS = {
  '.git/HEAD': 'ref',
  CNAME: 'bench.example.org',
  'assets/js/mine.js': 'mine',
  'views/mine.json': 'mine',
  'runs/mine/local/1/run.json': 'mine',
  'runs/mine/local/1/results.csv': 'mine',
};
const listOf = (files: object): string => `${Object.keys(files).sort().join('\n')}\n`;

function contents(dir: string): Record<string, string> {
  const files = readdirSync(dir, { recursive: true, encoding: 'utf8' });
  return Object.fromEntries(
    files
      .filter((file) => statSync(path.join(dir, file)).isFile())
      .map((file) => [file, readFileSync(path.join(dir, file), 'utf8')]),
  );
}

it('writes a new folder, with the list of its files', () => {
  const dir = path.join(dataFolder(), 'deep/site');
  installSite(dataFolder(OLD), dir);
  expect(contents(dir)).toEqual({ ...OLD, [LIST]: listOf(OLD) });
});

it.each([
  ['a list', listOf(OLD)],
  ['an empty list', ''],
])('replaces a build with %s, and nothing else', (_, list) => {
  const dir = dataFolder(OLD, THEIRS, { [LIST]: list });
  installSite(dataFolder(NEW), dir);
  expect(contents(dir)).toEqual({ ...NEW, ...THEIRS, [LIST]: listOf(NEW) });
  expect(existsSync(path.join(dir, 'runs/old'))).toBe(false);
});

it.each(['views/new.json', 'views/new', 'views/new.json/mine'])(
  'changes nothing where its owner has put %s in the way',
  (file) => {
    const files = { ...OLD, [file]: 'mine', [LIST]: listOf(OLD) };
    const dir = dataFolder(files);
    expect(() => installSite(dataFolder(NEW), dir)).toThrow(`${file}, which no build wrote`);
    expect(contents(dir)).toEqual(files);
  },
);

it('keeps the old entry page when it fails half-way, and the next build clears up', () => {
  const dir = dataFolder(OLD, THEIRS, { [LIST]: listOf(OLD) });
  const broken = dataFolder(siteOf('broken', '89ab89ab'));
  symlinkSync('nowhere', path.join(broken, 'zz'));
  expect(() => installSite(broken, dir)).toThrow('ENOENT');
  expect(contents(dir)).toMatchObject({ ...OLD, ...THEIRS });
  installSite(dataFolder(NEW), dir);
  expect(contents(dir)).toEqual({ ...NEW, ...THEIRS, [LIST]: listOf(NEW) });
});

it('reaches nothing outside its folder, through its list or through a link', () => {
  const home = dataFolder({ outside: 'mine', 'site/.git/HEAD': 'ref' });
  const dir = path.join(home, 'site');
  writeFileSync(path.join(dir, LIST), '../outside\n.git/HEAD\nindex.html\n');
  symlinkSync('../outside', path.join(dir, 'index.html'));
  installSite(dataFolder({ 'index.html': 'new' }), dir);
  rmSync(path.join(dir, LIST));
  expect(contents(home)).toEqual({ outside: 'mine', 'site/.git/HEAD': 'ref', 'site/index.html': 'new' });
});

it('refuses a folder that holds files and no build', () => {
  expect(() => requireSiteFolder(dataFolder(THEIRS))).toThrow('neither empty nor an earlier build');
});
