import { existsSync } from 'node:fs';
import { nearestName } from '#analysis';
import { DATA_DIR, type Validation, fromCaller, validateData } from '#store';
import { UsageError } from '../errors.ts';
import { loadStudy, manifestAt, manifestsOf, standardPlan, studyNames } from '../study/catalog.ts';

function validateManifest(file: string): Validation {
  try {
    standardPlan(loadStudy(file));
    return { checked: 1, problems: [] };
  } catch (error) {
    if (!(error instanceof UsageError)) throw error;
    return { checked: 1, problems: error.message.split('\n') };
  }
}

function validatePath(target: string): Validation {
  if (/\.ya?ml$/i.test(target)) return validateManifest(target);
  const manifest = manifestAt(target);
  return manifest ? validateManifest(manifest) : validateData(target);
}

/** A study's name is taken as `run` takes it, but for a folder of data that has the same name. */
function pathsOf(arg: string): string[] {
  const target = fromCaller(arg);
  if (existsSync(target) && !manifestAt(target)) return [target];
  const isStudy = /^[\w-]+$/.test(arg) && (arg === 'all' || nearestName(arg, studyNames()));
  return isStudy ? manifestsOf(arg) : [target];
}

/** Without arguments: every study's manifest, and data/. */
export function validate(args: string[]): number {
  const targets = args.length ? args.flatMap(pathsOf) : [...manifestsOf('all'), DATA_DIR];
  const results = targets.map(validatePath);
  const problems = results.flatMap((result) => result.problems);
  for (const problem of problems) console.error(problem);
  const checked = results.reduce((total, result) => total + result.checked, 0);
  console.log(`Checked ${checked}: ${problems.length || 'no'} problem${problems.length === 1 ? '' : 's'}.`);
  return problems.length ? 1 : 0;
}
