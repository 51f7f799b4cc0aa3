/** The agent as a few files, which need nothing but Node. */
import os from 'node:os';
import path from 'node:path';
import { copyFileSync, mkdtempSync } from 'node:fs';
import { LAB_DIR, ROOT } from '#store';
import { guard } from '../host/watchdog.ts';

const SOURCE = path.join(LAB_DIR, 'harness/src');
/** As deep below the copy's root as store/src/paths.ts is below the checkout's. */
const FOLDER = 'experiments/lab/harness/src';
export const AGENT_FILE = `${FOLDER}/agent-main.mjs`;

let bundled: Promise<{ dir: string; files: string[] }> | undefined;

async function bundle(): Promise<{ dir: string; files: string[] }> {
  const dir = mkdtempSync(path.join(os.tmpdir(), 'loadbearing-agent-'));
  guard(dir);
  const { build } = await import('esbuild');
  await build({
    entryPoints: {
      'agent-main': `${SOURCE}/remote/agent-main.ts`,
      'watchdog-main': `${SOURCE}/host/watchdog-main.ts`,
    },
    absWorkingDir: ROOT,
    outdir: path.join(dir, FOLDER),
    outExtension: { '.js': '.mjs' },
    ...{ bundle: true, platform: 'node', format: 'esm', target: 'node20', tsconfigRaw: {} },
    banner: { js: "const require = (await import('node:module')).createRequire(process.argv[1]);" },
  });
  copyFileSync(`${SOURCE}/host/keeper.pl`, path.join(dir, FOLDER, 'keeper.pl'));
  copyFileSync(path.join(ROOT, 'Cargo.toml'), path.join(dir, 'Cargo.toml'));
  const names = [AGENT_FILE, `${FOLDER}/watchdog-main.mjs`, `${FOLDER}/keeper.pl`, 'Cargo.toml'];
  return { dir, files: names.map((name) => path.join(dir, name)) };
}

export function agentBundle(): ReturnType<typeof bundle> {
  return (bundled ??= bundle());
}
