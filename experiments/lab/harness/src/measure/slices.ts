/**
 * Measures CPU-bound throughput by interleaving: every variant stays loaded, and one at a time is thawed for a
 * slice. The host's drift then falls on all of them alike.
 */
import { setTimeout as sleep } from 'node:timers/promises';
import { shuffle, sum } from 'simple-statistics';
import type { Lab } from '../deploy/lab.ts';
import { busiestLinkS, carried, linkSeconds } from '../deploy/links.ts';
import { problemOf } from '../errors.ts';
import { LIMITS } from '../limits.ts';
import { Generator } from '../load/generator.ts';
import type { Result } from '../load/source.ts';
import { cellTraffic } from '../load/traffic.ts';
import { BUSY_PCT, JIT_QUIET_PCT, LEAD_IN_MS, SPARE_SLICE_SHARE } from '../method.ts';
import type { Cell } from '../study/cell.ts';
import { type Observation, observe, scaled } from './observe.ts';
import { costlyStealPct } from './status.ts';
import type { Subject } from './subject.ts';

/** Its length and right replies, by the generator's own clock. */
export type Slice = [seconds: number, ok: number];

interface Lane {
  lab: Lab;
  subject: Subject;
  generator: Generator;
  /** The time spent thawed, lead-ins included. */
  thawedS: number;
  /** How long each link between hosts was full in that time. */
  linksS: number[];
  /** Those that count. */
  slices: Slice[];
  /** The compiler's CPU time in the turns that count, and how many do not. */
  jitS: number;
  retaken: number;
  /** Set where the server refused a reset, or was stopped for never running dry. */
  problem?: string;
}

const noTurns = (): Omit<Lane, 'lab' | 'subject' | 'generator'> => ({
  thawedS: 0,
  linksS: [],
  slices: [],
  jitS: 0,
  retaken: 0,
});

async function timeThawed<T>(lane: Lane, work: () => Promise<T>): Promise<T> {
  const links = await linkSeconds(lane.lab);
  const thawedAt = performance.now();
  const outcome = await lane.subject.deployment.whileThawed(work);
  lane.thawedS += (performance.now() - thawedAt) / 1000;
  lane.linksS = carried(links, await linkSeconds(lane.lab), lane.linksS);
  return outcome;
}

/**
 * Thawing wakes every thread, and so does freezing the server before. That cost follows the number of
 * threads and not the work, so the count starts only after a lead-in.
 */
async function countSlice({ generator }: Lane, sliceMs: number): Promise<Slice> {
  await sleep(LEAD_IN_MS);
  const from = await generator.totals();
  await sleep(sliceMs);
  const to = await generator.totals();
  return [Number((to.active_s - from.active_s).toFixed(6)), to.ok - from.ok];
}

/** A turn that the compiler shared is taken again at once, so that it still meets the same host as its round. */
async function takeTurn(lane: Lane, sliceMs: number, spare: number): Promise<void> {
  const { deployment, warmUp } = lane.subject;
  const compiledS = async (): Promise<number> => (warmUp.hasJit && (await deployment.jitCpuS())) || 0;
  const before = await compiledS();
  const slice = await timeThawed(lane, () => countSlice(lane, sliceMs));
  const jitS = (await compiledS()) - before;
  if (lane.retaken < spare && (100_000 * jitS) / (LEAD_IN_MS + sliceMs) >= JIT_QUIET_PCT) {
    lane.retaken++;
    return takeTurn(lane, sliceMs, spare);
  }
  lane.slices.push(slice);
  lane.jitS += jitS;
}

/** Sends nothing new, and goes on taking turns until each server has answered all, or has had `limitS`. */
async function runDry(lanes: Lane[], sliceMs: number, limitS: number): Promise<void> {
  const busy = new Map<Lane, Promise<unknown>>();
  for (const lane of lanes)
    busy.set(
      lane,
      lane.generator.pause().then(() => busy.delete(lane)),
    );
  for (const dry of busy.values()) dry.catch(() => undefined);
  for (let spentMs = 0; busy.size > 0 && spentMs < limitS * 1000; spentMs += sliceMs) {
    for (const [lane, dry] of shuffle([...busy]))
      await timeThawed(lane, () => Promise.race([dry, sleep(sliceMs)]));
  }
  for (const [lane, dry] of [...busy]) {
    lane.problem = `The server still held requests ${limitS} s after the last was sent. If it needs longer, raise "client.timeoutS".`;
    await lane.subject.deployment.stop();
    await dry;
  }
}

/** Leaves the lead-ins and retaken turns out of a lane's figures. Their failures stay in. */
function countedPart(
  { thawedS, linksS, slices, jitS, retaken }: Lane,
  { result, cpu, noise }: Observation<Result>,
): Observation<Result> {
  const countedS = sum(slices.map(([seconds]) => seconds));
  const ok = sum(slices.map(([, replies]) => replies));
  const offered = ok + result.failed + result.unfinished;
  return {
    result: { ...result, duration_s: countedS, ok, offered, bytes: (result.bytes * ok) / result.ok },
    cpu: { ...scaled({ ...cpu, linkS: busiestLinkS(linksS) }, countedS / thawedS), wallS: countedS, jitS },
    noise,
    gauges: { slices_retaken: retaken },
  };
}

