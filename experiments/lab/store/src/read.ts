/** Reads a data folder: runs/<study>/<runner>/<id>, original/<study>.csv and calibration/<runner>/<id>. */
import fs from 'node:fs';
import path from 'node:path';
import {
  type Calibration,
  DataError,
  type OriginalFigure,
  type Run,
  parseCalibration,
  parseOriginal,
} from '#analysis';
import { DATA_DIR } from './paths.ts';
import { CALIBRATION_FILE, foldersAt, parseFile } from './read-files.ts';
import { type Extent, readRun } from './read-run.ts';

export type StoredRun = Run & { dir: string };

export function findRunDirs(dataDir: string): string[] {
  return foldersAt(path.join(dataDir, 'runs'), 3);
}

export function readRuns(dataDirs: readonly string[]): StoredRun[] {
  return dataDirs.flatMap(findRunDirs).map((dir) => ({ ...readRun(dir), dir }));
}

export function isPublished(runDir: string): boolean {
  return runDir.startsWith(DATA_DIR + path.sep);
}

/**
 * What `read` gives, or nothing and a warning where a local run's file is damaged: one bad run must not hide the others.
 * A published run has to be sound, so its error is thrown.
 */
export function unlessDamaged<T>(runDir: string, what: string, read: () => T): T[] {
  try {
    return [read()];
  } catch (error) {
    if (!(error instanceof DataError) || isPublished(runDir)) throw error;
    console.error(`Warning: skipped a damaged ${what}. ${error.message}`);
    return [];
  }
}

export function readSoundRuns(runDirs: readonly string[], extent?: Extent): StoredRun[] {
  return runDirs.flatMap((dir) => unlessDamaged(dir, 'run', () => ({ ...readRun(dir, extent), dir })));
}

export function readOriginal(dataDir: string, study: string): OriginalFigure[] {
  const file = path.join(dataDir, 'original', `${study}.csv`);
  return fs.existsSync(file) ? parseFile(file, parseOriginal) : [];
}

/** Newest first. */
export function readCalibrations(dataDirs: readonly string[]): Calibration[] {
  return dataDirs
    .flatMap((dataDir) => foldersAt(path.join(dataDir, 'calibration'), 2))
    .map((dir) => parseFile(path.join(dir, CALIBRATION_FILE), parseCalibration))
    .sort((a, b) => Date.parse(b.startedAt) - Date.parse(a.startedAt));
}
