/** Finds studies: a study is a folder with a manifest. */
import path from 'node:path';
import { existsSync, readdirSync, realpathSync } from 'node:fs';
import { type Plan, didYouMean } from '#analysis';
import { STUDIES_DIR, fromCaller, isFolder, shown } from '#store';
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

/** The manifest that a path names, as a file or as its folder, if there is one. */
export function manifestAt(target: string): string | undefined {
  const file = /\.ya?ml$/i.test(target) && !isFolder(target) ? target : path.join(target, MANIFEST);
  return existsSync(file) ? file : undefined;
}

function bundledManifest(name: string): string {
  const [bundled, own] = [manifestOf(name), manifestAt(fromCaller(name))];
  if (own === undefined || realpathSync(own) === realpathSync(bundled)) return bundled;
  throw new UsageError(
    `"${name}" is both a bundled study and a folder here. Name ./${name} or ${shown(path.dirname(bundled))}.`,
  );
}

/** `arg` is a study's name, `all`, or the path of a manifest or its folder. */
export function manifestsOf(arg: string): string[] {
  const names = studyNames();
  if (arg === 'all') return names.map(manifestOf);
  if (names.includes(arg)) return [bundledManifest(arg)];
  const file = fromCaller(arg);
  if (isFolder(file)) return [path.join(file, MANIFEST)];
  if (/[/\\]|\.ya?ml$/.test(arg)) return [file];
  throw new UsageError(`There is no study "${arg}". ${didYouMean(arg, names)}`);
}

export function findStudies(args: string[]): Study[] {
  return [...new Set(args.flatMap(manifestsOf))].map(loadStudy);
}

/** The name that a study's runs are stored under. It need not have a manifest any more. */
export function storedNameOf(arg: string): string {
  const file = studyNames().includes(arg) ? undefined : manifestAt(fromCaller(arg));
  return file ? readManifest(file).name : arg;
}

/** The whole standard plan of a study, as a two-CPU machine would run it. */
export function standardPlan(study: Study): Plan {
  return resolve(study, { profile: 'standard' }, 2).plan;
}

export function currentPlans(): { dir: string; plan: Plan }[] {
  return findStudies(['all']).map((study) => ({ dir: study.dir, plan: standardPlan(study) }));
}
