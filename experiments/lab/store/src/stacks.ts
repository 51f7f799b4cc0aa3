/** The folded stacks that a run keeps beside its results, gzipped. */
import path from 'node:path';
import { readFileSync } from 'node:fs';
import { gunzipSync, gzipSync } from 'node:zlib';
import { type CellName, type Frame, parseStacks, splitStacks } from '#analysis';
import { shown } from './paths.ts';
import { entriesOf, fileError } from './read-files.ts';

const MOST_BYTES = 64 * 2 ** 20;
const FILE_NAME = /^([^.]+)\.([^.]+)\.([\d.]+)\.folded\.gz$/;

export function stacksFile({ scenario, variant, load }: CellName): string {
  return `${scenario}.${variant}.${load}.folded.gz`;
}

export function packStacks(folded: string): Buffer {
  return gzipSync(folded, { level: 9 });
}

export function stacksIn(runDir: string): CellName[] {
  return entriesOf(runDir).flatMap((file) => {
    const [, scenario, variant, load] = FILE_NAME.exec(path.basename(file)) ?? [];
    return scenario && variant ? [{ scenario, variant, load: Number(load) }] : [];
  });
}

function unpack(runDir: string, profiled: CellName): [text: string, file: string] {
  const file = path.join(runDir, stacksFile(profiled));
  try {
    return [gunzipSync(readFileSync(file), { maxOutputLength: MOST_BYTES }).toString(), shown(file)];
  } catch (error) {
    throw fileError(file, `it cannot be unpacked (${(error as Error).message})`);
  }
}

export function readStacks(runDir: string, profiled: CellName): Frame {
  return parseStacks(...unpack(runDir, profiled));
}

/** Throws where one of a run's files is damaged. */
export function checkStacks(runDir: string): void {
  for (const profiled of stacksIn(runDir)) splitStacks(...unpack(runDir, profiled));
}
