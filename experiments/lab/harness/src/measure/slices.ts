/** Measures throughput where the CPU limits it: every variant stays loaded, and one at a time is thawed for a slice. */
import { sum } from 'simple-statistics';
import { BUSY_PCT } from '#analysis';
import type { Lab } from '../deploy/lab.ts';
import { busiestLinkS, carried, linkSeconds } from '../deploy/links.ts';
import { problemOf } from '../errors.ts';
import { LIMITS } from '../limits.ts';
import { Generator } from '../load/generator.ts';
import type { Result } from '../load/source.ts';
import { LEAD_IN_S, SPARE_SLICE_SHARE } from '../method.ts';
import type { Cell } from '../study/cell.ts';
import { type Observation, type Slice, observe, scaled } from './observe.ts';
import { interleave, isCompiling } from './rounds.ts';
import { costlyStealPct } from './status.ts';
import { type Target, trafficFor } from './target.ts';

interface Lane extends Target {
  generator: Generator;
  /** The time spent thawed, lead-ins included. */
  thawedS: number;
  /** How long each link between hosts was full in that time. */
  linksS: number[];
  /** Those that count. */
  slices: Slice[];
  /** The compiler's CPU time in the slices that count, and how many do not. */
  jitS: number;
  retaken: number;
  /** Set where the server refused a reset, or was stopped for never answering its last requests. */
  crash?: string;
}

const noSlices = (): Omit<Lane, keyof Target | 'generator'> => ({
  thawedS: 0,
  linksS: [],
  slices: [],
  jitS: 0,
  retaken: 0,
});

async function timeThawed<T>(lab: Lab, lane: Lane, work: () => Promise<T>): Promise<T> {
  const links = await linkSeconds(lab);
  const thawedAtS = lab.clock.nowS();
  const result = await lane.deployment.whileThawed(work);
  lane.thawedS += lab.clock.nowS() - thawedAtS;
  lane.linksS = carried(links, await linkSeconds(lab), lane.linksS);
  return result;
}

/**
 * Thawing wakes every thread, and so does freezing the server before. That cost follows the number of
 * threads and not the work, so the count starts only after a lead-in.
 */
async function countSlice({ clock }: Lab, { generator }: Lane, sliceS: number): Promise<Slice> {
  await clock.sleep(LEAD_IN_S);
  const from = await generator.totals();
  await clock.sleep(sliceS);
  const to = await generator.totals();
  return [Number((to.active_s - from.active_s).toFixed(6)), to.ok - from.ok];
}

/** A slice that the compiler shared is taken again at once, so that it still meets the same host as its round. */
async function takeSlice(lab: Lab, lane: Lane, sliceS: number, spare: number): Promise<void> {
  const compiledS = async (): Promise<number> =>
    (lane.warmUp.hasJit && (await lane.deployment.jitCpuS())) || 0;
  const before = await compiledS();
  const slice = await timeThawed(lab, lane, () => countSlice(lab, lane, sliceS));
  const jitS = (await compiledS()) - before;
  if (lane.retaken < spare && isCompiling(jitS, LEAD_IN_S + sliceS)) {
    lane.retaken++;
    return takeSlice(lab, lane, sliceS, spare);
  }
  lane.slices.push(slice);
  lane.jitS += jitS;
}

/** Sends nothing new, and goes on with slices until each server has answered all, or has had its requests' timeout. */
async function drain(lab: Lab, lanes: Lane[], sliceS: number): Promise<void> {
  const limitS = Math.max(...lanes.map((lane) => trafficFor(lane).timeout_s));
  const draining = lanes.map((lane) => {
    const state = { lane, spentS: 0, isIdle: false, idle: lane.generator.pause() };
    // A failure is thrown where `idle` is awaited.
    state.idle.then(
      () => (state.isIdle = true),
      () => undefined,
    );
    return state;
  });
  await interleave(
    draining,
    ({ isIdle, spentS }) => isIdle || spentS >= limitS,
    (state) => {
      state.spentS += sliceS;
      return timeThawed(lab, state.lane, () => Promise.race([state.idle, lab.clock.sleep(sliceS)]));
    },
  );
  for (const { lane, idle } of draining.filter(({ isIdle }) => !isIdle)) {
    lane.crash = `The server still held requests ${limitS} s after the last was sent. If it needs longer, raise "client.timeoutS".`;
    await lane.deployment.stop();
    await idle;
  }
}

/** Leaves the lead-ins and retaken slices out of a lane's figures. Their failures stay in. */
function countedPart(lab: Lab, lane: Lane, seen: Observation<Result>): Observation {
  const { result, cpu, noise } = seen;
  const { thawedS, linksS, slices, jitS, retaken, crash = seen.crash } = lane;
  const countedS = sum(slices.map(([seconds]) => seconds));
  const ok = sum(slices.map(([, replies]) => replies));
  const offered = ok + result.failed + result.unfinished;
  const used = {
    ...scaled({ ...cpu, linkS: busiestLinkS(linksS) }, countedS / thawedS),
    wallS: countedS,
    jitS,
  };
  return {
    result: { ...result, duration_s: countedS, ok, offered, bytes: (result.bytes * ok) / result.ok },
    cpu: used,
    noise: { ...noise, costlyStealPct: costlyStealPct({ cpu: used, noise }, lab.cpuSets) },
    gauges: { slices_retaken: retaken },
    slices,
    crash,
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

/** Latencies in the results include time spent frozen: ignore them. */
export async function measureSlices(lab: Lab, targets: Target[]): Promise<Observation[]> {
  const { windowS, settleS, sliceMs, idleToIdle, warm } = targets[0]!.cell.timing;
  const sliceS = sliceMs! / 1000;
  const lanes: Lane[] = [];
  const takeSlices = (seconds: number, spareShare = 0): Promise<void> => {
    const count = Math.ceil((seconds * 1000) / sliceMs!);
    for (const lane of lanes) Object.assign(lane, noSlices());
    return interleave(
      lanes,
      ({ slices }) => slices.length === count,
      (lane) => takeSlice(lab, lane, sliceS, count * spareShare),
    );
  };

  lab.enter('settle');
  try {
    for (const target of targets) {
      await target.deployment.whileThawed(async () => {
        // A request's clock runs on while its server is frozen, so it must not time out.
        const generator = await Generator.launch(lab, { ...trafficFor(target), timeout_s: LIMITS.durationS });
        const lane: Lane = { ...target, generator, ...noSlices() };
        lanes.push(lane);
        lane.crash = await target.deployment.reset().then(() => undefined, problemOf);
        if (!idleToIdle) await generator.start();
      });
    }
    if (!idleToIdle) await takeSlices(settleS);

    const parties = lanes.map((lane) => ({ ...lane, source: lane.generator }));
    const observations = await observe(lab, parties, async () => {
      if (idleToIdle) for (const { generator } of lanes) await generator.start();
      await takeSlices(windowS, warm && !idleToIdle ? SPARE_SLICE_SHARE : 0);
      if (idleToIdle) await drain(lab, lanes, sliceS);
    });
    return observations.map((seen, index) => {
      const lane = lanes[index]!;
      // Replies that come in waves could all fall in a lead-in, so there the lead-ins count.
      if (idleToIdle) Object.assign(lane, { slices: [[lane.thawedS, seen.result.ok]], jitS: seen.cpu.jitS });
      return countedPart(lab, lane, seen);
    });
  } finally {
    await Promise.all(lanes.map(({ generator }) => generator.stop()));
  }
}
