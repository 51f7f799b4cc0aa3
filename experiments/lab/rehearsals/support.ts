import path from 'node:path';
import { execFileSync, spawn } from 'node:child_process';
import { once } from 'node:events';
import { existsSync, mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import { setTimeout as sleep } from 'node:timers/promises';
import { expect, onTestFinished } from 'vitest';
import { ROOT } from '#store';
import { git } from '../harness/test/remote.ts';

const QUOTED_LINES = 40;

/** Without what npm and Vitest add: the programs start as from a person's shell. */
export const shellEnv = () =>
  Object.fromEntries(
    Object.entries(process.env).filter(
      ([name]) => !/^(npm_(?!config_(registry|cache))|VITEST|INIT_CWD$|NODE_ENV$|NODE_PATH$)/.test(name),
    ),
  );

/** Shows the output as it comes, and gives it back at the end. The program does not outlive its test. */
export function launch(cwd: string, [program, ...args]: string[], env = {}) {
  const child = spawn(program!, args, {
    cwd,
    env: { ...shellEnv(), ...env },
    stdio: ['ignore', 'pipe', 'pipe'],
  });
  onTestFinished(() => void child.kill());
  let output = '';
  for (const stream of [child.stdout, child.stderr]) {
    stream.on('data', (data) => {
      output += data;
      process.stderr.write(data);
    });
  }
  return { child, done: once(child, 'close').then(([status]) => ({ status, output })) };
}

type Launched = ReturnType<typeof launch>;

const quote = ({ child }: Launched, output: string) =>
  [child.spawnargs.join(' '), ...output.split('\n').slice(-QUOTED_LINES)].join('\n  | ');

/** Gives the output of a program that must end with this status. */
export async function outputOf(launched: Launched, expected = 0) {
  const { status, output } = await launched.done;
  expect(status, quote(launched, output)).toBe(expected);
  return output;
}

export const succeed = (cwd: string, argv: string[], env = {}) => outputOf(launch(cwd, argv, env));

/** Waits until the program has brought something about. If it ends first, this fails at once, with its output. */
export async function waitFor(launched: Launched, what: string, hasHappened: () => boolean, everyMs = 50) {
  const { child, done } = launched;
  while (!hasHappened()) {
    if ((child.exitCode ?? child.signalCode) !== null) {
      const { status, output } = await done;
      throw new Error(`It ended with status ${status} before ${what}: ${quote(launched, output)}`);
    }
    await sleep(everyMs);
  }
}

/** Fills a folder for Cargo with this checkout's builds, so that a rehearsal does not compile every library again. */
export function copyRustBuilds(dir: string) {
  const builds = path.join(ROOT, 'target/release');
  mkdirSync(dir, { recursive: true });
  if (existsSync(builds)) execFileSync('cp', ['-a', builds, dir]);
  return dir;
}

/** For an installed package: a cache of its own. Its programs are still compiled from its sources, into its own folder. */
export const installedEnv = (home: string) => ({
  XDG_CACHE_HOME: path.join(home, 'cache'),
  CARGO_BUILD_BUILD_DIR: copyRustBuilds(path.join(home, 'cargo')),
});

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
