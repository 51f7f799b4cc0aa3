/** Speaks the load generator's protocol, as its README gives it, to a simulated server. Arrivals are always even. */
import { createInterface } from 'node:readline';
import { quantileSorted, sum } from 'simple-statistics';
import type { Totals } from '../../../src/load/generator.ts';
import type { Part, Result } from '../../../src/load/source.ts';
import type { Traffic } from '../../../src/load/traffic.ts';
import type { SimulatedClock } from './clock.ts';
import { SimulatedProcess } from './process.ts';
import type { Ending, SimulatedServer } from './server.ts';

const STRETCHES = 40;
const SLACK_S = 1e-9;

interface Request {
  dueS: number;
  /** The same in the window's sending time. */
  sentS: number;
  foundIdle: boolean;
}

const part = (): Part => ({ ok: 0, sum_ms: 0 });
const add = (to: Part, seconds: number) =>
  Object.assign(to, { ok: to.ok + 1, sum_ms: to.sum_ms + 1000 * seconds });

/** All that `open` zeroes and `rewind` goes back to. */
const newBooks = (lengthS = Infinity) => ({
  counts: { offered: 0, carried_in: 0, ok: 0, failed: 0, wrong: 0, refused: 0, broken: 0, timeouts: 0 },
  abandoned: 0,
  parts: { first: part(), late: part(), unloaded: part() },
  stretches: Array.from({ length: lengthS === Infinity ? 0 : STRETCHES }, part),
  latenciesMs: [] as number[],
  okSumMs: 0,
  fastestMs: Infinity,
  slowestMs: 0,
  lengthS,
  /** Where the schedule ends, in sending time. */
  endS: lengthS,
  sendingS: 0,
  activeS: 0,
  /** In sending time. */
  nextDueS: 0,
});

export class SimulatedGenerator extends SimulatedProcess {
  private traffic!: Traffic;
  private server!: SimulatedServer;
  private books = newBooks();
  private marked = newBooks();
  private readonly pending = new Set<Request>();
  private readonly unsent: Request[] = [];
  private inFlight = 0;
  private okEver = 0;
  private burstsLeft = 0;
  private isSending = false;
  private isActive = false;
  private resumedAtS = 0;
  private stoppedAtS = 0;
  private countedToS = 0;
  /** Makes the planned arrival void. */
  private plan = 0;
  private onLull?: () => void;
  private onIdle?: () => void;

  constructor(
    clock: SimulatedClock,
    serverAt: (address: string) => SimulatedServer,
    private readonly cpuSPerRequest: number,
  ) {
    super(clock);
    createInterface({ input: this.stdin }).on('line', (line) => {
      const message = JSON.parse(line);
      if (message.do) return this.obey(message);
      [this.traffic, this.server] = [message, serverAt(message.addresses[0])];
      this.say({ event: 'ready' });
    });
  }

  private obey(command: Record<string, never>) {
    this.countTime();
    const { load } = this.traffic;
    const { users, rate, patience_s, drain_s = Infinity, length_s } = command;
    switch (command.do as string) {
      case 'start':
        this.start();
        if (load.model === 'burst') return this.whenIdle(Infinity, () => this.say({}));
        break;
      case 'users':
        Object.assign(load, { users });
        this.fillUsers();
        break;
      case 'rate':
        Object.assign(load, { rate });
        break;
      case 'lull':
        return this.lull(patience_s!);
      case 'pause':
        this.halt();
        return this.whenIdle(drain_s, () => this.say(this.totals()));
      case 'totals':
        return this.say(this.totals());
      case 'mark':
        this.marked = structuredClone(this.books);
        break;
      case 'rewind':
        this.books = this.marked;
        break;
      case 'open':
        this.open(length_s);
        break;
      case 'close':
        return this.close(drain_s);
    }
    this.say({});
  }

  private countTime() {
    const seconds = this.clock.nowS() - this.countedToS;
    if (this.isSending) this.books.sendingS += seconds;
    if (this.isActive) this.books.activeS += seconds;
    this.countedToS = this.clock.nowS();
  }

  private open(lengthS?: number) {
    const nextDueS = this.isSending ? this.books.nextDueS - this.books.sendingS : 0;
    this.books = { ...newBooks(lengthS), nextDueS, ...(this.isSending && { endS: Infinity }) };
    this.books.counts.offered = this.books.counts.carried_in = this.pending.size;
    for (const request of this.pending) request.sentS = 0;
  }

  private start() {
    const { load } = this.traffic;
    if (this.isSending) return;
    [this.isSending, this.isActive, this.resumedAtS] = [true, true, this.clock.nowS()];
    if (load.model === 'burst') [this.burstsLeft, this.books.nextDueS] = [load.count, this.books.sendingS];
    if (load.model === 'users') this.fillUsers();
    else this.planArrival();
  }

  private halt() {
    if (this.isSending) this.stoppedAtS = this.clock.nowS();
    this.isSending = false;
    this.plan++;
    this.onLull?.();
  }

  private planArrival() {
    const plan = ++this.plan;
    if (this.books.nextDueS > this.books.endS - SLACK_S) return;
    this.clock.after(this.books.nextDueS - this.books.sendingS, () => plan === this.plan && this.arrive());
  }

  private arrive() {
    if (this.exit) return;
    this.countTime();
    const { load } = this.traffic;
    const oldestAllowedS = this.clock.nowS() - (1.25 * this.totals().fastest_ms) / 1000;
    if (this.onLull && [...this.pending].every(({ dueS }) => dueS >= oldestAllowedS)) return this.halt();
    const [size, gapS] =
      load.model === 'rate'
        ? [load.together ?? 1, (load.together ?? 1) / load.rate]
        : load.model === 'burst'
          ? [load.size, load.every_ms / 1000]
          : [0, 0];
    for (let each = 0; each < size; each++) this.offer();
    this.books.nextDueS += gapS;
    if (--this.burstsLeft === 0) this.halt();
    else this.planArrival();
  }

