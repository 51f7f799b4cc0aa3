import {
  type Provenance,
  describeLink,
  describeRoles,
  describeSharedCores,
  describeStorage,
} from '#analysis';
import type { MachineView } from '../src/data/types.ts';

export function dateOf({ startedAt }: Provenance): string {
  return startedAt.slice(0, 'YYYY-MM-DD'.length);
}

function counted(count: number, noun: string): string {
  return `${count} ${noun}${count === 1 ? '' : 's'}`;
}

function describeMachine(machine: Provenance['machine']): string {
  const { cpuModel, cores, cpuQuota, memoryMb, kernel } = machine;
  return [
    cpuModel,
    `${counted(cores.flat().length, 'CPU')} on ${counted(cores.length, 'core')}`,
    ...(cpuQuota === null ? [] : [`a quota of ${counted(cpuQuota, 'CPU')}`]),
    `${(memoryMb / 1024).toFixed(1)} GB`,
    `Linux ${kernel}`,
    describeStorage(machine),
  ]
    .filter(Boolean)
    .join(', ');
}

function describeSplit({ server, generator, services }: Provenance['cpuSets'], selfDriving: boolean): string {
  const on = (cpus: number[]): string => `on CPU\u00a0${cpus.join(', ')}`;
  if (selfDriving)
    return `The program, which makes its own load, ${on([...new Set([...generator, ...server])].sort((a, b) => a - b))}`;
  const others =
    on(generator) === on(services)
      ? `load generator and services ${on(generator)}`
      : `load generator ${on(generator)}; services ${on(services)}`;
  return `Server ${on(server)}; ${others}`;
}

function arrangementOf({ hosts, links = [], cpuSets }: Provenance): string[] | undefined {
  const described = hosts?.map(({ roles, machine }) => {
    const split = roles.map((role) => `${role} on CPU\u00a0${cpuSets[role].join(', ')}`).join('; ');
    return `The host of ${describeRoles(roles)}: ${describeMachine(machine)} (${split}).`;
  });
  return described && [...described, ...links.map(describeLink)];
}

export function machineView(provenance: Provenance, selfDriving = false): MachineView {
  const { repository, commit } = provenance.source;
  return {
    date: dateOf(provenance),
    runner: provenance.runner,
    commit: commit?.slice(0, 7),
    commitUrl: repository && commit ? `https://github.com/${repository}/commit/${commit}` : undefined,
    machine: describeMachine(provenance.machine),
    cpuSplit: [describeSplit(provenance.cpuSets, selfDriving), describeSharedCores(provenance).join(' ')]
      .filter(Boolean)
      .join('. '),
    arrangement: arrangementOf(provenance),
    versions: Object.entries(provenance.versions)
      .map(([name, version]) => `${name} ${version}`)
      .join(', '),
  };
}
