/**
 * The lab's own Rust programs, kept by the hash of their sources. Cargo goes by the times of files, so it would
 * compile them anew in every fresh checkout, even from a restored cache.
 */
import path from 'node:path';
import { copyFileSync, existsSync, mkdirSync, readFileSync, renameSync } from 'node:fs';
import { LAB_DIR, ROOT, TOOLS_DIR, writeFileWhole } from '#store';
import type { Host } from '../host/host.ts';
import { hashFiles, hashOf } from '../study/hash.ts';
import type { Built } from './build-step.ts';
import { buildCargo } from './cargo.ts';
import { needTool } from './install.ts';

export const INSTRUMENTS = 'loadgen';

const DIR = path.join(TOOLS_DIR, 'instruments');

type Kept = Omit<Built, 'argv'> & { hash: string };

function keptAs(binary: string, hash: string): Built | undefined {
  const file = path.join(DIR, binary);
  if (!existsSync(file) || !existsSync(`${file}.json`)) return undefined;
  const kept = JSON.parse(readFileSync(`${file}.json`, 'utf8')) as Kept;
  return kept.hash === hash ? { ...kept, argv: [file] } : undefined;
}

function keep(binary: string, hash: string, { argv, ...built }: Built): void {
  const file = path.join(DIR, binary);
  mkdirSync(DIR, { recursive: true });
  // A program that is running cannot be written to, but it can be replaced.
  copyFileSync(argv[0]!, `${file}.${process.pid}`);
  renameSync(`${file}.${process.pid}`, file);
  writeFileWhole(`${file}.json`, JSON.stringify({ ...built, hash } satisfies Kept));
}

export async function buildInstruments(host: Host, binaries: string[]): Promise<Built[]> {
  const hash = hashOf([
    hashFiles(path.join(LAB_DIR, INSTRUMENTS)),
    ['Cargo.toml', 'Cargo.lock'].map((file) => readFileSync(path.join(ROOT, file), 'utf8')),
    [(await needTool('cargo')).version, process.env.RUSTFLAGS, process.arch],
  ]);
  const due = binaries.filter((binary) => !keptAs(binary, hash));
  const built = due.length > 0 ? await buildCargo(host, ROOT, INSTRUMENTS, due) : [];
  for (const [index, binary] of due.entries()) keep(binary, hash, built[index]!);
  return binaries.map((binary) => keptAs(binary, hash)!);
}
