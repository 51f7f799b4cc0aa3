/** Where two cells differ in latency and their CPU does not explain it: which request waited, and for which service. */
import { type CellName, cellKey } from '../format/cell.ts';
import type { Run } from '../format/run.ts';
import { BUSY_PCT } from '../judge/bottleneck.ts';
import { failsMore } from '../judge/failing.ts';
import { rowsOf } from '../judge/pairs.ts';
import { figureOf } from './summarize.ts';

/** The slower side's figure, and then the quicker one's. */
type Both = [slower: number, quicker: number];

export interface Waiting {
  slower: CellName;
  quicker: CellName;
  metric: string;
  latencyMs: Both;
  /** The request of a mix that added the most to the mean. */
  request?: { name: string; meanMs: Both };
  /** The service that was waited for longer. Null where all were timed, and none accounts for it. */
  service?: { name: string; waitMs: Both; roundTrips: Both } | null;
}

/** A smaller difference in CPU may be noise. */
export const SAME_CPU = 1.05;
/** Of the added latency: a request or a service with less does not account for it. */
const LEAST_PART = 1 / 3;

function largest<T>(items: T[], added: (item: T) => number, ofAll: number): T | undefined {
  return items.filter((item) => added(item) > LEAST_PART * ofAll).sort((a, b) => added(b) - added(a))[0];
}

function serviceOf({ waits = [] }: Run, cells: CellName[], addedMs: number): Waiting['service'] {
  const sides = cells.map((cell) => waits.find((each) => cellKey(each) === cellKey(cell))?.services);
  if (sides.includes(undefined)) return undefined;
  const services = sides[0]!.map(({ name }) => {
    const both = (key: 'waitMs' | 'roundTrips'): Both =>
      sides.map((side) => side!.find((each) => each.name === name)?.[key] ?? 0) as Both;
    return { name, waitMs: both('waitMs'), roundTrips: both('roundTrips') };
  });
  return largest(services, ({ waitMs }) => waitMs[0] - waitMs[1], addedMs) ?? null;
}

/** Takes cells whose latencies, in `metric`, are known to differ. */
export function waitingOf(
  run: Run,
  slower: CellName,
  quicker: CellName,
  metric: string,
): Waiting | undefined {
  // A refusal is quick, and waits for nothing.
  if (failsMore(rowsOf(run, quicker), [rowsOf(run, slower)], metric)) return undefined;
  const both = (name: string): Both =>
    [slower, quicker].map((cell) => figureOf(run, name, rowsOf(run, cell))?.value ?? NaN) as Both;
  const added = ([from, to]: Both): number => from - to;
  const [latencyMs, cpuUs, [busyPct]] = [both(metric), both('cpu_us_per_op'), both('server_cpu_pct')];
  // In front of a full CPU the queue has no limit, and its order alone can change the latency.
  if (busyPct >= BUSY_PCT) return undefined;
  // Requests queue for a busy CPU, which multiplies what more work adds to their latency. This is twice M/M/1's figure.
  // A burst is a queue of its own size.
  const queue = 2 / (1 - busyPct / 100) ** 2;
  const burst = rowsOf(run, slower)[0]!.loadModel === 'burst' ? slower.load : 1;
  const byCpuMs = (Math.max(queue, burst) * added(cpuUs)) / 1000;
  if (!(cpuUs[0] < SAME_CPU * cpuUs[1] || added(latencyMs) > byCpuMs)) return undefined;

  const addedMs = Math.max(0, added(both('mean_ms')));
  const { metrics } = run.info.plan;
  const requests = metrics
    .filter(({ of }) => of === 'mean_ms')
    .map(({ name, request }) => {
      const rate = metrics.find((each) => each.request === request && each.of === 'throughput_rps')!;
      return { name: request!, meanMs: both(name), share: both(rate.name)[0] / both('throughput_rps')[0] };
    });
  const request = largest(requests, ({ meanMs, share }) => share * added(meanMs), addedMs);
  return {
    ...{ slower, quicker, metric, latencyMs },
    request: request && { name: request.name, meanMs: request.meanMs },
    service: serviceOf(run, [slower, quicker], addedMs),
  };
}
