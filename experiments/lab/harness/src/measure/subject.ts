/** One variant during one repetition: started, seen to answer, warmed and pinned. */
import { sum } from 'simple-statistics';
import type { Row } from '../../../analysis/src/row.ts';
import { Failure } from '../errors.ts';
import { withLog } from '../host/execute.ts';
import type { Lab } from '../lab.ts';
import type { Cell, Scenario } from '../plan/resolve.ts';
import { Deployment, type Measurable } from './deployment.ts';
import { probe } from './generator.ts';
import { DEFAULT_TIMEOUT_S, type Traffic, loadOf, trafficOf } from './traffic.ts';
import { type WarmUp, jitCpuS, warmUp } from './warm-up.ts';

/** A scenario's variants, each in a fresh process. */
export interface Repetition {
  lab: Lab;
  study: Measurable;
  scenario: Scenario;
  /** From 1. It is also the seed, so that paired variants meet the same arrivals and delays. */
  number: number;
}

export interface Subject {
  deployment: Deployment;
  warmUp: WarmUp;
  hasJit: boolean;
}

export function trafficFor({ scenario, number }: Repetition, cell: Cell, { addresses }: Deployment): Traffic {
  // In a closed loop a request waits users / ceiling, and the timeout must not cut that short.
  const queueS = scenario.loadModel === 'users' && cell.ceilingRps ? cell.load / cell.ceilingRps : 0;
  const timeoutS = cell.settings.client?.timeoutS ?? Math.max(DEFAULT_TIMEOUT_S, 2 * queueS);
  return trafficOf(
    cell.settings,
    addresses,
    loadOf(scenario.loadModel, cell.load, scenario.timing, number),
    timeoutS,
  );
}

/** Starts a variant, sees it answer rightly, warms it and pins it. */
export async function startSubject(repetition: Repetition, cell: Cell): Promise<Subject> {
  const { lab, study, scenario, number } = repetition;
  const deployment = await Deployment.start(lab, study, cell.settings, number);
  try {
    const { fault } = await probe(lab, trafficFor(repetition, cell, deployment));
    deployment.assertAlive();
    if (fault)
      throw new Failure(withLog(`The server did not answer rightly: ${fault}.`, deployment.servers[0]!));
    const warmed = await warmUp(lab, deployment, scenario.timing.warm);
    deployment.pin();
    return { deployment, warmUp: warmed, hasJit: jitCpuS(deployment) !== undefined };
  } catch (error) {
    await deployment.stop();
    throw error;
  }
}

export function footprintOf({ deployment, warmUp }: Subject): Row['values'] {
  const samples = deployment.servers.map((server) => server.sample());
  return {
    rss_mb: sum(samples.map(({ rssMb }) => rssMb)) || undefined,
    threads: sum(samples.map(({ threads }) => threads)) || undefined,
    warmup_s: warmUp.seconds,
  };
}