  private fillUsers() {
    const { load } = this.traffic;
    while (load.model === 'users' && this.isSending && this.pending.size < load.users) this.offer();
  }

  private offer() {
    const request = { dueS: this.clock.nowS(), sentS: this.books.sendingS, foundIdle: this.inFlight < 4 };
    this.books.counts.offered++;
    this.cpuS += this.cpuSPerRequest;
    this.pending.add(request);
    this.unsent.push(request);
    this.clock.after(this.traffic.timeout_s, () => this.finish(request, 'timeouts'));
    this.sendWaiting();
  }

  private sendWaiting() {
    while (this.inFlight < this.traffic.connections && this.unsent.length > 0) {
      const request = this.unsent.shift()!;
      if (!this.pending.has(request)) continue;
      this.inFlight++;
      this.server.receive((ending) => {
        this.inFlight--;
        this.finish(request, ending);
        this.sendWaiting();
      });
    }
  }

  private finish(request: Request, ending: Ending | 'timeouts') {
    if (this.exit || !this.pending.delete(request)) return;
    this.countTime();
    const { books } = this;
    const latencyS = this.clock.nowS() - request.dueS;
    books.counts[ending]++;
    if (ending !== 'ok') books.counts.failed++;
    if (ending === 'ok' || ending === 'timeouts') this.record(latencyS);
    if (ending === 'ok') {
      this.okEver++;
      books.okSumMs += 1000 * latencyS;
      const stretch = Math.min(STRETCHES - 1, Math.floor((STRETCHES * request.sentS) / books.lengthS));
      if (books.stretches.length > 0) add(books.stretches[stretch]!, latencyS);
      if (request.dueS === this.resumedAtS) add(books.parts.first, latencyS);
      if (request.foundIdle) add(books.parts.unloaded, latencyS);
      if (!this.isSending) add(books.parts.late, this.clock.nowS() - this.stoppedAtS);
    }
    this.fillUsers();
    if (this.pending.size === 0 && this.onLull) this.halt();
    if (this.pending.size === 0 && !this.isSending) this.onIdle?.();
  }

  private record(latencyS: number) {
    const { books } = this;
    books.latenciesMs.push(1000 * latencyS);
    books.fastestMs = Math.min(books.fastestMs, 1000 * latencyS);
    books.slowestMs = Math.max(books.slowestMs, 1000 * latencyS);
  }

  private lull(patienceS: number) {
    const answer = (found: boolean) => {
      this.onLull = undefined;
      this.say({ found });
    };
    const onLull = (this.onLull = () => answer(true));
    if (this.pending.size === 0) return this.halt();
    this.clock.after(patienceS, () => this.onLull === onLull && answer(false));
  }

  /** Abandons what is still pending after `limitS`. */
  private whenIdle(limitS: number, then: () => void) {
    const onIdle = (this.onIdle = () => {
      this.countTime();
      for (const { dueS } of this.pending) this.record(this.clock.nowS() - dueS);
      this.books.abandoned += this.pending.size;
      this.pending.clear();
      [this.isActive, this.onIdle] = [false, undefined];
      then();
    });
    if (this.pending.size === 0 && !this.isSending) onIdle();
    else if (limitS < Infinity) this.clock.after(limitS, () => this.onIdle === onIdle && onIdle());
  }

  private totals(): Totals {
    const { counts, parts, abandoned, okSumMs, fastestMs, slowestMs, sendingS, activeS } = this.books;
    const [oldest] = this.pending;
    return {
      ...{ ...counts, ...parts, abandoned, on_time: counts.ok, latency_sum_ms: okSumMs },
      ...{ ok_ever: this.okEver, requests: [], requests_ok_ever: [] },
      ...{ sending_s: sendingS, active_s: activeS, fastest_ms: fastestMs === Infinity ? 0 : fastestMs },
      slowest_ms: Math.max(slowestMs, oldest ? 1000 * (this.clock.nowS() - oldest.dueS) : 0),
    };
  }

  private close(drainS: number) {
    this.halt();
    const { counts, activeS, abandoned } = this.books;
    const window = {
      ...counts,
      on_time: counts.ok,
      duration_s: activeS,
      unfinished: this.pending.size + abandoned,
    };
    this.say({});
    this.whenIdle(drainS, () => this.say({ ...window, ...this.latencies() } satisfies Result));
  }

  private latencies() {
    const { counts, abandoned, stretches } = this.books;
    const sorted = this.books.latenciesMs.toSorted((a, b) => a - b);
    const at = (share: number) => quantileSorted(sorted, share);
    const latency = sorted.length
      ? {
          min_ms: at(0),
          mean_ms: sum(sorted) / sorted.length,
          p50_ms: at(0.5),
          p99_ms: at(0.99),
          max_ms: at(1),
        }
      : null;
    return {
      ...{ latency, abandoned, stretches, histogram: [], ok_ever: this.okEver },
      lower_bounds: abandoned + counts.timeouts > 0 ? ['mean_ms', 'p99_ms', 'max_ms'] : [],
      first_failure: counts.failed > counts.refused ? 'a simulated fault' : null,
      ...{ requests: [], request_latencies: [], requests_ok_ever: [], sockets_opened: 1, bytes: 0 },
      ...{ stream_limit: null, refusals: 0, last_refusal: null, longest_stall_ms: null },
      ...{ lag_mean_ms: null, lag_p50_ms: null, lag_p99_ms: null },
    };
  }
}
