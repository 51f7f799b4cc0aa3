/** One step of a search for the capacity of a server that is not ours, and that must not be driven into the ground. */
import { setTimeout as sleep } from 'node:timers/promises';
import type { Lab } from '../deploy/lab.ts';
import { Generator, type Totals, probe } from '../load/generator.ts';
import { type Result, using } from '../load/source.ts';
import type { Traffic } from '../load/traffic.ts';
import type { Requirement } from '../study/requirements.ts';
import { type Observation, observe } from './observe.ts';

const SETTLE_S = 1;
const LOOK_EVERY_MS = 100;
const DRAIN_S = 5;
const FAILING = { requests: 20, share: 0.1 };
export const RECOVERY_PATIENCE_S = 30;

/** Far past any limit: a tenth of the requests fail, or a second's worth and more are waiting. */
function isFailing(
  { offered, ok, failed, fastest_ms }: Totals,
  rate: number,
  requirements: Requirement[],
): boolean {
  const limits = (wanted: (figure: Requirement['figure']) => boolean): number[] =>
    requirements.filter(({ figure }) => wanted(figure)).map(({ limit }) => limit);
  const share = Math.max(FAILING.share, ...limits((figure) => figure === 'errors').map((pct) => pct / 50));
  const latencies = limits((figure) => figure !== 'errors' && figure !== 'throughput');
  const waitMs = Math.max(1000, 3 * fastest_ms, ...latencies.map((ms) => 2 * ms));
  const waiting = offered - ok - failed;
  return (
    failed > Math.max(FAILING.requests, share * offered) ||
    waiting > Math.max(FAILING.requests, (rate * waitMs) / 1000)
  );
}

export interface StepSeen {
  observation: Observation<Result>;
  /** The server was failing, so the load was taken off before the step's end. */
  cutShort: boolean;
}

export function takeRateStep(
  lab: Lab,
  traffic: Traffic,
  seconds: number,
  requirements: Requirement[],
): Promise<StepSeen> {
  const rate = traffic.load.model === 'rate' ? traffic.load.rate : 0;
  return using(Generator.launch(lab, traffic, lab.machine.cores.flat()), async (generator) => {
    /** False if the server was failing before the time was up. */
    const holdsUp = async (forS: number): Promise<boolean> => {
      for (const end = performance.now() + forS * 1000; performance.now() < end;) {
        await sleep(Math.min(LOOK_EVERY_MS, end - performance.now() + 1));
        if (isFailing(await generator.totals(), rate, requirements)) return false;
      }
      return true;
    };
    await generator.start();
    await generator.untilFirstReply(seconds);
    await holdsUp(SETTLE_S);
    let cutShort = false;
    const [observation] = await observe(lab, [{ source: generator }], DRAIN_S, async () => {
      cutShort = !(await holdsUp(seconds));
    });
    return { observation: observation!, cutShort };
  });
}

/** Asks once a second, until the server gives a right reply again. */
export async function untilRecovered(lab: Lab, traffic: Traffic): Promise<boolean> {
  for (
    const end = performance.now() + RECOVERY_PATIENCE_S * 1000;
    performance.now() < end;
    await sleep(1000)
  ) {
    const timeout_s = Math.max(1, (end - performance.now()) / 1000);
    if ((await probe(lab, { ...traffic, timeout_s })).ok > 0) return true;
  }
  return false;
}
