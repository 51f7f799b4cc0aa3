// Cargo, Maven and Docusaurus write beside their sources. An installed package may be read-only, and npm replaces it
// at will, so it runs from a copy in the user's cache.
import { createHash } from 'node:crypto';
import fs from 'node:fs';
import os from 'node:os';
import path from 'node:path';

/**
 * @param {string} root
 * @returns {string[]}
 */
function filesIn(root, folder = '') {
  return fs.readdirSync(path.join(root, folder), { withFileTypes: true }).flatMap((entry) => {
    if (entry.name === 'node_modules') return [];
    const file = path.join(folder, entry.name);
    return entry.isDirectory() ? filesIn(root, file) : [file];
  });
}

/**
 * @param {string} root
 * @param {string[]} files
 * @param {string} draft
 */
function fill(root, files, draft) {
  const copy = path.join(draft, 'package');
  for (const file of files) {
    fs.mkdirSync(path.dirname(path.join(copy, file)), { recursive: true });
    fs.writeFileSync(path.join(copy, file), fs.readFileSync(path.join(root, file)));
  }
  fs.writeFileSync(path.join(copy, '.installed'), '');
  // npm puts dependencies beside the package or inside it, and Node looks in both places.
  fs.symlinkSync(path.dirname(root), path.join(draft, 'node_modules'), 'junction');
  const nested = path.join(root, 'node_modules');
  if (fs.existsSync(nested)) fs.symlinkSync(nested, path.join(copy, 'node_modules'), 'junction');
}

/**
 * The folder to run from: `root` itself, in a checkout.
 * @param {string} root
 * @returns {string}
 */
export function workingCopy(root) {
  if (path.basename(path.dirname(root)) !== 'node_modules') return root;
  const files = filesIn(root).sort();
  const hash = createHash('sha256').update(root);
  for (const file of files) hash.update(file).update(fs.readFileSync(path.join(root, file)));
  const cache = path.join(process.env.XDG_CACHE_HOME || path.join(os.homedir(), '.cache'), 'loadbearing');
  const home = path.resolve(cache, hash.digest('hex').slice(0, 16));
  const draft = `${home}.${process.pid}`;
  try {
    if (!fs.existsSync(home)) {
      fill(root, files, draft);
      fs.renameSync(draft, home);
    }
  } catch (error) {
    if (fs.existsSync(draft)) fs.rmSync(draft, { recursive: true });
    // Another call may have made the copy meanwhile.
    if (!fs.existsSync(home)) {
      console.error(`Cannot write to ${cache} (${error.code}). Set XDG_CACHE_HOME to a folder that you own.`);
      process.exit(1);
    }
  }
  return path.join(home, 'package');
}
