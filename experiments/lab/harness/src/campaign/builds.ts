/** Tells one build of a variant from the next where the plan's hash cannot: that sees only the study's own sources. */
import path from 'node:path';
import { randomUUID } from 'node:crypto';
import { existsSync } from 'node:fs';
import { git, isFolder } from '#store';
import { databaseOf } from '../deploy/databases.ts';
import type { Lab } from '../deploy/lab.ts';
import { isBundled, privateHash } from '../study/identity.ts';
import { passedVariables } from '../study/passed.ts';
import { wordsOf } from '../study/programs.ts';
import type { Resolved } from '../study/resolve.ts';
import type { Inputs } from './inputs.ts';

const OUTSIDE = ['--', ':/', ':!.', ':(top,exclude,glob)**/.loadbearing/**'];

/** Unlike a jar or a binary, it may load the files around it. */
const SCRIPT = /\.([cm]?[jt]s|py|rb|php|sh)$/;

function stateOf(dir: string, paths: string[]): unknown {
  return [git(dir, 'ls-files', '--stage', ...paths), git(dir, 'diff', '--no-ext-diff', ...paths)];
}

/** By variant, a hash of the files that its commands name, such as a jar, and of the repository around the study. */
export async function buildsOf(
  { builder }: Lab,
  { study, scenarios }: Resolved,
  { hashes }: Inputs,
): Promise<Record<string, string> | undefined> {
  if (isBundled(study)) return undefined;
  const { dir } = study;
  const around = privateHash(stateOf(dir, OUTSIDE));
  const named = new Map<string, string[]>();
  for (const { variant, settings, services } of scenarios.flatMap(({ cells }) => cells)) {
    const programs = [settings, ...services.map(([, each]) => each).filter((each) => !databaseOf(each))];
    const commands = await Promise.all(programs.map((each) => builder.build(each, dir).catch(() => [])));
    const files = wordsOf(commands.flat()).map((word) => path.relative(dir, path.resolve(dir, word)));
    named.set(variant, [...(named.get(variant) ?? []), ...files.flatMap((file) => hashes[file] ?? [])]);
  }
  return Object.fromEntries(
    [...named].map(([variant, files]) => [variant, privateHash([around, [...new Set(files)].sort()])]),
  );
}

/**
 * A hash of the variables that a study is handed, and of each other repository that its commands name, such as a
 * checkout of the base branch. Code in no repository cannot be told from yesterday's, so it gives a new hash each time.
 */
export function outsideInputsOf(resolved: Resolved): string | undefined {
  const { study, scenarios } = resolved;
  if (isBundled(study)) return undefined;
  const programs = scenarios
    .flatMap(({ cells }) => cells)
    .flatMap(({ settings, services }) => [settings, ...services.map(([, each]) => each)]);
  const words = wordsOf(
    programs.flatMap(({ maven, build, start, args, env = {} }) =>
      [maven, build, start, args, Object.values(env)].flat().map(String),
    ),
  );
  const topOf = (dir: string): string | null => git(dir, 'rev-parse', '--show-toplevel');
  const own = topOf(study.dir);
  const states = [...new Set(words)]
    .filter((word) => word.startsWith('..') || path.isAbsolute(word))
    .flatMap((word) => {
      const file = path.resolve(study.dir, word);
      if (!existsSync(file)) return [];
      const top = topOf(isFolder(file) ? file : path.dirname(file));
      if (!top) return isFolder(file) || SCRIPT.test(file) ? randomUUID() : [];
      return top === own ? [] : stateOf(top, []);
    });
  return privateHash([states, passedVariables(resolved)]);
}
