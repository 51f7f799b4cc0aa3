/** Tells one build of a variant from the next where the plan's hash cannot: that sees only the study's own sources. */
import path from 'node:path';
import { git } from '#store';
import { databaseOf } from '../deploy/databases.ts';
import type { Lab } from '../deploy/lab.ts';
import { isBundled, privateHash } from '../study/identity.ts';
import { wordsOf } from '../study/programs.ts';
import type { Resolved } from '../study/resolve.ts';
import type { Inputs } from './inputs.ts';

const OUTSIDE = ['--', ':/', ':!.', ':(top,exclude,glob)**/.loadbearing/**'];

/** By variant, a hash of the files that its commands name, such as a jar, and of the repository around the study. */
export async function buildsOf(
  { builder }: Lab,
  { study, scenarios }: Resolved,
  { hashes }: Inputs,
): Promise<Record<string, string> | undefined> {
  if (isBundled(study)) return undefined;
  const { dir } = study;
  const around = privateHash([
    git(dir, 'ls-files', '--stage', ...OUTSIDE),
    git(dir, 'diff', '--no-ext-diff', ...OUTSIDE),
  ]);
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
