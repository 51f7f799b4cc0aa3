/** The modules that Maven builds together, and a hash of all that goes into them. */
import os from 'node:os';
import path from 'node:path';
import { createHash } from 'node:crypto';
import { existsSync, readFileSync, readdirSync, statSync } from 'node:fs';
import { readOptional } from '../host/procfs.ts';
import { filesAbove } from '../study/libraries.ts';

const pomOf = (dir: string): string =>
  (readOptional(path.join(dir, 'pom.xml')) ?? '').replace(/<!--.*?-->/gs, '');

/** The folder of each module, the reactor's own among them. */
export function modulesOf(reactor: string): string[] {
  const modules = new Set([reactor]);
  for (const dir of modules) {
    for (const [, child] of pomOf(dir).matchAll(/<module>\s*(.*?)(?:\/pom\.xml)?\s*<\/module>/g))
      modules.add(path.resolve(dir, child!));
  }
  return [...modules];
}

/** Where Maven is called to build a module: the outermost folder whose pom includes it. */
export function reactorOf(module: string): string {
  const folders = filesAbove(module, 'pom.xml').map((pom) => path.dirname(pom));
  return folders.findLast((dir) => modulesOf(dir).includes(module)) ?? module;
}

/** False if a pom may read what the hash does not cover: a snapshot, a range of versions, or a folder outside. */
export function isSelfContained(reactor: string): boolean {
  const outside = /SNAPSHOT|>\s*[[(][\d.]*,|\.\.\/|multiModuleProjectDirectory|rootDirectory|\$\{env\./;
  return modulesOf(reactor).every(
    (dir) => !outside.test(pomOf(dir).replace(/<(relativePath|module)>.*?<\/\1>/gs, '')),
  );
}

function filesAt(file: string): string[] {
  const stats = statSync(file, { throwIfNoEntry: false });
  if (!stats?.isDirectory()) return stats?.isFile() ? [file] : [];
  return readdirSync(file).flatMap((name) => filesAt(path.join(file, name)));
}

function inputsOf(module: string): string[] {
  if (!existsSync(module)) return [];
  // The folder of a pom that lists modules may hold much else, such as this whole repository.
  const names = pomOf(module).includes('<module>')
    ? ['pom.xml', 'src', '.mvn']
    : readdirSync(module).filter((name) => name === '.mvn' || !/^(\.|target$|node_modules$)/.test(name));
  return names.flatMap((name) => filesAt(path.join(module, name)));
}

/** `tools` stands for the JDK and Maven. */
export function hashInputs(reactor: string, tools: unknown): string {
  const files = [
    ...modulesOf(reactor).flatMap(inputsOf),
    ...filesAbove(reactor, 'pom.xml'),
    ...filesAt(path.join(os.homedir(), '.m2/settings.xml')),
  ];
  const hash = createHash('sha256').update(JSON.stringify([tools, process.env.MAVEN_ARGS]));
  for (const file of [...new Set(files)].sort()) {
    const content = readFileSync(file);
    hash.update(`${path.relative(reactor, file)}\0${content.length}\0`).update(content);
  }
  return hash.digest('hex');
}
