/** Debian's and Ubuntu's packages. Nothing here ever removes one. */
import path from 'node:path';
import { spawnSync } from 'node:child_process';
import { existsSync, mkdirSync, mkdtempSync, readdirSync, renameSync, rmSync, writeFileSync } from 'node:fs';

export const isRoot = (): boolean => process.getuid?.() === 0;

/** Whether apt can install without a password. */
export function canInstall(): boolean {
  return isRoot() || spawnSync('sudo', ['-n', 'true']).status === 0;
}

/** Its output goes to standard error, so that it never mixes with a command's results. */
export function runShown([program, ...args]: string[], cwd?: string): boolean {
  return spawnSync(program!, args, { cwd, stdio: ['ignore', 2, 2] }).status === 0;
}

function aptAsRoot(...args: string[]): void {
  const asRoot = [...(isRoot() ? [] : ['sudo', '-n']), 'env', 'DEBIAN_FRONTEND=noninteractive'];
  runShown([...asRoot, 'apt-get', '-qq', '-o', 'DPkg::Lock::Timeout=120', ...args]);
}

/** It fails if one source is unreachable, though the others may be enough, so its exit status is not checked. */
export function updateLists(): void {
  aptAsRoot('update');
}

export function installPackages(packages: string[]): void {
  aptAsRoot('install', '-y', '--no-remove', '--no-install-recommends', ...packages);
}

/** What installing would do, or why it cannot be done. */
export function simulate(packages: string[]): { added: string[]; removed: string[] } | string {
  const args = ['--simulate', 'install', '--no-install-recommends', ...packages];
  const { status, stdout, stderr } = spawnSync('apt-get', args, { encoding: 'utf8' });
  if (status !== 0) return stderr?.trim() ?? 'apt-get is missing.';
  return { added: stdout.match(/(?<=^Inst )\S+/gm) ?? [], removed: stdout.match(/(?<=^Remv )\S+/gm) ?? [] };
}

/**
 * The path of a program in its packages. Or programs in `bin` of the one folder in `versions`, which find their
 * other files from where they lie, and so must stay there.
 */
export type Unpacked = { program: string } | { versions: string; programs: string[] };

/** Writes a script that runs `real`, so that it alone loads the libraries that were unpacked with it. */
function writeLauncher(root: string, launcher: string, real: string): void {
  const script = [
    '#!/bin/sh',
    `root=$(dirname "$0")/${path.relative(path.dirname(launcher), '.')}`,
    'for dir in "$root"/lib/*-linux-gnu "$root"/usr/lib/*-linux-gnu; do',
    '  LD_LIBRARY_PATH=$dir${LD_LIBRARY_PATH:+:$LD_LIBRARY_PATH}',
    'done',
    'export LD_LIBRARY_PATH',
    `exec "$root/${real}" "$@"`,
  ];
  mkdirSync(path.dirname(path.join(root, launcher)), { recursive: true });
  writeFileSync(path.join(root, launcher), `${script.join('\n')}\n`, { mode: 0o755 });
}

/** False if the packages lack what they should hold. */
function makeRunnable(root: string, unpacked: Unpacked): boolean {
  if (!existsSync(path.join(root, 'program' in unpacked ? unpacked.program : unpacked.versions)))
    return false;
  if ('program' in unpacked) {
    const real = path.join('real', path.basename(unpacked.program));
    mkdirSync(path.join(root, 'real'));
    renameSync(path.join(root, unpacked.program), path.join(root, real));
    writeLauncher(root, unpacked.program, real);
    return true;
  }
  const [version = ''] = readdirSync(path.join(root, unpacked.versions));
  for (const name of unpacked.programs)
    writeLauncher(root, `bin/${name}`, path.join(unpacked.versions, version, 'bin', name));
  return true;
}

/** Unpacks packages into `dir`. That needs no privilege, runs none of their scripts, and leaves the system as it is. */
export function unpackPackages(packages: string[], unpacked: Unpacked, dir: string): void {
  mkdirSync(path.dirname(dir), { recursive: true });
  const draft = mkdtempSync(`${dir}-`);
  const root = path.join(draft, 'root');
  try {
    if (!runShown(['apt-get', '-qq', 'download', ...packages], draft)) return;
    const whole = readdirSync(draft).every((deb) => runShown(['dpkg-deb', '-x', `./${deb}`, root], draft));
    if (!whole || !makeRunnable(root, unpacked)) return;
    rmSync(dir, { recursive: true, force: true });
    renameSync(root, dir);
  } finally {
    rmSync(draft, { recursive: true, force: true });
  }
}
