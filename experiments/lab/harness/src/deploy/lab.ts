/** The instrument, set up on its machines: locked, with their CPUs shared out. */
import {
  FORMAT_VERSION,
  type Link,
  METHOD_VERSION,
  type Phase,
  type Provenance,
  type Runner,
} from '#analysis';
import { type Clock, REAL_CLOCK } from '../clock.ts';
import { UsageError } from '../errors.ts';
import { mayKeepAwake, startIdlers } from '../host/awake.ts';
import { type CpuSets, allCpus, planCpus, planHosts } from '../host/cpu-plan.ts';
import { type Process, ROLES, type Role } from '../host/host.ts';
import { listenersAt, treeCpuS } from '../host/listeners.ts';
import { type Machine, describeMachine, requireLinux } from '../host/machine.ts';
import { readHostsFile } from '../remote/hosts-file.ts';
import { RemoteHost } from '../remote/remote-host.ts';
import { type Surveyed, surveyHosts } from '../remote/survey.ts';
import type { Launch } from '../study/programs.ts';
import type { Settings } from '../study/schema.ts';
import { Builder } from '../tools/build.ts';
import { type Equipped, EquippedLocalHost } from '../tools/equipped.ts';

/** Where a run would take place. Finding out starts and installs nothing. */
export interface Venue {
  runner: Runner;
  /** The server's. */
  machine: Machine;
  cpuSets: CpuSets;
  /** Set where a hosts file spreads the roles out. */
  spread?: Surveyed[];
}

/** One machine of the lab. */
export interface Station {
  host: Equipped;
  roles: readonly Role[];
  machine: Machine;
  /** While the lab measures, they keep its CPUs awake. Empty where nothing does. */
  idlers: Process[];
}

export interface Lab extends Venue {
  hosts: Record<Role, Equipped>;
  /** The server's comes first. */
  stations: Station[];
  /** The harness's own machine, where programs are built. It need not have a role. */
  home: Equipped;
  builder: Builder;
  clock: Clock;
  /** Set where it drives someone else's servers. `findServers` gives a meter of the CPU time that they and the lab use. */
  unpinned?: { cpus: number[]; findServers(): Promise<() => number> };
  /** Between its stations, once they have been joined. */
  links: Link[];
  /** Tells the person who is waiting. */
  note(message: string): void;
  /** The time from now on counts as this phase's. */
  enter(phase: Phase): void;
}

export function surveyVenue(runner: Runner): Venue {
  requireLinux();
  if (runner === 'multi-host') throw new UsageError('Only "run" can use the class multi-host.');
  const machine = describeMachine();
  return { runner, machine, cpuSets: planCpus(runner, machine.cores, machine.cpuQuota) };
}

export async function surveySpread(hostsFile: string): Promise<Venue> {
  requireLinux();
  const hosts = await surveyHosts(readHostsFile(hostsFile));
  return { runner: 'multi-host', machine: hosts[0]!.machine, cpuSets: planHosts(hosts), spread: hosts };
}

export function cpuCountOf(venue: Venue): number {
  return allCpus(venue.cpuSets).length;
}

/** What a variant's runtime sizes its pools by. It starts on more CPUs than it is measured on, so it cannot look. */
export function cpusToldTo({ cpuCount }: Settings, venue: Venue): number {
  return cpuCount === 'pinned' ? venue.cpuSets.server.length : cpuCountOf(venue);
}

/** It has locked nothing, and not yet called on another host. */
export function labAt(venue: Venue): Lab {
  const { machine, spread } = venue;
  const home = new EquippedLocalHost(spread?.find(({ connection }) => !connection)?.address);
  const stations = spread?.map(({ connection, account, roles, machine }): Station => {
    return { host: connection ? new RemoteHost(connection, account) : home, roles, machine, idlers: [] };
  }) ?? [{ host: home, roles: ROLES, machine, idlers: [] }];
  const hostOf = (role: Role): Equipped => stations.find(({ roles }) => roles.includes(role))!.host;
  return {
    ...venue,
    hosts: { server: hostOf('server'), generator: hostOf('generator'), services: hostOf('services') },
    stations,
    home,
    builder: new Builder(home),
    clock: REAL_CLOCK,
    links: [],
    note: (message) => console.error(message),
    enter: () => undefined,
  };
}

export async function openLab(venue: Venue, purpose: string, patienceS?: number): Promise<Lab> {
  const lab = labAt(venue);
  await lab.home.lock(purpose, patienceS);
  await lab.home.needTools(['taskset', 'perl']);
  return lab;
}

/** Which CPUs someone else's servers run on is unknown, so the scheduler is left to keep the generator away from them. */
export function unpinnedFor(lab: Lab, urls: Pick<Launch, 'address'>[]): Lab {
  const findServers = async (): Promise<() => number> => {
    const servers = await Promise.all(urls.map(({ address }) => listenersAt(address!)));
    return () => treeCpuS([...servers.flat(), process.pid]);
  };
  return { ...lab, unpinned: { cpus: lab.machine.cores.flat(), findServers } };
}

/** Lets go of the other hosts, which would keep the harness from ending. */
export function closeLab({ stations }: Lab): void {
  for (const { host } of stations) if (host instanceof RemoteHost) host.close();
}

export function isKeptAwake({ stations }: Lab): boolean {
  return stations.every(({ idlers }) => idlers.length > 0);
}

/** Keeps the harness off the server's CPUs where it can, and all the lab's CPUs awake, while `work` measures. */
export async function whileMeasuring<T>(lab: Lab, work: (lab: Lab) => Promise<T>): Promise<T> {
  const stations: Station[] = [];
  try {
    for (const station of lab.stations) {
      const { host, roles, machine } = station;
      const cpus = allCpus(lab.cpuSets, roles[0]);
      stations.push({ ...station, idlers: mayKeepAwake(machine, cpus) ? await startIdlers(host, cpus) : [] });
      await host.pinSelf(lab.cpuSets[roles.at(-1)!]);
    }
    return await work({ ...lab, stations });
  } finally {
    for (const { host, machine, idlers } of stations) {
      await host.pinSelf(machine.cores.flat());
      await Promise.all(idlers.map((idler) => idler.stop()));
    }
  }
}

/** An id sorts by time; its random end keeps apart two runners that start in the same second. */
export function newProvenance(venue: Venue, source: Provenance['source']): Provenance {
  const startedAt = new Date().toISOString();
  return {
    format: FORMAT_VERSION,
    id: `${startedAt.replace(/[-:]|\.\d+/g, '')}-${crypto.randomUUID().slice(0, 4)}`,
    runner: venue.runner,
    method: METHOD_VERSION,
    startedAt,
    finishedAt: startedAt,
    source,
    machine: venue.machine,
    cpuSets: venue.cpuSets,
    hosts: venue.spread?.map(({ roles, machine, controlMs }) => ({ roles, machine, controlMs })),
    versions: {},
    jvmFlags: {},
  };
}
