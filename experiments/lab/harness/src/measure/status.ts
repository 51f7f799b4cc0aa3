/** Why a row cannot carry a verdict. Noise is judged from the machine, never from the result. */
import type { Row, Status } from '#analysis';
import { type CpuSets, allCpus, rolesWith } from '../host/cpu-plan.ts';
import * as method from '../method.ts';
import type { Noise, Observation } from './observe.ts';

interface Conditions {
  cpuSets: CpuSets;
  warm: boolean;
  ceilingRps?: number;
  hasFreeCpu?: boolean;
  /** What the services' busiest thread used of one CPU. */
  serviceThreadPct?: number;
}

/** One long stall of the generator leaves its median alone, and can still be most of the mean latency. */
function sentLate({
  generator_lag_p50_ms = 0,
  generator_lag_mean_ms = 0,
  mean_ms = Infinity,
}: Row['values']): boolean {
  const stalled = generator_lag_mean_ms > Math.max(method.MAX_MEAN_LATENESS_MS, mean_ms / 2);
  return stalled || generator_lag_p50_ms > method.MAX_MEDIAN_LATENESS_MS;
}

function bottleneck(values: Row['values'], cpuSets: CpuSets, serviceThreadPct = 0): Status {
  const { generator, services } = cpuSets;
  const {
    link_pct: carrying = 0,
    server_cpu_pct: server = 0,
    generator_cpu_pct: generating = 0,
    services_cpu_pct: serving = 0,
  } = values;
  if (server < method.BUSY_PCT) {
    // Where the two share a CPU, it is their sum that runs out, and the larger that is to blame.
    const load =
      rolesWith(cpuSets, 'services').includes('generator') && services.some((cpu) => generator.includes(cpu))
        ? generating + serving
        : Math.max(generating, serving);
    if (load > method.BUSY_PCT) return serving > generating ? 'service-bound' : 'generator-bound';
    if (serviceThreadPct > method.BUSY_PCT) return 'service-bound';
    if (carrying > method.BUSY_PCT) return 'link-bound';
  }
  return sentLate(values) ? 'generator-bound' : 'ok';
}

/**
 * A CPU that often idles, as the generator's does, counts every slow wake-up as steal time. In a closed loop, that
 * costs throughput only while it keeps the server from running.
 */
export function costlyStealPct({ cpu, noise }: Pick<Observation, 'cpu' | 'noise'>, cpuSets: CpuSets): number {
  const notRunning = Math.max(noise.stolenFromServer, cpuSets.server.length - (cpu.serverS ?? 0) / cpu.wallS);
  return Math.min(noise.stealPct, (100 * notRunning) / allCpus(cpuSets).length);
}

export function isNoisy({
  stealPct,
  costlyStealPct = stealPct,
  foreignPct = 0,
  hasFreeCpu,
}: Omit<Noise, 'stolenFromServer'>): boolean {
  return costlyStealPct > method.MAX_STEAL_PCT || (foreignPct > method.MAX_FOREIGN_CPU_PCT && !hasFreeCpu);
}

/** The gravest reason wins. A bottleneck comes last, since a "beats" test may overlook it. */
export function statusOf(
  values: Row['values'],
  { cpuSets, warm, ceilingRps = Infinity, hasFreeCpu, serviceThreadPct }: Conditions,
): Status {
  const {
    wrong = 0,
    broken = 0,
    offered = 0,
    throughput_rps = 0,
    steal_pct = 0,
    costly_steal_pct = steal_pct,
    foreign_cpu_pct = 0,
  } = values;
  if (wrong > 0 || broken > offered * method.MAX_BROKEN_SHARE) return 'wrong-replies';
  if (throughput_rps > ceilingRps * method.CEILING_TOLERANCE) return 'above-ceiling';
  if (!warm) return 'not-warm';
  if (isNoisy({ stealPct: costly_steal_pct, foreignPct: foreign_cpu_pct, hasFreeCpu })) return 'noisy';
  return bottleneck(values, cpuSets, serviceThreadPct);
}

const GRAVEST_FIRST: Status[] = [
  'crashed',
  'wrong-replies',
  'above-ceiling',
  'not-warm',
  'noisy',
  'service-bound',
  'link-bound',
  'generator-bound',
];

export function gravest(...statuses: Status[]): Status {
  return GRAVEST_FIRST.find((status) => statuses.includes(status)) ?? 'ok';
}
