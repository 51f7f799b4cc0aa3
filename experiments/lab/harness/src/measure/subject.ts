/** The variants that are being measured: started, seen to answer, warmed, pinned, and frozen except while in use. */
import { setTimeout as sleep } from 'node:timers/promises';
import { Deployment } from '../deploy/deployment.ts';
import type { Lab } from '../deploy/lab.ts';
import { Failure, Hang, PortTaken, WrongReply, problemOf } from '../errors.ts';
import { withLiveLog } from '../host/execute.ts';
import { Generator, probe } from '../load/generator.ts';
import { SelfDriving } from '../load/self-driving.ts';
import { type LoadSource, using } from '../load/source.ts';
import { cellTraffic } from '../load/traffic.ts';
import { START_NOTE_S } from '../method.ts';
import type { Cell } from '../study/cell.ts';
import { launchKey } from '../study/programs.ts';
import { type WarmUp, settleServer, warmProgram, warmServer } from './warm-up.ts';

export interface Subject {
  deployment: Deployment;
  warmUp: WarmUp;
  /** Set where it makes its own load. */
  program?: SelfDriving;
}

function firstReply<T>(lab: Lab, { variant }: Cell, reply: Promise<T>): Promise<T> {
  const note = (): void =>
    lab.note(`Variant "${variant}" is running, and has not replied after ${START_NOTE_S} s.`);
  const timer = setTimeout(note, START_NOTE_S * 1000);
  return reply.finally(() => clearTimeout(timer));
}

async function warmed(lab: Lab, cell: Cell, deployment: Deployment): Promise<Subject> {
  lab.enter('warm-up');
  if (cell.settings.selfDriving) {
    const program = new SelfDriving(deployment.servers[0]!, cell);
    await firstReply(lab, cell, program.start());
    return { deployment, program, warmUp: await warmProgram(cell, deployment, program) };
  }
  const probed = await firstReply(
    lab,
    cell,
    probe(lab, cellTraffic(cell, deployment.addresses, deployment.seed)),
  );
  const { fault, wrong, silent } = probed;
  deployment.acknowledge(probed);
  deployment.assertAlive();
  if (fault) {
    const hint = /certificate/.test(fault)
      ? ' Under "client.tls", give "cacert", "serverName" or "insecure".'
      : '';
    const problem = await withLiveLog(
      `The server did not answer rightly: ${fault}.${hint}`,
      deployment.servers[0]!,
    );
    throw wrong ? new WrongReply(problem) : silent ? new Hang('reply', problem) : new Failure(problem);
  }
  return { deployment, warmUp: await warmServer(lab, cell, deployment) };
}

/** Readies a deployment for a cell's scenario, or stops it. */
async function ready(lab: Lab, cell: Cell, deployment: Deployment): Promise<Subject> {
  try {
    const subject = await deployment.whileThawed(() => warmed(lab, cell, deployment));
    await deployment.pin();
    await deployment.freeze();
    return subject;
  } catch (error) {
    await deployment.stop();
    throw error;
  }
}

export async function startSubject(lab: Lab, cell: Cell, repetition: number): Promise<Subject> {
  const start = (): Promise<Deployment> => Deployment.start(lab, cell, repetition);
  // Another program can take a port just after the lab has chosen it, but hardly twice.
  const deployment = await start().catch((error: unknown) => {
    if (error instanceof PortTaken) return start();
    throw error;
  });
  return ready(lab, cell, deployment);
}

/** Runs `work` while a subject is thawed and has settled at a cell's load, with its services at their distance. */
export function underLoad<T>(
  lab: Lab,
  cell: Cell,
  subject: Subject,
  work: (source: LoadSource) => Promise<T>,
): Promise<T> {
  const { deployment, program } = subject;
  return deployment.whileThawed(async () => {
    lab.enter('settle');
    await deployment.setFar(true);
    if (program) {
      const { items, settleS } = cell.timing;
      await program.start(items);
      if (!items) await sleep(settleS * 1000);
      return work(program);
    }
    const traffic = cellTraffic(cell, deployment.addresses, deployment.seed);
    // Before the generator opens its connections, which may be all that the server takes.
    const probed = cell.loadModel === 'users' ? await probe(lab, traffic) : undefined;
    deployment.acknowledge(probed ?? {});
    return using(Generator.launch(lab, traffic), async (generator) => {
      await settleServer(lab, cell, subject, generator, probed?.fault ? 0 : probed?.latency?.mean_ms);
      return work(generator);
    });
  });
}

/** What hung the first time that it was tried, or null for what did not. One such wait is enough for a run. */
export type Hung = Map<string, Hang | null>;

/** A hang at the start holds for every scenario that starts the same, and one at the first reply only for its own. */
function hangKeys(cell: Cell): Record<'start' | 'reply', string> {
  const start = [launchKey(cell), cell.settings.readyPath, cell.settings.startTimeoutS].join();
  return { start, reply: [start, cell.variant, cell.scenario].join() };
}

/** The processes of one repetition, by variant. They last until `stop`. */
export class Subjects {
  /** `scenario` is the one that it was last warmed for. */
  private readonly alive = new Map<string, { subject: Subject; launch: string; scenario: string }>();
  /** By variant and scenario. */
  private readonly cannotStart = new Map<string, Failure>();

  constructor(
    private readonly lab: Lab,
    readonly repetition: number,
    private readonly hung: Hung = new Map(),
  ) {}

  /** Warm for this cell's scenario. One that could not be made so is not tried again. */
  async get(cell: Cell): Promise<Subject> {
    const key = `${cell.variant} ${cell.scenario}`;
    const keys = hangKeys(cell);
    const known = this.cannotStart.get(key) ?? this.hung.get(keys.start) ?? this.hung.get(keys.reply);
    if (known) throw known;
    try {
      const subject = await this.reuseOrStart(cell);
      this.hung.set(keys.start, null).set(keys.reply, null);
      return subject;
    } catch (error) {
      await this.discard(cell.variant);
      if (error instanceof Hang && !this.hung.has(keys[error.at])) this.hung.set(keys[error.at], error);
      this.cannotStart.set(key, error instanceof WrongReply ? error : new Failure(problemOf(error)));
      throw error;
    }
  }

  private async reuseOrStart(cell: Cell): Promise<Subject> {
    const { variant, scenario, settings } = cell;
    // A cold scenario shares its process with no other.
    const launch = launchKey(cell) + (cell.timing.cold ? scenario : '');
    if (this.alive.get(variant)?.launch !== launch) await this.discard(variant);
    const entry = this.alive.get(variant);
    if (entry?.scenario === scenario) return entry.subject;

    await entry?.subject.deployment.adopt(settings);
    const subject = await (entry
      ? ready(this.lab, cell, entry.subject.deployment)
      : startSubject(this.lab, cell, this.repetition));
    this.alive.set(variant, { subject, launch, scenario });
    return subject;
  }

  async discard(variant: string): Promise<void> {
    await this.alive.get(variant)?.subject.deployment.stop();
    this.alive.delete(variant);
  }

  async stop(): Promise<void> {
    await Promise.all([...this.alive.keys()].map((variant) => this.discard(variant)));
  }
}
