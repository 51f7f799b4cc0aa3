/** One small queueing model, for every figure. It is seeded, and knows of waiting only: work costs it nothing. */
import { unsafeUniformIntDistribution, xoroshiro128plus } from 'pure-rand';
import TinyQueue from 'tinyqueue';
import type { Kind, ModelResult, Reading, System } from './system.ts';

export interface Request {
  id: number;
  kind: Kind;
  arrivedMs: number;
  /** Its position in its kind's steps. */
  step: number;
  /** It has done its step's time, and waits for earlier requests. */
  isDone: boolean;
}

interface PoolState {
  queue: Request[];
  /** Each with its place, from 0, in the order of entry. */
  holders: Map<Request, number>;
  /** The places that have been used, and are free again. */
  free: number[];
  refused: { request: Request; atMs: number }[];
}

type Event = { atMs: number; order: number; happen: () => void };

export class Simulation {
  nowMs = 0;
  readonly pools: PoolState[];
  readonly finished: { request: Request; atMs: number }[] = [];
  private readonly system: System;
  private readonly random = xoroshiro128plus(1);
  private readonly events = new TinyQueue<Event>([], (a, b) => a.atMs - b.atMs || a.order - b.order);
  private scheduled = 0;
  private arrived = 0;

  /** Users begin at random times within `spreadMs`, since all at once they would move in waves for ever. */
  constructor(system: System, spreadMs: number) {
    this.system = system;
    this.pools = system.pools.map(() => ({ queue: [], holders: new Map(), free: [], refused: [] }));
    const { load } = system;
    if ('rate' in load) this.arriveEvery(1000 / load.rate);
    else
      for (let user = 0; user < load.users; user++)
        this.after((spreadMs * this.draw(1000)) / 1000, () => this.arrive());
  }

  advance(toMs: number): void {
    while ((this.events.peek()?.atMs ?? Infinity) <= toMs) {
      const { atMs, happen } = this.events.pop()!;
      this.nowMs = atMs;
      happen();
    }
    this.nowMs = toMs;
  }

  private draw(count: number): number {
    return unsafeUniformIntDistribution(0, count - 1, this.random);
  }

  private after(delayMs: number, happen: () => void): void {
    this.events.push({ atMs: this.nowMs + delayMs, order: this.scheduled++, happen });
  }

  private arriveEvery(gapMs: number): void {
    this.arrive();
    this.after(gapMs, () => this.arriveEvery(gapMs));
  }

  private arrive(): void {
    const id = this.arrived++;
    const { kinds } = this.system;
    this.begin({ id, kind: kinds[id % kinds.length]!, arrivedMs: this.nowMs, step: 0, isDone: false });
  }

  private begin(request: Request): void {
    const { pool } = request.kind.steps[request.step]!;
    const { queue, holders, refused } = this.pools[pool]!;
    const { size, refuses } = this.system.pools[pool]!;
    if (refuses && holders.size >= size) {
      refused.push({ request, atMs: this.nowMs });
      return this.leave(request);
    }
    queue.push(request);
    this.admit(pool);
  }

  private admit(pool: number): void {
    const { queue, holders, free } = this.pools[pool]!;
    while (queue.length > 0 && holders.size < this.system.pools[pool]!.size) {
      const request = queue.shift()!;
      holders.set(request, free.pop() ?? holders.size);
      const { ms } = request.kind.steps[request.step]!;
      const choices = typeof ms === 'function' ? ms(this.nowMs) : [ms].flat();
      this.after(choices[this.draw(choices.length)]!, () => this.finishStep(request, pool));
    }
  }

  private finishStep(request: Request, pool: number): void {
    request.isDone = true;
    if (!this.system.pools[pool]!.isOrdered) return this.moveOn(request);
    for (const oldest of this.pools[pool]!.holders.keys()) {
      if (!oldest.isDone) return;
      this.moveOn(oldest);
    }
  }

  private moveOn(request: Request): void {
    const { steps } = request.kind;
    const { pool, keeps } = steps[request.step]!;
    request.isDone = false;
    if (!keeps) this.release(request, pool);
    if (++request.step < steps.length) return this.begin(request);
    this.finished.push({ request, atMs: this.nowMs });
    this.leave(request);
  }

  private leave(request: Request): void {
    for (const { pool, keeps } of request.kind.steps.slice(0, request.step))
      if (keeps) this.release(request, pool);
    if ('users' in this.system.load) this.arrive();
  }

  private release(request: Request, pool: number): void {
    const { holders, free } = this.pools[pool]!;
    free.push(holders.get(request)!);
    holders.delete(request);
    this.admit(pool);
  }
}

/** The share of a model's time in which it fills up. */
const SETTLING = 0.2;

/** A model at the moment from which it counts. */
export function settled(system: System, forMs: number): Simulation {
  const simulation = new Simulation(system, (SETTLING * forMs) / 4);
  simulation.advance(SETTLING * forMs);
  return simulation;
}

export function runModel(system: System, forMs: number): ModelResult {
  const simulation = settled(system, forMs);
  const { nowMs: fromMs, finished } = simulation;
  finished.length = 0;
  simulation.advance(forMs);
  const countedS = (forMs - fromMs) / 1000;
  return {
    countedS,
    throughputRps: finished.length / countedS,
    latenciesMs: (onlyOdd) =>
      finished
        .filter(({ request }) => !onlyOdd || request.kind.isOdd)
        .map(({ request, atMs }) => atMs - request.arrivedMs),
  };
}

/** The model's figure for what a study measured. */
export function readingOf(
  { throughputRps, countedS, latenciesMs }: ModelResult,
  { isLatency, goodput }: Reading,
): number {
  if (goodput) return latenciesMs(goodput.onlyOdd).filter((ms) => ms <= goodput.withinMs).length / countedS;
  if (!isLatency) return throughputRps;
  const all = latenciesMs();
  return all.reduce((sum, ms) => sum + ms, 0) / all.length;
}
