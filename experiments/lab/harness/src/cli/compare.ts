/** `compare`: what changed between two runs beyond noise, and what differs between their environments. */
import fs from 'node:fs';
import path from 'node:path';
import { didYouMean } from '#analysis';
import {
  RESULTS_FILE,
  RUN_FILE,
  findRunDirs,
  fromCaller,
  isFolder,
  readRun,
  readSoundRuns,
  shown,
} from '#store';
import { UsageError } from '../errors.ts';
import { dataDirsOf } from './data-option.ts';
import { renderComparison } from './render/comparison.ts';
import { filedUnder, sortIntoStudies } from './stored-studies.ts';

function runDirAt(target: string): string {
  const isRunFile = [RESULTS_FILE, RUN_FILE].includes(path.basename(target));
  const dir = isRunFile && !isFolder(target) ? path.dirname(target) : target;
  if (fs.existsSync(path.join(dir, RUN_FILE))) return dir;
  throw new UsageError(
    `${shown(target)} is not a run. Name a folder that holds ${RUN_FILE}, its ${RESULTS_FILE}, or a run's id.`,
  );
}

function locate(name: string, dataDirs: string[]): string {
  const target = fromCaller(name);
  if (fs.existsSync(target)) return runDirAt(target);
  const runDirs = dataDirs.flatMap(findRunDirs);
  const [match, ...others] = runDirs.filter((dir) => path.basename(dir) === name);
  if (match === undefined) {
    const names = runDirs.map(name.includes(path.sep) ? shown : (dir) => path.basename(dir));
    const advice =
      names.length > 0 ? didYouMean(name, names) : "Name a run's folder, or its data folder with --data.";
    throw new UsageError(`No run is called "${name}". ${advice}`);
  }
  if (others.length > 0) {
    throw new UsageError(
      `Several runs are called "${name}". Name one: ${[match, ...others].map(shown).join(', ')}.`,
    );
  }
  return match;
}

export function compare(a: string, b: string, options: { data?: string }): number {
  const dataDirs = dataDirsOf(options.data);
  const [dirA, dirB] = [locate(a, dataDirs), locate(b, dataDirs)];
  const runs = [dirA, dirB].map((dir) => ({ ...readRun(dir), dir }));
  // The runs in between link those from before and after a move, or several edits.
  const related = dataDirs
    .flatMap(findRunDirs)
    .filter((dir) => dir !== dirA && dir !== dirB && filedUnder(dir) === runs[0]!.info.plan.experiment);
  const studies = sortIntoStudies([...runs, ...readSoundRuns(related)]);
  const [studyA, studyB] = runs.map((run) => studies.find((study) => study.runs.includes(run))!.name);
  if (studyA !== studyB) {
    throw new UsageError(
      `The runs are of different studies, ${studyA} and ${studyB}. Name two runs of one study.`,
    );
  }
  console.log(renderComparison(runs[0]!, runs[1]!));
  return 0;
}
