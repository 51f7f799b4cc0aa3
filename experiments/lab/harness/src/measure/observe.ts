/** One window: what its load came to, and who used the CPUs meanwhile, so that a row can name the bottleneck. */
import { sum } from 'simple-statistics';
import type { Row } from '#analysis';
import type { Deployment } from '../deploy/deployment.ts';
import type { Lab } from '../deploy/lab.ts';
import { allCpus } from '../host/cpu-plan.ts';
import type { Process } from '../host/host.ts';
import type { LoadSource, Outcome } from '../load/source.ts';

/** Running totals, in seconds. Server, services, JIT and generator are absent where there is none to sample. */
export interface CpuUse {
  wallS: number;
  serverS?: number;
  servicesS?: number;
  jitS?: number;
  generatorS?: number;
  harnessS: number;
  busyS: number;
  stealS: number;
  /** On the server's CPUs alone. */
  serverStealS: number;
}

export interface Noise {
  /** Of all the class's CPUs. */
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

export async function harnessCpuS({ hosts, idlers }: Lab): Promise<number> {
  return (await hosts.server.ownCpuS()) + ((await cpuOf(idlers)) ?? 0);
}

async function sampleCpu(lab: Lab, { source, deployment, hasJit }: Party<Outcome>): Promise<CpuUse> {
  return {
    wallS: performance.now() / 1000,
    serverS: await cpuOf(deployment?.servers),
    servicesS: await cpuOf(deployment?.services),
    jitS: hasJit ? await deployment?.jitCpuS() : undefined,
    generatorS: await cpuOf(source.process && [source.process]),
    harnessS: await harnessCpuS(lab),
    ...(await lab.hosts.server.cpuTimes(allCpus(lab.cpuSets))),
    serverStealS: (await lab.hosts.server.cpuTimes(lab.cpuSets.server)).stealS,
  };
}

function usedBetween(before: CpuUse, after: CpuUse): CpuUse {
  const used = { ...after };
  for (const key of Object.keys(after) as (keyof CpuUse)[]) {
    const [from, to] = [before[key], after[key]];
    if (from !== undefined && to !== undefined) used[key] = Math.max(0, to - from);
  }
  return used;
}

export function scaled(use: CpuUse, factor: number): CpuUse {
  const entries = Object.entries(use).map(([key, seconds]) => [key, seconds && seconds * factor]);
  return Object.fromEntries(entries) as CpuUse;
}

/** `parties` were sampled over the same stretch of time, and together are all that we ran in it. */
function noiseOf(lab: Lab, parties: CpuUse[]): Noise {
  const { wallS, busyS, stealS, serverStealS, harnessS, serverS } = parties[0]!;
  const oursS =
    harnessS + sum(parties.map((use) => (use.generatorS ?? 0) + (use.serverS ?? 0) + (use.servicesS ?? 0)));
  return {
    stealPct: (100 * stealS) / wallS / allCpus(lab.cpuSets).length,
    stolenFromServer: serverStealS / wallS,
    foreignPct: serverS === undefined ? undefined : (100 * Math.max(0, busyS - oursS)) / wallS,
  };
}

/** Opens a window on every party, lets `during` fill it, and closes it. All measuring goes through here. */
export async function observe<Seen extends Outcome>(
  lab: Lab,
  parties: Party<Seen>[],
  drainS: number,
  during: () => Promise<unknown>,
): Promise<Observation<Seen>[]> {
  const sampleAll = (): Promise<CpuUse[]> => Promise.all(parties.map((party) => sampleCpu(lab, party)));
  lab.enter('measure');
  const before = await sampleAll();
  for (const { source } of parties) await source.open();
  await during();
  // Sampled just before closing, since a generator exits once it has drained.
  const used = (await sampleAll()).map((after, index) => usedBetween(before[index]!, after));
  lab.enter('other');
  const noise = noiseOf(lab, used);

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
