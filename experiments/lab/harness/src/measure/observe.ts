/** One window: what its load came to, and who used the CPUs meanwhile, so that a row can name the bottleneck. */
import { sum } from 'simple-statistics';
import type { Row } from '#analysis';
import type { Deployment } from '../deploy/deployment.ts';
import type { Lab, Station } from '../deploy/lab.ts';
import { busiestLinkS, carried, linkSeconds } from '../deploy/links.ts';
import { allCpus } from '../host/cpu-plan.ts';
import type { Process, Role } from '../host/host.ts';
import type { LoadSource, Outcome } from '../load/source.ts';

/** Running totals, in seconds. Server, services, JIT and generator are absent where there is none to sample. */
export interface CpuUse {
  wallS: number;
  serverS?: number;
  servicesS?: number;
  jitS?: number;
  generatorS?: number;
  /** How long the busiest link between hosts was full. */
  linkS?: number;
}

/** The same for one host. */
interface HostUse {
  wallS: number;
  harnessS: number;
  busyS: number;
  stealS: number;
  /** On the server's CPUs alone. */
  serverStealS: number;
}

export interface Noise {
  /** Of all the class's CPUs. Of several hosts, this and `foreignPct` are the worst one's. */
  stealPct: number;
  /** In CPUs. */
  stolenFromServer: number;
  /** Where it is known, the part of `stealPct` that can have moved the result. */
  costlyStealPct?: number;
  /** Of one CPU; unknown where the server is not ours to sample. */
  foreignPct?: number;
}

export interface Observation<Seen extends Outcome = Outcome> {
  result: Seen;
  /** `wallS` is the time for which this variant was allowed to run. */
  cpu: CpuUse;
  noise: Noise;
  /** Sampled at the window's end: memory, threads and the study's own metrics. */
  gauges: Row['values'];
}

/** A source of load, and its target where that is ours. */
export interface Party<Seen extends Outcome> {
  source: LoadSource<Seen>;
  deployment?: Deployment;
  hasJit?: boolean;
  /** Called as soon as the counts are fixed. */
  gauges?: (cpu: CpuUse) => Promise<Row['values']>;
}

export async function cpuOf(processes: Process[] = []): Promise<number | undefined> {
  const samples = await Promise.all(processes.map((each) => each.sample()));
  return samples.length ? sum(samples.map(({ cpuS }) => cpuS)) : undefined;
}

export async function harnessCpuS({ host, idlers }: Station): Promise<number> {
  return (await host.ownCpuS()) + ((await cpuOf(idlers)) ?? 0);
}

async function sampleCpu({ source, deployment, hasJit }: Party<Outcome>): Promise<CpuUse> {
  return {
    wallS: performance.now() / 1000,
    serverS: await cpuOf(deployment?.servers),
    servicesS: await cpuOf(deployment?.services),
    jitS: hasJit ? await deployment?.jitCpuS() : undefined,
    generatorS: await cpuOf(source.process && [source.process]),
  };
}

async function sampleHost({ cpuSets }: Lab, station: Station): Promise<HostUse> {
  const { host, roles } = station;
  return {
    wallS: performance.now() / 1000,
    harnessS: await harnessCpuS(station),
    ...(await host.cpuTimes(allCpus(cpuSets, roles[0]))),
    serverStealS: roles.includes('server') ? (await host.cpuTimes(cpuSets.server)).stealS : 0,
  };
}

function usedBetween<Use extends CpuUse | HostUse>(before: Use, after: Use): Use {
  const used = Object.entries(after).map(([key, to]: [string, number | undefined]) => {
    const from = before[key as keyof Use] as number | undefined;
    return [key, from === undefined || to === undefined ? to : Math.max(0, to - from)];
  });
  return Object.fromEntries(used) as Use;
}

export function scaled(use: CpuUse, factor: number): CpuUse {
  const entries = Object.entries(use).map(([key, seconds]) => [key, seconds && seconds * factor]);
  return Object.fromEntries(entries) as CpuUse;
}

/** `parties` were sampled over the same stretch of time, and together are all that we ran in it. */
function noiseOf({ stations, cpuSets }: Lab, parties: CpuUse[], hosts: HostUse[]): Noise {
  const usedBy = (role: Role): number => sum(parties.map((use) => use[`${role}S`] ?? 0));
  const each = stations.map(({ roles }, index) => {
    const { wallS, busyS, stealS, harnessS } = hosts[index]!;
    return {
      stealPct: (100 * stealS) / wallS / allCpus(cpuSets, roles[0]).length,
      foreignPct: (100 * Math.max(0, busyS - harnessS - sum(roles.map(usedBy)))) / wallS,
    };
  });
  const worst = (key: 'stealPct' | 'foreignPct'): number => Math.max(...each.map((host) => host[key]));
  return {
    stealPct: worst('stealPct'),
    stolenFromServer: hosts[0]!.serverStealS / hosts[0]!.wallS,
    foreignPct: parties[0]!.serverS === undefined ? undefined : worst('foreignPct'),
  };
}

/** Opens a window on every party, lets `during` fill it, and closes it. All measuring goes through here. */
export async function observe<Seen extends Outcome>(
  lab: Lab,
  parties: Party<Seen>[],
  drainS: number,
  during: () => Promise<unknown>,
): Promise<Observation<Seen>[]> {
  const sampleAll = async (): Promise<[CpuUse[], HostUse[], number[]]> => [
    await Promise.all(parties.map(sampleCpu)),
    await Promise.all(lab.stations.map((station) => sampleHost(lab, station))),
    await linkSeconds(lab),
  ];
  lab.enter('measure');
  const before = await sampleAll();
  for (const { source } of parties) await source.open();
  await during();
  // Sampled just before closing, since a generator exits once it has drained.
  const after = await sampleAll();
  const linkS = busiestLinkS(carried(before[2], after[2]));
  const used = after[0].map((use, index) => ({ ...usedBetween(before[0][index]!, use), linkS }));
  lab.enter('other');
  const noise = noiseOf(
    lab,
    used,
    after[1].map((use, index) => usedBetween(before[1][index]!, use)),
  );

  const observations: Observation<Seen>[] = [];
  for (const [index, { source, deployment, gauges }] of parties.entries()) {
    const cpu = used[index]!;
    await source.close(drainS);
    const read = (await gauges?.(cpu)) ?? {};
    const result = await (deployment?.whileThawed(() => source.result()) ?? source.result());
    deployment?.acknowledge(result);
    observations.push({ result, cpu, noise, gauges: read });
  }
  return observations;
}
