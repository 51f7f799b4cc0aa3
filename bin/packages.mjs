// Installs the npm packages that are missing or out of date: all of them, or with the argument `measuring` only those
// that the command line needs. It may import none of them.
import { spawnSync } from 'node:child_process';
import { createHash } from 'node:crypto';
import { existsSync, readFileSync, writeFileSync } from 'node:fs';
import { fileURLToPath, URL } from 'node:url';

const root = new URL('..', import.meta.url);

/**
 * @param {URL} folder
 * @param {string[]} args
 */
function install(folder, args) {
  const options = [
    '--prefix',
    fileURLToPath(folder),
    '--no-save',
    '--no-audit',
    '--no-fund',
    '--loglevel=error',
  ];
  // Standard output is kept for results, so npm's goes to standard error.
  const { status } = spawnSync('npm', ['install', ...options, ...args], { stdio: ['ignore', 2, 2] });
  if (status !== 0) process.exit(1);
}

/** @param {boolean} isForMeasuring */
function equipCheckout(isForMeasuring) {
  const stamp = new URL('node_modules/.loadbearing-lock', root);
  const lock = createHash('sha256')
    .update(readFileSync(new URL('package-lock.json', root)))
    .digest('hex');
  const before = existsSync(stamp) ? readFileSync(stamp, 'utf8') : ' measuring';
  // A checkout that has all the packages keeps them.
  const isLight = isForMeasuring && before.endsWith(' measuring');
  const wanted = isLight ? `${lock} measuring` : lock;
  if (before === wanted) return;
  console.error('Installing npm packages.');
  install(root, [isLight ? '--omit=dev' : '--include=dev']);
  writeFileSync(stamp, wanted);
}

/** The copy of an installed package has all but the site's. */
function equipInstalledSite() {
  const stamp = new URL('site/node_modules/.loadbearing-lock', root);
  if (existsSync(stamp)) return;
  const { sitePackages, devDependencies } = JSON.parse(readFileSync(new URL('package.json', root), 'utf8'));
  console.error('Installing the packages of the site. This is needed only once.');
  install(
    new URL('site', root),
    sitePackages.map((name) => `${name}@${devDependencies[name]}`),
  );
  writeFileSync(stamp, '');
}

if (existsSync(new URL('.installed', root))) equipInstalledSite();
else equipCheckout(process.argv[2] === 'measuring');
