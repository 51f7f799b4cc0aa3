/** One load generator process, which drives one target. Its README documents the protocol. */
import { setTimeout as sleep } from 'node:timers/promises';
import { ROOT } from '#store';
import type { Lab } from '../deploy/lab.ts';
import { commandFor } from '../deploy/place.ts';
import { Conversation } from '../host/conversation.ts';
import type { Process } from '../host/host.ts';
import type { Program } from '../study/schema.ts';
import { type LoadSource, type Part, type Result, using } from './source.ts';
import type { Traffic } from './traffic.ts';

export const GENERATOR: Program = { cargo: 'loadgen' };

/** All count from when the window opened. */
export interface Totals extends Pick<
  Result,
  'offered' | 'on_time' | 'refused' | 'requests' | 'ok_ever' | 'requests_ok_ever'
> {
  ok: number;
  active_s: number;
  /** Of the right replies. */
  latency_sum_ms: number;
  failed: number;
  abandoned: number;
  /** Without the waits for last replies. */
  sending_s: number;
  fastest_ms: number;
  /** Of requests in flight too. */
  slowest_ms: number;
  first: Part;
  late: Part;
  unloaded: Part;
}

export class Generator implements LoadSource<Result> {
  private readonly talk: Conversation;
  /** Why TLS failed for a connection that was opened ahead, if it did. */
  handshakeFailure?: string | null;

  private constructor(
    readonly process: Process,
    private readonly load: Traffic['load'],
  ) {
    this.talk = new Conversation('The load generator', process);
  }

  /** Connects, and sends nothing until `start`. */
  static async launch(
    lab: Lab,
    traffic: Traffic,
    cpus: number[] = lab.cpuSets.generator,
  ): Promise<Generator> {
    const command = await commandFor(lab, 'generator', GENERATOR, ROOT);
    const generator = new Generator(lab.hosts.generator.start(command, { cpus, talk: true }), traffic.load);
    const ready = await generator.talk.ask<{ handshake_failure: string | null }>(traffic);
    generator.handshakeFailure = ready.handshake_failure;
    return generator;
  }

  /** Under bursts, settles only when the whole train has been answered. */
  start(): Promise<void> {
    return this.talk.ask({ do: 'start' });
  }

  /** Steps a closed loop while it runs. */
  setUsers(users: number): Promise<void> {
    return this.talk.ask({ do: 'users', users });
  }

  /** Changes an open loop's rate while it runs. */
  setRate(rate: number): Promise<void> {
    return this.talk.ask({ do: 'rate', rate });
  }

  /** Stops an open loop once its server owes nothing old. False if no such moment came, and it runs on. */
  async lull(patienceS: number): Promise<boolean> {
    return (await this.talk.ask<{ found: boolean }>({ do: 'lull', patience_s: patienceS })).found;
  }

  /** Waits for all that is outstanding, or abandons it after `drainS`. */
  pause(drainS?: number): Promise<Totals> {
    return this.talk.ask({ do: 'pause', drain_s: drainS });
  }

  mark(): Promise<void> {
    return this.talk.ask({ do: 'mark' });
  }

  /** Forgets all since the mark, so that the same requests fall due again. */
  rewind(): Promise<void> {
    return this.talk.ask({ do: 'rewind' });
  }

  totals(): Promise<Totals> {
    return this.talk.ask({ do: 'totals' });
  }

  /** Given a length, an open loop sends exactly what falls due within it. */
  open(lengthS?: number): Promise<void> {
    return this.talk.ask({ do: 'open', length_s: lengthS });
  }

  /** Requests carried into a window make up for those carried out, but only once replies have begun to come. */
  async untilFirstReply(patienceS: number): Promise<void> {
    for (
      const deadline = performance.now() + patienceS * 1000;
      performance.now() < deadline;
      await sleep(20)
    ) {
      const { ok, failed } = await this.totals();
      if (ok + failed > 0) return;
    }
  }

  /** Under bursts, a window is `trains` trains. */
  async hold(seconds: number, trains = 1): Promise<void> {
    if (this.load.model !== 'burst') return sleep(seconds * 1000);
    for (let train = 0; train < trains; train++) await this.start();
  }

  close(drainS: number): Promise<void> {
    return this.talk.ask({ do: 'close', drain_s: drainS });
  }

  result(): Promise<Result> {
    return this.talk.next();
  }

  stop(): Promise<void> {
    return this.process.stop();
  }
}

export interface Probed extends Result {
  fault?: string;
  /** No request got any reply. */
  silent: boolean;
}

/** Sends each of the traffic's requests once a round, and says what was wrong with the replies, if anything. */
export function probe(lab: Lab, traffic: Traffic, rounds = 1): Promise<Probed> {
  const requests = traffic.requests.map((request) => ({ ...request, weight: request.weight && 1 }));
  const load = { model: 'burst', size: requests.length, every_ms: 1, count: rounds } as const;
  return using(Generator.launch(lab, { ...traffic, requests, load, preconnect: 0 }), async (generator) => {
    await generator.open();
    await generator.start();
    await generator.close(0);
    const result = await generator.result();
    const { ok, offered, refused, timeouts, first_failure } = result;
    const fault = first_failure ?? (refused > 0 ? 'it refused a request while idle' : 'no reply');
    return { ...result, fault: ok === offered ? undefined : fault, silent: timeouts === offered };
  });
}
