// The command line starts several times faster as one file. It is made on first use, and again when a source changes.
import fs from 'node:fs';
import path from 'node:path';

const ENTRY = 'experiments/lab/harness/src/cli/main.ts';
const FOLDER = '.loadbearing/cli';

/**
 * @param {string} root
 * @param {string[]} files
 * @returns {string}
 */
function stampOf(root, files) {
  return files
    .map((file) => fs.statSync(path.resolve(root, file), { throwIfNoEntry: false })?.ctimeMs)
    .join();
}

/**
 * Other calls may be reading it.
 * @param {string} file
 * @param {string} text
 */
function replaceFile(file, text) {
  fs.writeFileSync(`${file}.${process.pid}`, text);
  fs.renameSync(`${file}.${process.pid}`, file);
}

/**
 * The lab finds its files from where each source file lies.
 * @param {string} folder
 * @returns {import('esbuild').Plugin}
 */
function keepPlaces(folder) {
  return {
    name: 'keep-places',
    setup(bundler) {
      bundler.onLoad({ filter: /\.ts$/ }, ({ path: file }) => {
        const url = `new URL(${JSON.stringify(path.relative(folder, file))}, import.meta.url).href`;
        return { loader: 'ts', contents: fs.readFileSync(file, 'utf8').replaceAll('import.meta.url', url) };
      });
    },
  };
}

/**
 * @param {string} root
 * @returns {Promise<string>} The file to import.
 */
export async function bundledCli(root) {
  const folder = path.join(root, FOLDER);
  const [file, record] = [path.join(folder, 'cli.mjs'), path.join(folder, 'sources.json')];
  if (fs.existsSync(file) && fs.existsSync(record)) {
    const { sources, stamp } = JSON.parse(fs.readFileSync(record, 'utf8'));
    if (stampOf(root, sources) === stamp) return file;
  }
  const { build } = await import('esbuild');
  const { outputFiles, metafile } = await build({
    ...{ entryPoints: [ENTRY], absWorkingDir: root, write: false, metafile: true },
    ...{ bundle: true, platform: 'node', format: 'esm', target: 'node20', tsconfigRaw: {} },
    plugins: [keepPlaces(folder)],
    // One needs sloppy mode, which a module does not have, and the other finds its program from where it lies.
    external: ['gh-pages', 'esbuild'],
    banner: { js: "const require = (await import('node:module')).createRequire(import.meta.url);" },
  });
  const sources = ['bin/bundle.mjs', ...Object.keys(metafile.inputs)];
  fs.mkdirSync(folder, { recursive: true });
  replaceFile(file, outputFiles[0].text);
  replaceFile(record, JSON.stringify({ sources, stamp: stampOf(root, sources) }));
  return file;
}
