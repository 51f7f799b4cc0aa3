/** What a user's own variant takes from outside the commit that it is measured from. Runs add up only where it is equal. */
import path from 'node:path';
import { randomUUID } from 'node:crypto';
import { existsSync } from 'node:fs';
import { git, isFolder } from '#store';
import { isBundled, privateHash } from '../study/identity.ts';
import { wordsOf } from '../study/programs.ts';
import type { Study } from '../study/read.ts';
import type { Resolved } from '../study/resolve.ts';
import type { Program } from '../study/schema.ts';
import { usesOf } from '../study/variants.ts';

/** Unlike a jar or a binary, it may load the files around it. */
const SCRIPT = /\.([cm]?[jt]s|py|rb|php|sh)$/;
/** They run whatever has a name today. */
const LAUNCHER = /\b(docker|podman|systemctl|systemd-run|kubectl)\b/;

/** Stands for code that cannot be told from yesterday's. */
const unknown = (): string => randomUUID();

const topOf = (dir: string): string | null => git(dir, 'rev-parse', '--show-toplevel');

function pathsIn(dir: string, commands: unknown[]): string[] {
  const words = wordsOf(commands.flat().filter((each) => typeof each === 'string'));
  return [...new Set(words.filter(Boolean).map((word) => path.resolve(dir, word)))].filter(existsSync);
}

/** The state of each other checkout that it names, such as that of a base branch. */
function inputsOf(
  { dir }: Study,
  { maven, cargo, build, start, args, env = {}, passEnv = [] }: Program,
): unknown[] {
  const named = pathsIn(dir, [maven, build, start]);
  const isBuilt = !!(maven ?? cargo ?? build);
  if (start && !isBuilt && (named.length === 0 || LAUNCHER.test(String(start)))) return [unknown()];
  const own = topOf(dir);
  const states = [...named, ...pathsIn(dir, [args, Object.values(env)])].map((file) => {
    const top = topOf(isFolder(file) ? file : path.dirname(file));
    if (top && top !== own) return [git(top, 'ls-files', '--stage'), git(top, 'diff', '--no-ext-diff')];
    const isCode = named.includes(file) && (isFolder(file) || (SCRIPT.test(file) && !(isBuilt && top)));
    return isCode && (!top || git(top, 'check-ignore', file)) ? unknown() : null;
  });
  return [states, passEnv.map((name) => process.env[name])];
}

/** By variant. It does not depend on which scenarios a run takes. */
export function outsideInputsOf({ study, plan }: Resolved): Record<string, string> | undefined {
  if (isBundled(study)) return undefined;
  const values = Object.values(study.manifest.values ?? {}).map(({ env }) => env && process.env[env]);
  return Object.fromEntries(
    plan.variants.map(({ name }) => [
      name,
      privateHash([usesOf(study, name).programs.map((program) => inputsOf(study, program)), values]),
    ]),
  );
}
