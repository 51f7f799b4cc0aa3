/** Finds studies: a study is a folder with a manifest. */
import path from 'node:path';
import { existsSync, readdirSync, statSync } from 'node:fs';
import { type Plan, didYouMean } from '#analysis';
import { STUDIES_DIR, fromCaller } from '#store';
import { UsageError } from '../errors.ts';
import { checkManifest } from './check.ts';
import { type Study, readManifest } from './read.ts';
import { resolve } from './resolve.ts';

export const MANIFEST = 'experiment.yaml';

export function studyNames(): string[] {
  return readdirSync(STUDIES_DIR)
    .filter((name) => existsSync(manifestOf(name)))
    .sort();
}

export function manifestOf(name: string): string {
  return path.join(STUDIES_DIR, name, MANIFEST);
}

export function loadStudy(file: string): Study {
  const study = readManifest(file);
  const { problems } = study;
  checkManifest(study);
  if (!problems.any) return study;
  // Planning has rules of its own. Their problems are shown now too, and not only once these are fixed.
  problems.attempt(() => standardPlan(study));
  throw problems.toError();
}

/** Each argument is a study's name, `all`, or the path of a manifest or its folder. */
export function findStudies(args: string[]): Study[] {
  const names = studyNames();
  const files = args.flatMap((arg) => {
    if (arg === 'all') return names.map(manifestOf);
    if (names.includes(arg)) return [manifestOf(arg)];
    const file = fromCaller(arg);
    if (statSync(file, { throwIfNoEntry: false })?.isDirectory()) return [path.join(file, MANIFEST)];
    if (/[/\\]|\.ya?ml$/.test(arg)) return [file];
    throw new UsageError(`There is no study "${arg}". ${didYouMean(arg, names)}`);
  });
  return [...new Set(files)].map(loadStudy);
}

/** The whole standard plan of a study, as a two-CPU machine would run it. */
export function standardPlan(study: Study): Plan {
  return resolve(study, { profile: 'standard' }, 2).plan;
}

export function currentPlans(): { dir: string; plan: Plan }[] {
  return findStudies(['all']).map((study) => ({ dir: study.dir, plan: standardPlan(study) }));
}
