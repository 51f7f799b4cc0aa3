/** What tells a study from others of its name, whatever is edited in it, without saying where it lies. */
import path from 'node:path';
import { createHash, randomUUID } from 'node:crypto';
import { appendFileSync, existsSync, mkdirSync, readFileSync, realpathSync, statSync } from 'node:fs';
import type { Provenance, StudyKeys } from '#analysis';
import { STUDIES_DIR, git, sharesKey } from '#store';
import { stateDir } from '../host/machine.ts';
import type { Study } from './read.ts';

const digest = (...parts: unknown[]): string =>
  createHash('sha256').update(JSON.stringify(parts)).digest('hex').slice(0, 16);

/** Salted with a value that never leaves this machine, so that nobody can find a path by trying. */
export function privateHash(value: unknown): string {
  const file = path.join(stateDir(), 'salt');
  mkdirSync(stateDir(), { recursive: true });
  // Where two calls both add a line, both read the first.
  if (!existsSync(file)) appendFileSync(file, `${randomUUID()}\n`, { mode: 0o600 });
  return digest(readFileSync(file, 'utf8').split('\n')[0], value);
}

/** One of this repository's own, which are public. */
export function isBundled({ dir, file }: Study): boolean {
  return (
    path.basename(file) === 'experiment.yaml' && path.dirname(realpathSync(dir)) === realpathSync(STUDIES_DIR)
  );
}

export function keysOf(study: Study): StudyKeys {
  if (isBundled(study)) return { bundled: true };
  const [dir, file] = [realpathSync(study.dir), path.basename(study.file)];
  const { ino, birthtimeNs } = statSync(dir, { bigint: true });
  // Its owner and name, which are the same over SSH and HTTPS.
  const origin = git(dir, 'remote', 'get-url', 'origin')?.match(/[^/:]+\/[^/]+?(?=(\.git)?\/?$)/)?.[0];
  return {
    path: privateHash([dir, file]),
    // Without its time of birth, an inode may be that of a deleted folder.
    folder: birthtimeNs > 0n ? digest(`${ino} ${birthtimeNs}`, file) : undefined,
    repository: origin && digest(origin, git(dir, 'rev-parse', '--show-prefix'), file),
  };
}

/** False for a run of another study that has the same name. */
export function mayBeOf(study: Study, { source }: Provenance): boolean {
  return source.study === undefined || sharesKey(source.study, keysOf(study));
}
