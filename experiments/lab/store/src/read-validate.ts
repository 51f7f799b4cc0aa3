/** Checks whatever data a path holds, and goes on after a problem. */
import fs from 'node:fs';
import path from 'node:path';
import { DataError, parseCalibration, parseOriginal, parseResults, parseRunInfo } from '#analysis';
import {
  CALIBRATION_FILE,
  RESULTS_FILE,
  RUN_FILE,
  entriesOf,
  fileError,
  isFolder,
  parseFile,
} from './read-files.ts';
import { inspectRun } from './read-run.ts';
import { checkStacks } from './stacks.ts';

export interface Validation {
  /** Runs, calibrations and lone files. */
  checked: number;
  problems: string[];
}

/** Returns its problems, or throws the one that stopped it. */
type Check = () => DataError[];

const holds = (dir: string, file: string): boolean => fs.existsSync(path.join(dir, file));

/** Whether `dir` is `depth` levels below a folder called `name`. */
function isBelow(dir: string, name: string, depth: number): boolean {
  return dir.split(path.sep).at(-depth - 1) === name;
}

/** A copy outside any data folder may be called anything. Inside one, readers find it by its place. */
function checkPlace(dir: string, expected: [top: string, ...names: string[]], walked: string): DataError[] {
  const [top] = expected;
  const below = path.relative(path.dirname(walked), dir).split(path.sep).slice(0, -1);
  const isFiled = below.includes(top) || isBelow(dir, top, expected.length - 1);
  if (!isFiled || dir.endsWith(path.sep + path.join(...expected))) return [];
  const advice = `Move it to ${path.join(...expected)}.`;
  return [fileError(dir, 'the folder is not the one that its contents name', advice)];
}

function checkRunFolder(dir: string, walked: string): DataError[] {
  const { run, problems } = inspectRun(dir);
  checkStacks(dir);
  const { plan, runner, id } = run.info;
  return [...problems, ...checkPlace(dir, ['runs', plan.experiment, runner, id], walked)];
}

function checkCalibration(file: string, walked: string): DataError[] {
  const { runner, id } = parseFile(file, parseCalibration);
  return checkPlace(path.dirname(file), ['calibration', runner, id], walked);
}

function parseLoneFile(text: string, file: string): unknown {
  if (/\.json$/i.test(file)) return (/"checks"\s*:/.test(text) ? parseCalibration : parseRunInfo)(text, file);
  const start = text.slice(0, 4096);
  const isOriginal =
    /\bmetric\b/i.test(start) && /\bload.model\b/i.test(start) && !/\brepetition\b/i.test(start);
  return (isOriginal ? parseOriginal : parseResults)(text, file);
}

function checkFile(file: string): DataError[] {
  const [dir, name] = [path.dirname(file), path.basename(file)];
  if (name === CALIBRATION_FILE) return checkCalibration(file, dir);
  const isPartOfRun = name === RUN_FILE || name === RESULTS_FILE;
  if (isPartOfRun && holds(dir, RUN_FILE) && holds(dir, RESULTS_FILE)) return checkRunFolder(dir, dir);
  parseFile(file, path.basename(dir) === 'original' && name !== RESULTS_FILE ? parseOriginal : parseLoneFile);
  return [];
}

function checksIn(dir: string, walked: string): Check[] {
  if (holds(dir, RUN_FILE) || isBelow(dir, 'runs', 3)) return [() => checkRunFolder(dir, walked)];
  if (holds(dir, CALIBRATION_FILE) || isBelow(dir, 'calibration', 2)) {
    return [() => checkCalibration(path.join(dir, CALIBRATION_FILE), walked)];
  }
  return entriesOf(dir).flatMap((entry): Check[] => {
    if (isFolder(entry)) return path.basename(entry) === 'node_modules' ? [] : checksIn(entry, walked);
    return /\.csv$/i.test(entry) ? [() => checkFile(entry)] : [];
  });
}

function checksAt(target: string): Check[] {
  if (!fs.existsSync(target)) throw fileError(target, 'there is no such file or folder', 'Check the path.');
  const checks = isFolder(target) ? checksIn(target, target) : [() => checkFile(target)];
  if (checks.length > 0) return checks;
  throw fileError(target, 'there is nothing to check', 'Name a data folder, a run or a CSV file.');
}

export function validateData(target: string): Validation {
  const problems: DataError[] = [];
  function attempt<T>(step: () => T[]): T[] {
    try {
      return step();
    } catch (error) {
      if (!(error instanceof DataError)) throw error;
      problems.push(error);
      return [];
    }
  }
  const checks = attempt(() => checksAt(path.resolve(target)));
  for (const check of checks) problems.push(...attempt(check));
  return { checked: checks.length, problems: problems.map(({ message }) => message) };
}
