/** The files that a run's programs are made of, as opposed to those that they write while it goes on. */
import path from 'node:path';
import { createHash } from 'node:crypto';
import { readFileSync, statSync } from 'node:fs';
import { unzipSync } from 'fflate';
import { hashFiles } from '../study/hash.ts';
import { wordsOf } from '../study/programs.ts';
import type { Study } from '../study/read.ts';

/** Never a server's own output, so a change to one during the run is an edit or a rebuild. */
const CODE = /\.([jw]ar|[cm]?[jt]sx?|py|rb|php|sh|java|kt|rs|go|sql|proto|xml|toml|ya?ml|properties)$/;

/** A larger jar within a jar is a downloaded library, which keeps its dates and is slow to open. */
const LARGEST_OWN_JAR = 200_000;

function entriesOf(jar: Uint8Array): [string, Uint8Array][] | undefined {
  try {
    return Object.entries(unzipSync(jar)).sort(([a], [b]) => (a < b ? -1 : 1));
  } catch {
    // Such as one that begins with a launch script.
    return undefined;
  }
}

/** Two builds of one jar differ only in their entries' dates, which are left out. */
function hashContent(name: string, bytes: Uint8Array, nested = false): string {
  const isOpened = /\.[jw]ar$/.test(name) && (!nested || bytes.length < LARGEST_OWN_JAR);
  const entries = isOpened ? entriesOf(bytes) : undefined;
  const content = entries?.map((entry) => `${entry[0]} ${hashContent(...entry, true)}`).join('\n') ?? bytes;
  return createHash('sha256').update(content).digest('hex').slice(0, 16);
}

/** Undefined for what is no file. */
function hashFile(file: string): string | undefined {
  return stampOf(file) && hashContent(file, readFileSync(file));
}

function stampOf(file: string): string | undefined {
  try {
    const stats = statSync(file);
    return stats.isFile() ? `${stats.size} ${stats.mtimeMs}` : undefined;
  } catch {
    // Most words of a command are no path at all.
    return undefined;
  }
}

export class Inputs {
  /** A hash for each file, by its path from the study's folder. */
  readonly hashes: Record<string, string> = {};
  private readonly stamps = new Map<string, string | undefined>();

  /** The study's files but its manifest, and any that one of `commands` names, such as a jar that git ignores. */
  constructor(
    private readonly study: Study,
    commands: string[][],
  ) {
    for (const name of new Set([...Object.keys(hashFiles(study.dir)), ...wordsOf(commands.flat())])) {
      const file = path.resolve(study.dir, name);
      const hash = file === study.file || this.stamps.has(file) ? undefined : hashFile(file);
      if (!hash) continue;
      this.hashes[path.relative(study.dir, file)] = hash;
      this.stamps.set(file, stampOf(file));
    }
  }

  /** The files of `before` that differ now. */
  changedSince(before: Record<string, string>): string[] {
    return Object.keys(before).filter(
      (name) => before[name] !== (this.hashes[name] ?? hashFile(path.resolve(this.study.dir, name))),
    );
  }

  /** What an earlier part of the run did not count as an input is none now. */
  keepOnly(before: Record<string, string>): void {
    for (const name of Object.keys(this.hashes)) if (!(name in before)) delete this.hashes[name];
  }

  /** Leaves out what has been written since the run began, such as a server's log or database. */
  dropOutputs(): void {
    for (const [file, stamp] of this.stamps) {
      const isProgram = CODE.test(file) || (statSync(file, { throwIfNoEntry: false })?.mode ?? 0) & 0o100;
      if (stampOf(file) !== stamp && !isProgram) delete this.hashes[path.relative(this.study.dir, file)];
    }
  }
}
