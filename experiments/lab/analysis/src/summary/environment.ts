/** What differs between the circumstances of two runs. */
import type { RunInfo } from '../format/run.ts';

export interface Difference {
  what: string;
  a: string;
  b: string;
}

const UNKNOWN = 'not recorded';

function facts({ machine, cpuSets, source, versions, jvmFlags, ...info }: RunInfo): Map<string, string> {
  return new Map(
    Object.entries({
      study: info.plan.experiment,
      runner: info.runner,
      profile: info.profile,
      method: String(info.method),
      repository: source.repository ?? 'none',
      commit: source.commit ?? 'none',
      'uncommitted changes': source.dirty ? 'yes' : 'no',
      machine: machine.id,
      'CPU model': machine.cpuModel,
      'CPU family and model':
        machine.cpuFamily === undefined ? UNKNOWN : `${machine.cpuFamily}, ${machine.cpuModelNumber}`,
      'CPU topology': machine.cores.map((core) => core.join('+')).join(' '),
      'fastest CPUs': machine.fastCpus?.join(',') ?? 'all',
      'CPU quota': String(machine.cpuQuota ?? 'none'),
      memory: `${machine.memoryMb} MB`,
      kernel: machine.kernel,
      'file system': machine.fileSystem ?? UNKNOWN,
      'open files': String(machine.openFiles),
      'server CPUs': cpuSets.server.join(','),
      'generator CPUs': cpuSets.generator.join(','),
      'services CPUs': cpuSets.services.join(','),
      'shared core': cpuSets.sharedCores?.map((parties) => parties.join('+')).join(' ') ?? 'no',
      ...Object.fromEntries([
        ...(info.hosts ?? []).flatMap(({ roles, machine: { id, cpuModel } }) =>
          roles.map((role) => [`machine of the ${role}`, `${cpuModel}, ${id}`]),
        ),
        ...Object.entries(versions).map(([name, version]) => [`version of ${name}`, version]),
        ...Object.entries(jvmFlags).map(([name, flags]) => [`JVM flags of ${name}`, flags.join(' ')]),
      ]),
    }),
  );
}

function hashes({ plan }: RunInfo): Map<string, string> {
  return new Map([
    ...plan.variants.map(({ name, hash }) => [`inputs of variant ${name}`, hash] as const),
    ...plan.variants.flatMap(({ name, libraries = {} }) =>
      Object.entries(libraries).map(
        ([library, version]) => [`${library} of variant ${name}`, version] as const,
      ),
    ),
    ...plan.scenarios.map(({ name, hash }) => [`inputs of scenario ${name}`, hash] as const),
  ]);
}

function differing(keys: Iterable<string>, a: Map<string, string>, b: Map<string, string>): Difference[] {
  return [...new Set(keys)]
    .map((what) => ({ what, a: a.get(what) ?? 'none', b: b.get(what) ?? 'none' }))
    .filter((difference) => difference.a !== difference.b);
}

export function environmentDifferences(a: RunInfo, b: RunInfo): Difference[] {
  const [factsA, factsB, hashesA, hashesB] = [facts(a), facts(b), hashes(a), hashes(b)];
  const inBoth = [...hashesA.keys()].filter((key) => hashesB.has(key));
  return [
    ...differing([...factsA.keys(), ...factsB.keys()], factsA, factsB),
    ...differing(inBoth, hashesA, hashesB),
  ];
}
