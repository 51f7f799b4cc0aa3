/** The library versions that a program's build files fix, read without building it. */
import path from 'node:path';
import { existsSync, readFileSync } from 'node:fs';
import { parse } from 'smol-toml';
import { memoize } from '#analysis';
import { hashOf } from './hash.ts';
import type { Program } from './schema.ts';

interface Locked {
  name: string;
  version: string;
  source?: string;
  /** "name", or "name version" where the lock has several. */
  dependencies?: string[];
}

/** The files called `name` in `dir` and the folders above it, the nearest first. */
export function filesAbove(dir: string, name: string): string[] {
  const above = dir === path.dirname(dir) ? [] : filesAbove(path.dirname(dir), name);
  return existsSync(path.join(dir, name)) ? [path.join(dir, name), ...above] : above;
}

/** Every variant asks, and parsing takes far longer than reading. */
const parseLock = memoize((text: string) => (parse(text).package ?? []) as unknown as Locked[]);

function lockedPackages(dir: string): Locked[] {
  const [lock] = filesAbove(dir, 'Cargo.lock');
  try {
    return parseLock(readFileSync(lock!, 'utf8'));
  } catch {
    // Cargo makes a missing lock file, and says best what is wrong with a damaged one.
    return [];
  }
}

function cargoLibraries(name: string, dir: string): Record<string, string> {
  const all = lockedPackages(dir);
  const byName = new Map<string, Locked[]>();
  for (const each of all) byName.set(each.name, [...(byName.get(each.name) ?? []), each]);
  const dependenciesOf = ({ dependencies = [] }: Locked): Locked[] =>
    dependencies.flatMap((entry) => {
      const [name, version] = entry.split(' ');
      return byName.get(name!)?.filter((each) => each.version === (version ?? each.version)) ?? [];
    });
  const root = all.find((each) => each.name === name && !each.source);
  if (!root) return {};
  const used = new Set([root]);
  for (const each of used) for (const dependency of dependenciesOf(each)) used.add(dependency);
  const direct = dependenciesOf(root).filter(({ source }) => source);
  return {
    ...Object.fromEntries(direct.map(({ name, version }) => [name, version])),
    'Cargo.lock': hashOf([...used].map(({ name, version }) => `${name} ${version}`).sort()),
  };
}

/** What a pom says of libraries: not its modules, its plugins, or the properties that only those use. */
function dependencyPart(pom: string): string {
  const NOT_LIBRARIES = /<!--.*?-->|<(modules|profiles|build)>.*?<\/\1>/gs;
  const rest = pom.replace(NOT_LIBRARIES, '');
  const forPlugins = (name: string): boolean => pom.includes(`\${${name}}`) && !rest.includes(`\${${name}}`);
  return rest
    .replace(/<([\w.-]+)>[^<]*<\/\1>/g, (all, name: string) => (forPlugins(name) ? '' : all))
    .replace(/\s/g, '');
}

function mavenLibraries(module: string): Record<string, string> {
  const poms = filesAbove(module, 'pom.xml').map((file) => dependencyPart(readFileSync(file, 'utf8')));
  const [, boot] =
    /<artifactId>spring-boot-starter-parent<\/artifactId><version>([^<$]+)</.exec(poms.join()) ?? [];
  return { ...(boot && { 'spring-boot': boot }), 'pom.xml': hashOf(poms) };
}

/** A build file's name stands for a hash of all that it fixes. */
export function librariesOf({ cargo, maven }: Program, dir: string): Record<string, string> {
  if (cargo) return cargoLibraries(cargo.split('/')[0]!, dir);
  return maven ? mavenLibraries(path.resolve(dir, maven)) : {};
}
