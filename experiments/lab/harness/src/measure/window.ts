/** Measures one variant alone and unfrozen: the only sound way where waiting sets the result. */
import { setTimeout as sleep } from 'node:timers/promises';
import { sum } from 'simple-statistics';
import type { Row, Timeline } from '#analysis';
import type { Deployment, Reading } from '../deploy/deployment.ts';
import type { Lab } from '../deploy/lab.ts';
import { roundTripValues } from '../deploy/relay.ts';
import { Generator } from '../load/generator.ts';
import type { LoadSource } from '../load/source.ts';
import type { Cell } from '../study/cell.ts';
import { type CpuUse, type Observation, observe } from './observe.ts';
import { type Subject, underLoad } from './subject.ts';
import { holdSampling } from './timeline.ts';

const SNAPSHOT = { patienceMs: 30_000, settleS: 2 };

/**
 * Workers that are all held equally long can finish in step. A closed loop's window is therefore lengthened to a
 * whole number of holds: any other length counts a wave too many or too few. The same goes for evenly spaced
 * requests.
 */
export function wholeWindowS({ loadModel, load, timing, settings, latencyClaimed }: Cell): number {
  const { ceiling, selfDriving } = settings;
  if (timing.sliceMs) return latencyClaimed ? timing.windowS : timing.latencyWindowS;
  if (loadModel === 'rate' && timing.arrivals === 'even' && !selfDriving)
    return Math.ceil(timing.windowS * load) / load;
  if (loadModel !== 'users' || !ceiling?.heldMs || selfDriving || timing.thinkS) return timing.windowS;
  return (Math.ceil((timing.windowS * 1000) / ceiling.heldMs) * ceiling.heldMs) / 1000;
}

function total(reading: Reading, key: string): number {
  const values = reading.map((server) => server[key]);
  return values.length && values.every((value) => typeof value === 'number') ? sum(values) : NaN;
}

/** A counter becomes its rise per second, or `per` another counter's; a gauge is its value at the end. */
export function ownMetricValues(
  { metrics }: Cell,
  before: Reading,
  after: Reading,
  seconds: number,
  atEnd = after,
): Row['values'] {
  const rise = (key: string): number => total(after, key) - total(before, key);
  const values = Object.entries(metrics).map(([name, { counter, per, gauge }]): [string, number] => [
    name,
    counter ? rise(counter) / (per ? rise(per) : seconds) : total(atEnd, gauge!),
  ]);
  return Object.fromEntries(values.filter(([, value]) => value >= 0));
}

export async function footprintOf({ deployment, warmUp }: Subject): Promise<Row['values']> {
  const samples = await Promise.all(deployment.servers.map((server) => server.sample()));
  return {
    rss_mb: sum(await Promise.all(deployment.servers.map((server) => server.residentMb()))) || undefined,
    threads: sum(samples.map(({ threads }) => threads)) || undefined,
    warmup_s: warmUp.seconds,
  };
}

/** Read under load and before the window, which must not hold the pause that such a reading may cause. */
async function takeSnapshot(
  { settings, metrics, timing }: Cell,
  deployment: Deployment,
): Promise<Row['values']> {
  if (!settings.snapshotPath) return {};
  const reading = await deployment.ownMetrics(SNAPSHOT.patienceMs, settings.snapshotPath);
  await sleep(1000 * Math.min(timing.settleS, SNAPSHOT.settleS));
  const values = Object.entries(metrics).flatMap(([name, { snapshot }]) =>
    snapshot ? [[name, total(reading, snapshot)] as const] : [],
  );
  return Object.fromEntries(values.filter(([, value]) => value >= 0));
}

/**
 * A train runs from its first request to its last reply. For its rate, it lasts no less than its schedule, and the
 * wait that any reply needs is no time in which it fell behind.
 */
export function countTrains({ timing: { burst } }: Cell, { result, gauges }: Observation): void {
  gauges.train_ms = (1000 * result.duration_s) / burst.trains;
  const busyMs = gauges.train_ms - (result.latency?.min_ms ?? 0);
  result.duration_s = (burst.trains * Math.max(burst.bursts * burst.everyMs, busyMs)) / 1000;
}

/** Takes a subject that is thawed, and has settled under `source`. */
export async function holdWindow(
  lab: Lab,
  cell: Cell,
  subject: Subject,
  source: LoadSource,
  windowS = wholeWindowS(cell),
): Promise<Observation> {
  const { drainS, burst } = cell.timing;
  const { deployment, warmUp } = subject;
  if (source instanceof Generator && cell.loadModel === 'rate' && !cell.timing.cold)
    await source.untilFirstReply(windowS);
  const snapshot = await takeSnapshot(cell, deployment);
  const metricsBefore = await deployment.ownMetrics();
  const relayedBefore = await deployment.relayTotals();
  let relayed = relayedBefore;
  let timeline: Timeline | undefined;
  const gauges = async ({ wallS }: CpuUse): Promise<Row['values']> => ({
    ...snapshot,
    ...(await footprintOf(subject)),
    ...ownMetricValues(cell, metricsBefore, await deployment.ownMetrics(), wallS),
  });
  const [seen] = await observe(
    lab,
    [{ source, deployment, hasJit: warmUp.hasJit, gauges }],
    drainS,
    async () => {
      if (cell.timing.timeline && source instanceof Generator)
        timeline = await holdSampling(cell, deployment, source, windowS);
      else await source.hold(windowS, burst.trains);
      relayed = await deployment.relayTotals();
    },
  );

  seen!.result.timeline ??= timeline;
  const { ok, duration_s, readings } = seen!.result;
  Object.assign(
    seen!.gauges,
    readings && ownMetricValues(cell, [readings[0]], [readings[1]], duration_s),
    relayedBefore && relayed && roundTripValues(relayedBefore, relayed, ok),
  );
  if (cell.loadModel === 'burst') countTrains(cell, seen!);
  return seen!;
}

export function measureWindow(
  lab: Lab,
  cell: Cell,
  subject: Subject,
  windowS?: number,
): Promise<Observation> {
  return underLoad(lab, cell, subject, (source) => holdWindow(lab, cell, subject, source, windowS));
}
