/** The folded stacks that a run keeps beside its results, gzipped. */
import path from 'node:path';
import { readFileSync } from 'node:fs';
import { gunzipSync, gzipSync } from 'node:zlib';
import { type CellName, type Frame, parseStacks } from '#analysis';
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

export function readStacks(runDir: string, profiled: CellName): Frame {
  const file = path.join(runDir, stacksFile(profiled));
  let text: string;
  try {
    text = gunzipSync(readFileSync(file), { maxOutputLength: MOST_BYTES }).toString();
  } catch (error) {
    throw fileError(file, `it cannot be unpacked (${(error as Error).message})`);
  }
  return parseStacks(text, shown(file));
}