/** Of one CPU: below this, the parties mostly wait. */
const WORKING_SHARE = 0.5;
const MOST_DISAGREEMENT = 1.05;

const cpusBusy = ({ cpu }: Observation): number =>
  ((cpu.serverS ?? 0) + (cpu.servicesS ?? 0) + (cpu.generatorS ?? 0)) / cpu.wallS;
/** The other parties' share follows the host's drift, and this one's does not. Stolen time is no wait of the server's. */
const busiest = ({ cpu, noise }: Observation): number =>
  Math.max(
    (cpu.serverS ?? 0) / cpu.wallS + noise.stolenFromServer,
    ((cpu.servicesS ?? 0) + (cpu.generatorS ?? 0)) / cpu.wallS,
  );
const rateOf = ({ result }: Observation): number => result.ok / result.duration_s;
const disagree = (a: number, b: number): boolean => Math.max(a, b) > MOST_DISAGREEMENT * Math.min(a, b);

/**
 * Timers run on while a server is frozen, so its waits cost it nothing, and their replies can all fall in a lead-in.
 * The unfrozen window shows that. The host's drift moves throughput too, but leaves a busy server just as busy.
 */
export function slicesMislead({ timing }: Cell, whole: Observation, sliced: Observation): boolean {
  const waits = cpusBusy(whole) < WORKING_SHARE;
  // Replies that come in waves make the short window's count meaningless.
  if (timing.idleToIdle) return waits || cpusBusy(whole) < (BUSY_PCT / 100) * cpusBusy(sliced);
  // A pause that keeps the CPU busy, as a garbage collection does, is work and no wait.
  const stalls =
    (whole.result.longest_stall_ms ?? 0) > timing.sliceMs! / 2 && busiest(whole) * MOST_DISAGREEMENT < 1;
  return (
    disagree(rateOf(whole), rateOf(sliced)) && (waits || stalls || disagree(busiest(whole), busiest(sliced)))
  );
}

export type Sliced = Observation<Result> & Pick<Lane, 'slices' | 'problem'>;

/** Takes cells of one scenario. Latencies in the results include time spent frozen: ignore them. */
export async function measureSlices(
  lab: Lab,
  entrants: { cell: Cell; subject: Subject }[],
): Promise<Sliced[]> {
  const { windowS, settleS, drainS, sliceMs, idleToIdle, warm } = entrants[0]!.cell.timing;
  const lanes: Lane[] = [];
  let longestTimeoutS = 0;

  const takeTurns = async (seconds: number, spareShare = 0): Promise<void> => {
    const rounds = Math.ceil((seconds * 1000) / sliceMs!);
    for (const lane of lanes) Object.assign(lane, noTurns());
    for (let round = 0; round < rounds; round++) {
      for (const lane of shuffle(lanes)) await takeTurn(lane, sliceMs!, rounds * spareShare);
    }
  };

  try {
    for (const { cell, subject } of entrants) {
      const { deployment } = subject;
      const traffic = cellTraffic(cell, deployment.addresses, deployment.seed);
      longestTimeoutS = Math.max(longestTimeoutS, traffic.timeout_s);
      await deployment.whileThawed(async () => {
        // A request's clock runs on while its server is frozen, so it must not time out.
        const generator = await Generator.launch(lab, { ...traffic, timeout_s: LIMITS.durationS });
        const lane: Lane = { lab, subject, generator, ...noTurns() };
        lanes.push(lane);
        lane.problem = await deployment.reset().then(() => undefined, problemOf);
        if (!idleToIdle) await generator.start();
      });
    }
    if (!idleToIdle) await takeTurns(settleS);

    const parties = lanes.map(({ generator, subject: { deployment, warmUp } }) => ({
      source: generator,
      deployment,
      hasJit: warmUp.hasJit,
    }));
    const observations = await observe(lab, parties, drainS, async () => {
      if (idleToIdle) for (const { generator } of lanes) await generator.start();
      await takeTurns(windowS, warm && !idleToIdle ? SPARE_SLICE_SHARE : 0);
      if (idleToIdle) await runDry(lanes, sliceMs!, longestTimeoutS);
    });
    return observations.map((seen, index) => {
      const lane = lanes[index]!;
      // Replies that come in waves could all fall in a lead-in, so there the lead-ins count.
      if (idleToIdle) Object.assign(lane, { slices: [[lane.thawedS, seen.result.ok]], jitS: seen.cpu.jitS });
      const counted = countedPart(lane, seen);
      const noise = { ...seen.noise, costlyStealPct: costlyStealPct(counted, lab.cpuSets) };
      return { ...counted, noise, slices: lane.slices, problem: lane.problem };
    });
  } finally {
    await Promise.all(lanes.map(({ generator }) => generator.stop()));
  }
}
