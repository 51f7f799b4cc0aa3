import path from 'node:path';
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import { expect } from 'vitest';
import { ROOT } from '#store';
import { git } from '../harness/test/remote.ts';

/** Without what npm and Vitest add: the programs start as from a person's shell. */
export const shellEnv = () =>
  Object.fromEntries(
    Object.entries(process.env).filter(
      ([name]) => !/^(npm_(?!config_(registry|cache))|VITEST|INIT_CWD$|NODE_ENV$|NODE_PATH$)/.test(name),
    ),
  );

/** Shows the output as it comes, and gives it back at the end. */
export function launch(cwd: string, [program, ...args]: string[], env = {}) {
  const child = spawn(program!, args, {
    cwd,
    env: { ...shellEnv(), ...env },
    stdio: ['ignore', 'pipe', 'pipe'],
  });
  let output = '';
  for (const stream of [child.stdout, child.stderr]) {
    stream.on('data', (data) => {
      output += data;
      process.stderr.write(data);
    });
  }
  return { child, done: once(child, 'close').then(([status]) => ({ status, output })) };
}

/** Gives the output of a command that must succeed. */
export async function succeed(cwd: string, argv: string[], env = {}) {
  const { status, output } = await launch(cwd, argv, env).done;
  expect(status, argv.join(' ')).toBe(0);
  return output;
}

/** A repository of its own, whose main is this checkout's last commit. */
export function cloneHead(dir: string) {
  git(ROOT, 'init', '-b', 'main', dir);
  git(dir, 'pull', ROOT, 'HEAD');
  return dir;
}

/** A guide's own files, so that it cannot go stale. */
export function writeFilesOf(guide: string, folder: string) {
  const page = readFileSync(path.join(ROOT, 'site/docs/guides', `${guide}.md`), 'utf8');
  for (const [, file, text] of page.matchAll(/```\w+ title="(.+)"\n([^]*?)```/g)) {
    mkdirSync(path.dirname(path.join(folder, file!)), { recursive: true });
    writeFileSync(path.join(folder, file!), text!);
  }
}
