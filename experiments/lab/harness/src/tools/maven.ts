/** Builds Java programs. Maven takes seconds even to find that there is nothing to do, so the lab keeps track itself. */
import path from 'node:path';
import { existsSync, mkdirSync, rmSync, statSync, writeFileSync } from 'node:fs';
import { shown } from '#store';
import { Failure } from '../errors.ts';
import type { Host } from '../host/host.ts';
import { takeLock } from '../host/lock.ts';
import { readOptional } from '../host/procfs.ts';
import { hashOf } from '../study/hash.ts';
import { type Built, runBuild } from './build-step.ts';
import { needTools } from './install.ts';
import { artifactsIn } from './jar.ts';
import { hashInputs, isSelfContained, modulesOf } from './maven-reactor.ts';

/** Lines that would push the real cause out of the log that an error quotes. */
const CHATTER = /^\[INFO\]|^\[ERROR\]\s*($|(-> )?\[Help|To see|Re-run|For more|After correcting|mvn <args>)/;

const jarOf = (module: string): string => path.join(module, 'target/app.jar');
const stampOf = (module: string): string => path.join(module, 'target/app.jar.inputs');

/** Includes the jar's size and time, so that a jar that was built by hand does not count as up to date. */
function stampFor(module: string, inputs: string): string | undefined {
  const jar = statSync(jarOf(module), { throwIfNoEntry: false });
  return jar && `${inputs} ${jar.size} ${jar.mtimeMs}\n`;
}

const isFresh = (module: string, inputs: string): boolean =>
  existsSync(jarOf(module)) && readOptional(stampOf(module)) === stampFor(module, inputs);

/** Maven's own test of what is up to date misses a deleted resource, a new JDK and a change in a parent's pom. */
function removeClasses(reactor: string): void {
  for (const module of modulesOf(reactor)) {
    for (const folder of ['target/classes', 'target/test-classes'])
      rmSync(path.join(module, folder), { recursive: true, force: true });
  }
}

/** Runs Maven, which makes the jars of `modules` anew. */
async function callMaven(
  host: Host,
  what: string,
  reactor: string,
  args: string[],
  modules: string[],
  inputs: string,
): Promise<void> {
  // A jar that a running server has open must not be written over.
  for (const module of modules) rmSync(jarOf(module), { force: true });
  const { maven } = await needTools(['maven']);
  await runBuild(host, {
    what,
    argv: [maven.file, '-B', '--no-transfer-progress', ...args],
    cwd: reactor,
    read(line, show) {
      const [, name, done, total] = /^\[INFO\] Building (\S+) .*\[(\d+)\/(\d+)\]$/.exec(line) ?? [];
      if (name) show(`module ${done} of ${total}: ${name}`);
      return !CHATTER.test(line);
    },
  });
  for (const module of modules) {
    const stamp = stampFor(module, inputs);
    if (stamp) writeFileSync(stampOf(module), stamp);
  }
}

/** Gives `work` the hash of the reactor's inputs, while no other process builds there. */
async function withReactor<T>(reactor: string, work: (inputs: string) => Promise<T>): Promise<T> {
  const tools = await needTools(['jdk', 'maven']);
  const release = await takeLock(`maven-${hashOf(reactor)}`, shown(path.join(reactor, 'pom.xml')), 'a build');
  try {
    return await work(hashInputs(reactor, tools));
  } finally {
    release();
  }
}

async function describeJar(module: string): Promise<Built> {
  const jar = jarOf(module);
  if (!existsSync(jar)) throw new Failure(`Maven left no ${shown(jar)}. Set <finalName>app</finalName>.`);
  const { jdk, maven } = await needTools(['jdk', 'maven']);
  const artifacts = artifactsIn(jar);
  return {
    argv: [path.join(path.dirname(jdk.file), 'java'), '-jar', jar],
    versions: { maven: maven.version, ...Object.fromEntries(artifacts) },
    librariesHash: hashOf(artifacts),
  };
}

/** Builds modules of one reactor in one call. Each is a folder whose build leaves target/app.jar. */
export function buildMaven(host: Host, reactor: string, modules: string[]): Promise<Built[]> {
  return withReactor(reactor, async (inputs) => {
    if (!existsSync(path.join(reactor, 'pom.xml')))
      throw new Failure(`There is no pom.xml in ${shown(reactor)}.`);
    const stale = modules.filter((module) => !isFresh(module, inputs));
    if (stale.length > 0) removeClasses(reactor);
    const due = isSelfContained(reactor) ? stale : modules;
    if (due.length > 0) {
      const list = due.map((module) => path.relative(reactor, module) || '.').join();
      const what =
        due.length > 4 ? `${due.length} Java modules` : due.map((each) => path.basename(each)).join(', ');
      await callMaven(host, what, reactor, ['-DskipTests', '-pl', list, '-am', 'package'], due, inputs);
    }
    return Promise.all(modules.map(describeJar));
  });
}

/**
 * Lints, tests and builds every module, and leaves the jars that a run needs. Returns false, and does nothing, if
 * the same inputs have passed before.
 */
export function verifyMaven(host: Host, reactor: string): Promise<boolean> {
  return withReactor(reactor, async (inputs) => {
    const passed = path.join(reactor, 'target/verified.inputs');
    if (readOptional(passed) === inputs && isSelfContained(reactor)) return false;
    removeClasses(reactor);
    const what = 'every Java module, with lint and tests';
    const args = ['-Plint', '-Dlint.directory=target', 'verify'];
    await callMaven(host, what, reactor, args, modulesOf(reactor), inputs);
    mkdirSync(path.dirname(passed), { recursive: true });
    writeFileSync(passed, inputs);
    return true;
  });
}
