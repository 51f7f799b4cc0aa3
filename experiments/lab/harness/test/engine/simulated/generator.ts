/** Speaks the load generator's protocol, as its README gives it, to a simulated server. Arrivals are always even, and a mix's weights equal. */
import { createInterface } from 'node:readline';
import type { Totals } from '../../../src/load/generator.ts';
import type { Result } from '../../../src/load/source.ts';
import type { Traffic } from '../../../src/load/traffic.ts';
import { STRETCHES, add, latenciesOf, newBooks } from './books.ts';
import type { SimulatedClock } from './clock.ts';
import { SimulatedProcess } from './process.ts';
import type { Ending, SimulatedServer } from './server.ts';

const SLACK_S = 1e-9;

interface Request {
  dueS: number;
  /** The same in the window's sending time. */
  sentS: number;
  foundIdle: boolean;
  /** Its place in the mix. */
  index: number;
  hasConnection?: boolean;
}

export class SimulatedGenerator extends SimulatedProcess {
  private traffic!: Traffic;
  private server!: SimulatedServer;
  private books = newBooks(0);
  private marked = newBooks(0);
  private mixSize = 0;
  private picked = 0;
  private lastReplyAtS = 0;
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
      this.mixSize = this.traffic.requests.filter(({ weight }) => weight).length;
      this.books = newBooks(this.mixSize);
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
    this.books = { ...newBooks(this.mixSize, lengthS), nextDueS, ...(this.isSending && { endS: Infinity }) };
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
    const request = {
      dueS: this.clock.nowS(),
      sentS: this.books.sendingS,
      foundIdle: this.inFlight < 4,
      index: this.picked++ % (this.mixSize || 1),
    };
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
      request.hasConnection = true;
      const release = (ending?: Ending) => {
        if (!request.hasConnection) return;
        request.hasConnection = false;
        this.inFlight--;
        if (ending) this.finish(request, ending);
        this.sendWaiting();
      };
      this.server.receive(release, request.index);
      this.clock.after(this.traffic.timeout_s, release);
    }
  }

  private finish(request: Request, ending: Ending | 'timeouts') {
    if (this.exit || !this.pending.delete(request)) return;
    this.countTime();
    const { books } = this;
    const latencyS = this.clock.nowS() - request.dueS;
    books.counts[ending]++;
    if (ending !== 'ok') books.counts.failed++;
    const own = books.counts.requests[request.index];
    if (own && ending !== 'ok') own.failed++;
    if (ending === 'ok' || ending === 'timeouts') this.record(request, ending !== 'ok');
    if (ending === 'timeouts')
      this.noteStuck(this.isSending ? Math.max(request.sentS, books.lastReplyS) : request.sentS);
    else
      [books.lastReplyS, this.lastReplyAtS, books.gaveUpSinceReply] = [
        books.sendingS,
        this.clock.nowS(),
        false,
      ];
    if (ending === 'ok') {
      if (own) add(own, latencyS);
      books.counts.on_time++;
      books.slowestRightS = Math.max(books.slowestRightS, latencyS);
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

  private record({ dueS, index }: Request, isCensored: boolean) {
    const { books } = this;
    const ms = 1000 * (this.clock.nowS() - dueS);
    for (const sample of [books.latencies, ...books.requestLatencies.slice(index, index + 1)]) {
      sample.ms.push(ms);
      if (isCensored) sample.leastCensoredMs = Math.min(sample.leastCensoredMs, ms);
    }
    books.fastestMs = Math.min(books.fastestMs, ms);
    books.slowestMs = Math.max(books.slowestMs, ms);
  }

  private noteStuck(sinceS: number) {
    this.books.stuckS += this.books.sendingS - sinceS;
    this.books.gaveUpSinceReply = true;
  }

  private abandon(request: Request) {
    const { books } = this;
    const isOverdue = this.clock.nowS() - request.dueS > 2 * books.slowestRightS;
    for (const counts of [books, ...books.counts.requests.slice(request.index, request.index + 1)]) {
      counts.abandoned++;
      counts.overdue += Number(isOverdue);
    }
    this.record(request, true);
    if (isOverdue) this.noteStuck(request.sentS);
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
      for (const request of this.pending) this.abandon(request);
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
      ...{ ...counts, ...parts, abandoned, latency_sum_ms: okSumMs },
      ...{ ok_ever: this.okEver, requests_ok_ever: [] },
      ...{ sending_s: sendingS, active_s: activeS, fastest_ms: fastestMs === Infinity ? 0 : fastestMs },
      slowest_ms: Math.max(slowestMs, oldest ? 1000 * (this.clock.nowS() - oldest.dueS) : 0),
    };
  }

  private close(drainS: number) {
    this.halt();
    const { counts, activeS, abandoned } = this.books;
    const window = {
      ...structuredClone(counts),
      duration_s: activeS,
      unfinished: this.pending.size + abandoned,
    };
    this.say({});
    this.whenIdle(drainS, () => this.say({ ...window, ...this.afterDrain() } satisfies Result));
  }

  private afterDrain() {
    const { counts, abandoned, overdue, stretches, sendingS, stuckS, gaveUpSinceReply } = this.books;
    const { load, requests, values } = this.traffic;
    return {
      ...latenciesOf(this.books.latencies),
      request_latencies: this.books.requestLatencies.map(latenciesOf),
      ...{ drained: counts, abandoned, overdue, stretches, histogram: [], ok_ever: this.okEver },
      stuck_share: load.model === 'users' ? stuckS / load.users / sendingS : 0,
      went_silent: gaveUpSinceReply && this.clock.nowS() - this.lastReplyAtS >= 1,
      // As if the server had repeated all that it was sent.
      first_failure: counts.failed > counts.refused ? `body ${JSON.stringify([requests, values])}` : null,
      ...{ requests_ok_ever: [], sockets_opened: 1, bytes: 0, resent: 0 },
      ...{ stream_limit: null, refusals: 0, last_refusal: null, longest_stall_ms: null },
      ...{ lag_mean_ms: null, lag_p50_ms: null, lag_p99_ms: null },
    };
  }
}
