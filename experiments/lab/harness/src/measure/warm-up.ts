/** A flat throughput curve proves nothing about a JVM: it is warm when its compiler threads have gone quiet. */
import { setTimeout as sleep } from 'node:timers/promises';
import { sum } from 'simple-statistics';
import { allCpus } from '../host/cpu-plan.ts';
import type { Lab } from '../lab.ts';
import type { Settings } from '../manifest/schema.ts';
import { overlay } from '../manifest/settings.ts';
import { JIT_QUIET_PCT, WARMUP_CONNECTIONS } from '../method.ts';
import type { Deployment } from './deployment.ts';
import { Generator } from './generator.ts';
import { DEFAULT_TIMEOUT_S, type Traffic, requestsOf, trafficOf } from './traffic.ts';

const DEFAULT_MAX_S = 120;
/** For a runtime whose compiler we cannot watch, such as Node's. */
const DEFAULT_BLIND_S = 3;

export interface WarmUp {
  warm: boolean;
  seconds: number;
}

export function jitCpuS({ servers }: Deployment): number | undefined {
  const times = servers.flatMap((server) => server.jitCpuS() ?? []);
  return times.length ? sum(times) : undefined;
}

export function minimumWarmUpS({ warmup, start }: Settings): number {
  return warmup?.minS ?? (start ? DEFAULT_BLIND_S : 0);
}

/** Waits, while load runs, for `quietS` quiet seconds in a row. False if they do not come in time. */
export async function untilJitQuiet(
  deployment: Deployment,
  quietS: number,
  eachSecond?: () => Promise<unknown>,
): Promise<boolean> {
  const deadline = performance.now() + (deployment.settings.warmup?.maxS ?? DEFAULT_MAX_S) * 1000;
  let last = jitCpuS(deployment);
  for (let quiet = 0; last !== undefined && quiet < quietS;) {
    if (performance.now() > deadline) return false;
    await sleep(1000);
    await eachSecond?.();
    deployment.assertAlive();
    const now = jitCpuS(deployment)!;
    quiet = Math.round((now - last) * 100) < JIT_QUIET_PCT ? quiet + 1 : 0;
    last = now;
  }
  return true;
}

export function warmUpTraffic({ settings, addresses }: Deployment): Traffic {
  const requests = requestsOf(settings).map((request) => overlay(request, settings.warmup?.request ?? {}));
  const load = { model: 'users', users: WARMUP_CONNECTIONS } as const;
  return trafficOf({ client: settings.client, requests }, addresses, load, DEFAULT_TIMEOUT_S);
}

/** Few connections and no pinning, so that request threads cannot starve the compiler. `enabled` is off in smoke. */
export async function warmUp(lab: Lab, deployment: Deployment, enabled: boolean): Promise<WarmUp> {
  const minimumS = minimumWarmUpS(deployment.settings);
  const needed = minimumS > 0 || jitCpuS(deployment) !== undefined;
  if (!needed || !enabled) return { warm: !needed, seconds: 0 };

  const began = performance.now();
  const generator = await Generator.launch(lab, warmUpTraffic(deployment), allCpus(lab.cpuSets));
  try {
    await generator.start();
    await sleep(minimumS * 1000);
    const warm = await untilJitQuiet(deployment, 2);
    const { ok_ever } = await generator.pause();
    deployment.acknowledged += ok_ever;
    return { warm, seconds: (performance.now() - began) / 1000 };
  } finally {
    await generator.process.stop();
  }
}
