/** A smoke run of every study into the given folder: of all its cells, or in the quick tier of its first. */
import { spawnSync } from 'node:child_process';
import { ROOT } from '#store';
import { findStudies } from '../harness/src/study/catalog.ts';
import type { Study } from '../harness/src/study/read.ts';
import { resolve } from '../harness/src/study/resolve.ts';
import { QUICK } from './tier.ts';

const out = process.argv[2]!;

function firstCellOf(study: Study): string[] {
  const { scenario, variant } = resolve(study, { profile: 'smoke' }, 2).scenarios[0]!.cells[0]!;
  return [study.name, '--scenario', scenario, '--variant', variant];
}

function bench(...args: string[]): void {
  const { status } = spawnSync(process.execPath, ['bin/loadbearing.mjs', ...args], {
    cwd: ROOT,
    stdio: 'inherit',
  });
  if (status !== 0) process.exitCode = 1;
}

for (const selection of QUICK ? findStudies(['all']).map(firstCellOf) : [['all']])
  bench('run', ...selection, '--profile', 'smoke', '--out', out);
bench('validate', out);
