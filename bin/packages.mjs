// Installs the npm packages when they are missing or the lock file has changed. It may import none of them.
import { spawnSync } from 'node:child_process';
import { createHash } from 'node:crypto';
import { existsSync, readFileSync, writeFileSync } from 'node:fs';
import { fileURLToPath, URL } from 'node:url';

const root = new URL('..', import.meta.url);
const stamp = new URL('node_modules/.loadbearing-lock', root);
const wanted = createHash('sha256')
  .update(readFileSync(new URL('package-lock.json', root)))
  .digest('hex');

if (!existsSync(stamp) || readFileSync(stamp, 'utf8') !== wanted) {
  console.error('Installing npm packages.');
  // Standard output is kept for results, so npm's goes to standard error.
  const { status } = spawnSync('npm install --no-save --include=dev --no-audit --no-fund --loglevel=error', {
    cwd: fileURLToPath(root),
    stdio: ['ignore', 2, 2],
    shell: true,
  });
  if (status !== 0) process.exit(1);
  writeFileSync(stamp, wanted);
}
