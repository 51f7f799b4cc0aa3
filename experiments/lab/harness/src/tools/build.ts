/** Builds programs, each once however many variants share it, and says how to start them. */
import path from 'node:path';
import { ROOT } from '#store';
import { Failure, problemOf } from '../errors.ts';
import type { Host } from '../host/host.ts';
import type { Program } from '../study/schema.ts';
import { type Built, runBuild } from './build-step.ts';
import { buildCargo } from './cargo.ts';
import { needTools } from './install.ts';
import { INSTRUMENTS, buildInstruments } from './instruments.ts';
import { listVersions } from './listed-versions.ts';
import { reactorOf } from './maven-reactor.ts';
import { buildMaven } from './maven.ts';
import type { ToolName } from './tools.ts';

/** A program, with the folder that its paths start from. */
export type Wanted = [program: Program, dir: string];

/** One output of a build tool. Those of a group are built by one call. */
interface Target {
  group: string;
  member: string;
  build(members: string[]): Promise<Built[]>;
}

/** By member. */
type GroupResults = Map<string, Built | Failure>;

export function toolsOf({ cargo, maven, jvm, tools = [] }: Program): ToolName[] {
  const java: ToolName[] = (maven ?? tools.includes('maven')) ? ['jdk', 'maven'] : jvm ? ['jdk'] : [];
  return [...new Set([...java, ...(cargo ? (['cc', 'cargo'] as const) : []), ...tools])];
}

/** If the call fails, each member is built alone, so that only those at fault fail, each with its own error. */
async function buildGroup(build: Target['build'], members: string[]): Promise<GroupResults> {
  try {
    return new Map((await build(members)).map((built, index) => [members[index]!, built]));
  } catch (error) {
    const failure = new Failure(problemOf(error));
    if (members.length === 1) return new Map([[members[0]!, failure]]);
    const results = [];
    for (const member of members) results.push(...(await buildGroup(build, [member])));
    return new Map(results);
  }
}

export class Builder {
  /** Of the tools used and the libraries built against, so far. */
  readonly versions: Record<string, string> = { node: process.versions.node };
  private readonly commands = new Map<string, Promise<void>>();
  private readonly listed = new Map<string, Promise<Record<string, string>>>();
  private readonly reactors = new Map<string, string>();
  private readonly results = new Map<string, Promise<GroupResults>>();

  constructor(private readonly host: Host) {}

  /** Builds in as few calls as can be. A missing tool fails at once; a failed build is kept for `build` to throw. */
  async buildAll(wanted: Wanted[]): Promise<void> {
    await needTools(wanted.flatMap(([program]) => toolsOf(program)));
    const targets: Target[] = [];
    for (const [program, dir] of wanted) {
      const target = await this.runCommand(program, dir).then(() => this.targetOf(program, dir), problemOf);
      if (typeof target === 'object') targets.push(target);
    }
    for (const { group, build } of targets) {
      const due = targets.filter((each) => each.group === group && !this.results.has(keyOf(each)));
      if (due.length === 0) continue;
      const results = buildGroup(build, [...new Set(due.map(({ member }) => member))]);
      for (const each of due) this.results.set(keyOf(each), results);
      await results;
    }
  }

  /** The command line that starts `program`. A failed build fails every caller with the same error. */
  async build(program: Program, dir: string): Promise<string[]> {
    const { start, args = [] } = program;
    const built = await this.built(program, dir);
    await this.listedVersions(program, dir);
    Object.assign(this.versions, await toolVersionsOf(program), built?.versions);
    return built
      ? [...built.argv, ...args]
      : ['sh', '-c', args.length ? `${start!} "$@"` : start!, 'sh', ...args];
  }

  /** Of one program's tools and libraries. `libraries` is a hash that also covers those it uses indirectly. */
  async versionsOf(program: Program, dir: string): Promise<Record<string, string>> {
    const built = await this.built(program, dir);
    const listed = await this.listedVersions(program, dir);
    return {
      ...listed,
      ...(await toolVersionsOf(program)),
      ...(built && { ...built.versions, libraries: built.librariesHash }),
    };
  }

  private listedVersions({ versions }: Program, dir: string): Promise<Record<string, string>> | undefined {
    if (!versions) return undefined;
    const key = `${dir}\0${versions}`;
    if (!this.listed.has(key)) this.listed.set(key, listVersions(this.host, versions, dir));
    return this.listed.get(key);
  }

  private async built(program: Program, dir: string): Promise<Built | undefined> {
    await this.buildAll([[program, dir]]);
    await this.runCommand(program, dir);
    const target = this.targetOf(program, dir);
    const result = target && (await this.results.get(keyOf(target)))!.get(target.member);
    if (result instanceof Failure) throw result;
    return result;
  }

  private async runCommand({ build }: Program, dir: string): Promise<void> {
    if (!build) return;
    const key = `${dir}\0${build}`;
    if (!this.commands.has(key))
      this.commands.set(key, runBuild(this.host, { what: build, argv: ['sh', '-c', build], cwd: dir }));
    await this.commands.get(key);
  }

  private targetOf({ cargo, maven }: Program, dir: string): Target | undefined {
    if (cargo) {
      const [name = cargo, member = name] = cargo.split('/');
      const build: Target['build'] = (all) =>
        dir === ROOT && name === INSTRUMENTS
          ? buildInstruments(this.host, all)
          : buildCargo(this.host, dir, name, all);
      return { group: `${dir}\0${name}`, member, build };
    }
    if (!maven) return undefined;
    const member = path.resolve(dir, maven);
    const group = this.reactors.get(member) ?? reactorOf(member);
    this.reactors.set(member, group);
    return { group, member, build: (all) => buildMaven(this.host, group, all) };
  }
}

function keyOf({ group, member }: Target): string {
  return `${group}\0${member}`;
}

async function toolVersionsOf(program: Program): Promise<Record<string, string>> {
  const named = toolsOf(program).filter(
    (name) => name === 'jdk' || program.tools?.some((each) => each === name),
  );
  return Object.fromEntries(
    Object.entries(await needTools(named)).map(([name, { version }]) => [name, version]),
  );
}
