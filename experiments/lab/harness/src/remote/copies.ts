/** Files on another host, in a folder that is named for their content. What is there already is not sent again. */
import path from 'node:path';
import { spawn } from 'node:child_process';
import { createHash } from 'node:crypto';
import { once } from 'node:events';
import { createReadStream, lstatSync, readlinkSync } from 'node:fs';
import { text } from 'node:stream/consumers';
import { LabFault } from '../errors.ts';
import type { Ssh } from './ssh.ts';

const KEPT_DAYS = 30;
const IS_THERE = 'if [ -d "$1" ]; then touch "$1"; echo there; fi';
/**
 * It appears whole or not at all, and to no other user. A stalled transfer ends by itself, since nobody may be left to
 * end it.
 */
const UNPACK = `set -e; mkdir -p "$1.$$"; chmod 700 "$(dirname "$1")"; trap 'rm -rf "$1.$$"' EXIT
perl -e 'while (alarm(20), sysread STDIN, $_, 65536) { print }' | tar -xf - --no-same-owner -C "$1.$$"
touch "$1.$$"; mv -T "$1.$$" "$1" || [ -d "$1" ]
find "$(dirname "$1")" -mindepth 1 -maxdepth 1 -mtime +${KEPT_DAYS} -exec rm -rf {} +`;

/** The deepest folder that holds them all. */
function baseOf(dir: string, files: string[]): string {
  const holdsAll = files.every((file) => file.startsWith(path.join(dir, '/')));
  return holdsAll ? dir : baseOf(path.dirname(dir), files);
}

async function hashOf(base: string, names: string[]): Promise<string> {
  const hash = createHash('sha256');
  for (const name of names) {
    const file = path.join(base, name);
    const stats = lstatSync(file);
    hash.update(
      JSON.stringify([
        name,
        stats.mode,
        stats.isSymbolicLink() ? readlinkSync(file) : stats.isFile() && stats.size,
      ]),
    );
    if (stats.isFile()) for await (const chunk of createReadStream(file)) hash.update(chunk as Buffer);
  }
  return hash.digest('hex').slice(0, 24);
}

export class Copies {
  private readonly made = new Map<string, Promise<string>>();

  /** `cache` is the host's folder for them. */
  constructor(
    private readonly ssh: Ssh,
    private readonly cache: string,
  ) {}

  /** Where `dir` is in the copy. The files keep their places relative to it. */
  of(dir: string, files: string[]): Promise<string> {
    const key = JSON.stringify([dir, files]);
    if (!this.made.has(key)) this.made.set(key, this.make(dir, files));
    return this.made.get(key)!;
  }

  private async make(dir: string, files: string[]): Promise<string> {
    const base = baseOf(dir, files);
    const names = [...new Set([dir, ...files].map((file) => path.relative(base, file) || '.'))].sort();
    const copy = path.join(this.cache, await hashOf(base, names));
    if ((await this.ssh.run('Looking for a copy', IS_THERE, [copy])) !== 'there\n')
      await this.send(base, names, copy);
    return path.join(copy, path.relative(base, dir));
  }

  private async send(base: string, names: string[], copy: string): Promise<void> {
    const tar = spawn('tar', ['-cf', '-', '--no-recursion', '--null', '-T', '-'], { cwd: base });
    tar.stdin.on('error', () => undefined).end(names.map((name) => `./${name}\0`).join(''));
    const [said, ended] = [text(tar.stderr), once(tar, 'close')];
    await this.ssh.run('Copying files', UNPACK, [copy], tar.stdout).finally(() => tar.stdout.destroy());
    if ((await ended)[0] === 0) return;
    await this.ssh.run('Removing a copy', 'rm -rf "$1"', [copy]);
    throw new LabFault(`Could not pack the files for ${this.ssh.name}: ${(await said).trim()}`);
  }
}
