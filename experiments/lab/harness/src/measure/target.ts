/**
 * What a cell is measured on. Our own variant is started, seen to answer, warmed, pinned, and frozen except while in
 * use, as far as its processes allow. Someone else's server is only an address.
 */
import { Deployment } from '../deploy/deployment.ts';
import type { Lab } from '../deploy/lab.ts';
import { Failure, Hang, PortTaken, WrongReply, asFailure, retryOn } from '../errors.ts';
import { withLiveLog } from '../host/execute.ts';
import { probe } from '../load/generator.ts';
import { describeFault } from '../load/hints.ts';
import { SelfDriving } from '../load/self-driving.ts';
import type { WindowResult } from '../load/source.ts';
import { type Traffic, cellTraffic, warmUpTraffic } from '../load/traffic.ts';
import { START_NOTE_S } from '../method.ts';
import type { Cell } from '../study/cell.ts';
import { launchKey } from '../study/programs.ts';
import { type WarmUp, warmProgram, warmServer } from './warm-up.ts';

const BACKLOG_PROBES = 32;

export interface Target {
  cell: Cell;
  deployment: Deployment;
  warmUp: WarmUp;
  /** Set where it makes its own load. */
  program?: SelfDriving;
}

export function trafficFor({ cell, deployment }: Pick<Target, 'cell' | 'deployment'>): Traffic {
  return cellTraffic(cell, deployment.addresses, deployment.seed);
}

/** Whether the server may still be working on requests that the generator has given up. */
export const leftBacklog = ({ abandoned = 0, timeouts = 0 }: WindowResult): boolean =>
  abandoned + timeouts > 0;

/** Whether a backlog clears in time: new requests on many connections queue behind it wherever it is. */
export async function shedsBacklog(
  lab: Lab,
  { cell, deployment }: Target,
  patienceS: number,
): Promise<boolean> {
  const traffic = warmUpTraffic(cell, deployment.addresses, 1);
  const requests = Array.from({ length: BACKLOG_PROBES }, () => ({
    ...traffic.requests[0]!,
    weight: undefined,
  }));
  const probed = await probe(lab, {
    ...traffic,
    requests,
    connections: BACKLOG_PROBES,
    timeout_s: patienceS,
  });
  deployment.acknowledge({ ok_ever: probed.ok, requests_ok_ever: [probed.ok] });
  return probed.fault === undefined;
}

function firstReply<T>(lab: Lab, { variant }: Cell, reply: Promise<T>): Promise<T> {
  const note = (): void =>
    lab.note(`Variant "${variant}" is running, and has not replied after ${START_NOTE_S} s.`);
  const timer = setTimeout(note, START_NOTE_S * 1000);
  return reply.finally(() => clearTimeout(timer));
}

async function warmed(lab: Lab, cell: Cell, deployment: Deployment): Promise<Target> {
  lab.enter('warm-up');
  if (cell.way === 'self-driving') {
    const program = new SelfDriving(lab.clock, deployment.servers[0]!, cell);
    await firstReply(lab, cell, program.start());
    return { cell, deployment, program, warmUp: await warmProgram(lab, cell, deployment, program) };
  }
  const probed = await firstReply(lab, cell, probe(lab, trafficFor({ cell, deployment })));
  const { fault, wrong, silent } = probed;
  deployment.acknowledge(probed);
  deployment.assertAlive();
  if (fault) {
    const cause = describeFault(fault, probed, cell.settings, trafficFor({ cell, deployment }));
    const problem = await withLiveLog(cause, deployment.servers[0]!);
    throw wrong ? new WrongReply(problem) : silent ? new Hang('reply', problem) : new Failure(problem);
  }
  return { cell, deployment, warmUp: await warmServer(lab, cell, deployment) };
}

/** Readies a deployment for a cell's scenario, or stops it. */
async function ready(lab: Lab, cell: Cell, deployment: Deployment): Promise<Target> {
  if (!deployment.isOurs) return { cell, deployment, warmUp: { hasJit: false, warm: true, seconds: 0 } };
  try {
    const target = await deployment.whileThawed(() => warmed(lab, cell, deployment));
    await deployment.pin();
    await deployment.freeze();
    return target;
  } catch (error) {
    await deployment.stop();
    throw error;
  }
}

/** What hung the first time that it was tried, or null for what did not. One such wait is enough for a run. */
export type Hung = Map<string, Hang | null>;

/** A hang at the start holds for every scenario that starts the same, and one at the first reply only for its own. */
function hangKeys(cell: Cell): Record<'start' | 'reply', string> {
  const start = [launchKey(cell), cell.settings.readyPath, cell.settings.startTimeoutS].join();
  return { start, reply: [start, cell.variant, cell.scenario].join() };
}

/** The targets of one repetition, by variant. They last until `stop`. */
export class Targets {
  /** Each target's cell is the one that it was last warmed for. */
  private readonly alive = new Map<string, { target: Target; launch: string }>();
  /** By variant and scenario. */
  private readonly cannotStart = new Map<string, Failure>();

  constructor(
    private readonly lab: Lab,
    readonly repetition: number,
    private readonly hung: Hung = new Map(),
  ) {}

  /** Warm for this cell's scenario. One that could not be made so is not tried again. */
  async get(cell: Cell): Promise<Target> {
    const key = `${cell.variant} ${cell.scenario}`;
    const keys = hangKeys(cell);
    const known = this.cannotStart.get(key) ?? this.hung.get(keys.start) ?? this.hung.get(keys.reply);
    if (known) throw known;
    try {
      const target = await this.reuseOrStart(cell);
      this.hung.set(keys.start, null).set(keys.reply, null);
      return target;
    } catch (error) {
      await this.discard(cell.variant);
      if (error instanceof Hang && !this.hung.has(keys[error.at])) this.hung.set(keys[error.at], error);
      this.cannotStart.set(key, asFailure(error));
      throw error;
    }
  }

  private async reuseOrStart(cell: Cell): Promise<Target> {
    const { lab, repetition } = this;
    const { variant, scenario, settings } = cell;
    // A cold scenario shares its process with no other.
    const launch = launchKey(cell) + (cell.timing.cold ? scenario : '');
    if (this.alive.get(variant)?.launch !== launch) await this.discard(variant);
    const running = this.alive.get(variant)?.target;
    if (running?.cell.scenario === scenario) return { ...running, cell };

    await running?.deployment.adopt(settings);
    // Another program can take a port just after the lab has chosen it, but hardly twice.
    const deployment =
      running?.deployment ?? (await retryOn(PortTaken, 2, () => Deployment.start(lab, cell, repetition)));
    const target = await ready(lab, cell, deployment);
    this.alive.set(variant, { target, launch });
    return target;
  }

  async discard(variant: string): Promise<void> {
    await this.alive.get(variant)?.target.deployment.stop();
    this.alive.delete(variant);
  }

  async stop(): Promise<void> {
    await Promise.all([...this.alive.keys()].map((variant) => this.discard(variant)));
  }
}
