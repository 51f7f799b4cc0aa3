/** One load generator process, which drives one target. Its README documents the protocol. */
import type { LoadModel } from '#analysis';
import { ROOT } from '#store';
import { type Clock, until } from '../clock.ts';
import type { Lab } from '../deploy/lab.ts';
import { commandFor } from '../deploy/place.ts';
import { Conversation } from '../host/conversation.ts';
import type { Process } from '../host/host.ts';
import { maskOutput } from '../secrets.ts';
import type { Program } from '../study/schema.ts';
import { type LoadSource, type Part, type Result, using } from './source.ts';
import type { Traffic } from './traffic.ts';
import { withStuckUsers } from './unanswered.ts';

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

/** One stretch of traffic, from an idle server to an idle server. */
export interface Turn {
  /** When sending stopped. */
  atStop: Totals;
  /** After the last reply. */
  atEnd: Totals;
  /** The server always had a queue, so the turn ran on to the window's end. */
  neverCaughtUp: boolean;
}

export class Generator implements LoadSource<Result> {
  private readonly talk: Conversation;
  /** Why TLS failed for a connection that was opened ahead, if it did. */
  handshakeFailure?: string | null;

  private constructor(
    private readonly clock: Clock,
    readonly process: Process,
    readonly traffic: Traffic,
  ) {
    this.talk = new Conversation('The load generator', process);
  }

  /** Connects, and sends nothing until `start`. */
  static async launch(lab: Lab, traffic: Traffic): Promise<Generator> {
    const command = await commandFor(lab, 'generator', GENERATOR, ROOT);
    const cpus = lab.unpinned?.cpus ?? lab.cpuSets.generator;
    const generator = new Generator(
      lab.clock,
      lab.hosts.generator.start(command, { cpus, talk: true }),
      traffic,
    );
    const ready = await generator.talk.ask<{ handshake_failure: string | null }>(traffic);
    generator.handshakeFailure = ready.handshake_failure;
    return generator;
  }

  get model(): LoadModel {
    return this.traffic.load.model;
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

  /** Stops an open loop once its server has no queue. False if no such moment came, and it runs on. */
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

  open(lengthS?: number): Promise<void> {
    return this.talk.ask({ do: 'open', length_s: lengthS });
  }

  /** Requests carried into a window make up for those carried out, but only once replies have begun to come. */
  async untilFirstReply(patienceS: number): Promise<void> {
    await until(this.clock, { everyS: 0.02, patienceS }, async () => {
      const { ok, failed } = await this.totals();
      return ok + failed > 0;
    });
  }

  /** Under bursts, a window is `trains` trains. */
  async hold(seconds: number, trains = 1): Promise<void> {
    if (this.model !== 'burst') return this.clock.sleep(seconds);
    for (let train = 0; train < trains; train++) await this.start();
  }

  close(drainS: number): Promise<void> {
    return this.talk.ask({ do: 'close', drain_s: drainS });
  }

  async result(): Promise<Result> {
    const result = await this.talk.next<Result>();
    // What follows a quote may be the server's own words.
    return withStuckUsers({
      ...result,
      first_failure: result.first_failure?.replace(/".*/s, maskOutput) ?? null,
    });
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
