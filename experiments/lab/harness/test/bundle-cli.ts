/** Hundreds of tests call the command line, which starts several times faster as one file than through tsx. */
import path from 'node:path';
import { mkdirSync, mkdtempSync, readFileSync, rmSync } from 'node:fs';
import { pathToFileURL } from 'node:url';
import { type Plugin, build } from 'esbuild';
import { LAB_DIR, ROOT } from '#store';

/** The lab finds its files from where each source file lies. */
const keepPlaces: Plugin = {
  name: 'keep-places',
  setup(bundler) {
    bundler.onLoad({ filter: /\.ts$/ }, ({ path: file }) => ({
      loader: 'ts',
      contents: readFileSync(file, 'utf8').replaceAll('import.meta.url', JSON.stringify(pathToFileURL(file))),
    }));
  },
};

export default async function setup() {
  const cache = path.join(ROOT, 'node_modules/.cache');
  mkdirSync(cache, { recursive: true });
  const dir = mkdtempSync(path.join(cache, 'loadbearing-cli-'));
  const outfile = (process.env.BUNDLED_CLI = path.join(dir, 'cli.mjs'));
  await build({
    entryPoints: [path.join(LAB_DIR, 'harness/src/cli/main.ts')],
    ...{ outfile, bundle: true, platform: 'node', format: 'esm', plugins: [keepPlaces] },
    // One needs sloppy mode, which a module does not have, and the other finds its program from where it lies.
    external: ['gh-pages', 'esbuild'],
    banner: { js: "const require = (await import('node:module')).createRequire(import.meta.url);" },
  });
  return () => rmSync(dir, { recursive: true });
}
