/**
 * What a cell is measured on. Our own variant is started, seen to answer, warmed, pinned, and frozen except while in
 * use, as far as its processes allow. Someone else's server is only an address.
 */
import { cellKey } from '#analysis';
import { type Breaches, assertMeetsContract } from '../deploy/contract.ts';
import { Deployment } from '../deploy/deployment.ts';
import type { Lab } from '../deploy/lab.ts';
import { Failure, Hang, PortTaken, WrongReply, asFailure, retryOn } from '../errors.ts';
import { sharesCpu } from '../host/cpu-plan.ts';
import { withLiveLog } from '../host/execute.ts';
import { probe } from '../load/generator.ts';
import { describeFault } from '../load/hints.ts';
import { logIn } from '../load/login.ts';
import { SelfDriving } from '../load/self-driving.ts';
import type { WindowResult } from '../load/source.ts';
import { type Traffic, cellTraffic, warmUpTraffic } from '../load/traffic.ts';
import { START_NOTE_S } from '../method.ts';
import { type Cell, nameOf } from '../study/cell.ts';
import { launchKey } from '../study/programs.ts';
import { readCollectors } from './collector.ts';
import { type WarmUp, warmProgram, warmServer } from './warm-up.ts';

const BACKLOG_PROBES = 32;

export interface Target {
  cell: Cell;
  deployment: Deployment;
  warmUp: WarmUp;
  /** Set where it makes its own load. */
  program?: SelfDriving;
  /** In a cold scenario: how long it took to answer, and the load that it got first. */
  start?: { firstReplyS: number; load: number };
}

export function trafficFor({ cell, deployment }: Pick<Target, 'cell' | 'deployment'>): Traffic {
  const { addresses, seed, services, cpuSets } = deployment;
  const coalesce = services.length > 0 && sharesCpu(cpuSets, 'generator', 'services');
  return { ...cellTraffic(cell, addresses, seed), coalesce };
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
  await logIn(lab, cell, deployment.addresses[0]!);
  const probed = await firstReply(lab, cell, probe(lab, trafficFor({ cell, deployment })));
  const { fault, wrong, silent } = probed;
  deployment.acknowledge(probed);
  deployment.assertAlive();
  if (fault) {
    const cause = describeFault(fault, probed, cell.settings, trafficFor({ cell, deployment }));
    const problem = await withLiveLog(cause, deployment.servers[0]!);
    throw wrong ? new WrongReply(problem) : silent ? new Hang('reply', problem) : new Failure(problem);
  }
  const firstReplyS = deployment.startS + (probed.latency?.max_ms ?? 0) / 1000;
  const start = cell.timing.cold && { firstReplyS, load: cell.load };
  return { cell, deployment, start, warmUp: await warmServer(lab, cell, deployment) };
}

/** Readies a deployment for a cell's scenario, or stops it. */
async function ready(lab: Lab, cell: Cell, deployment: Deployment): Promise<Target> {
  if (!deployment.isOurs) return { cell, deployment, warmUp: { hasJit: false, warm: true, seconds: 0 } };
  try {
    const target = await deployment.whileThawed(() => warmed(lab, cell, deployment));
    // The first reading starts the log, which must not wait for a server under load.
    await deployment.whileThawed(() => readCollectors(target));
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

/** Equal where one process can serve two cells. A cold scenario shares its process with no other. */
const processKey = (cell: Cell): string => launchKey(cell) + (cell.timing.cold ? cell.scenario : '');

/** The targets of one repetition, by variant. They last until `stop`. */
export class Targets {
  /** Each target's cell is the one that it was last warmed for. `served` names the levels that it was measured at. */
  private readonly alive = new Map<string, { target: Target; launch: string; served: string[] }>();
  /** By variant and scenario. */
  private readonly cannotStart = new Map<string, Failure>();

  constructor(
    private readonly lab: Lab,
    readonly repetition: number,
    private readonly hung: Hung = new Map(),
    private readonly breaches: Breaches = new Map(),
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
    const launch = processKey(cell);
    if (this.alive.get(variant)?.launch !== launch) await this.discard(variant);
    const { target: running, served = [] } = this.alive.get(variant) ?? {};
    if (running?.cell.scenario === scenario) return { ...running, cell };

    await assertMeetsContract(lab, cell, this.breaches);
    await running?.deployment.adopt(settings);
    // Another program can take a port just after the lab has chosen it, but hardly twice.
    const deployment =
      running?.deployment ??
      (await retryOn(PortTaken, 2, () => Deployment.start(lab, cell, repetition, cell.timing.cold)));
    const target = await ready(lab, cell, deployment);
    this.alive.set(variant, { target, launch, served });
    return target;
  }

  /**
   * A process that has served thousands of users has other compiled code, pools and heap than a new one. So where the
   * sides of a pair have not served the same levels, both start anew.
   */
  async evenOut(level: Cell[]): Promise<void> {
    const historyOf = (cell: Cell): string => {
      const { launch, served = [] } = this.alive.get(cell.variant) ?? {};
      return launch === processKey(cell) ? served.join() : '';
    };
    const isAhead = (cell: Cell): boolean =>
      historyOf(cell) !== '' &&
      level.some((other) => cell.peers?.includes(other.variant) && historyOf(other) !== historyOf(cell));
    for (let cell; (cell = level.find(isAhead));) await this.discard(cell.variant);
  }

  noteServed(cell: Cell): void {
    this.alive.get(cell.variant)?.served.push(cellKey({ ...nameOf(cell), variant: '' }));
  }

  async discard(variant: string): Promise<void> {
    await this.alive.get(variant)?.target.deployment.stop();
    this.alive.delete(variant);
  }

  async stop(): Promise<void> {
    await Promise.all([...this.alive.keys()].map((variant) => this.discard(variant)));
  }
}
