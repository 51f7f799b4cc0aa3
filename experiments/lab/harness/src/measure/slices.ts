/**
 * Measures CPU-bound throughput by interleaving: every variant stays loaded, and one at a time is thawed for a
 * slice. The host's drift then falls on all of them alike.
 */
import { setTimeout as sleep } from 'node:timers/promises';
import { shuffle } from 'simple-statistics';
import { LIMITS } from '../limits.ts';
import { LEAD_IN_MS } from '../method.ts';
import type { Cell } from '../plan/resolve.ts';
import { Generator, type Result } from './generator.ts';
import { type Repetition, type Subject, trafficFor } from './subject.ts';
import { type CpuUse, noiseOf, sampleCpu, scaled, usedBetween } from './usage.ts';
import type { Observation } from './values.ts';

export interface Sliced extends Omit<Observation, 'gauges'> {
  /** Set where the server was stopped for never running dry. */
  problem?: string;
}

interface Lane {
  subject: Subject;
  generator: Generator;
  /** The time spent thawed, lead-ins included. */
  thawedS: number;
  /** The slices' length and right replies, by the generator's own clock. */
  countedS: number;
  ok: number;
  problem?: string;
}

const NO_TURNS = { thawedS: 0, countedS: 0, ok: 0 };

async function whileThawed(lane: Lane, work: () => Promise<unknown>): Promise<void> {
  const thawedAt = performance.now();
  lane.subject.deployment.thaw();
  await work();
  await lane.subject.deployment.freeze();
  lane.thawedS += (performance.now() - thawedAt) / 1000;
}

/**
 * Thawing wakes every thread, and so does freezing the server before. That cost follows the number of
 * threads and not the work, so the count starts only after a lead-in.
 */
function takeTurn(lane: Lane, sliceMs: number): Promise<void> {
  return whileThawed(lane, async () => {
    await sleep(LEAD_IN_MS);
    const from = await lane.generator.totals();
    await sleep(sliceMs);
    const to = await lane.generator.totals();
    lane.countedS += to.active_s - from.active_s;
    lane.ok += to.ok - from.ok;
  });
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
      await whileThawed(lane, () => Promise.race([dry, sleep(sliceMs)]));
  }
  for (const [lane, dry] of [...busy]) {
    lane.problem = `The server still held requests ${limitS} s after the last was sent. If it needs longer, raise "client.timeoutS".`;
    await lane.subject.deployment.stop();
    await dry;
  }
}

/** Leaves the lead-ins out of a lane's figures. Their failures stay in. */
function countedPart({ thawedS, countedS, ok }: Lane, result: Result, cpu: CpuUse): Omit<Sliced, 'noise'> {
  const offered = ok + result.failed + result.unfinished;
  return {
    result: { ...result, duration_s: countedS, ok, offered, bytes: (result.bytes * ok) / result.ok },
    cpu: { ...scaled(cpu, countedS / thawedS), wallS: countedS },
  };
}

/** Takes frozen subjects and leaves them frozen. Latencies in the results include time spent frozen: ignore them. */
export async function measureSlices(repetition: Repetition, entrants: [Cell, Subject][]): Promise<Sliced[]> {
  const { lab, scenario } = repetition;
  const { windowS, settleS, drainS, sliceMs, idleToIdle } = scenario.timing;
  const lanes: Lane[] = [];
  const timeoutsS = entrants.map(
    ([cell, { deployment }]) => trafficFor(repetition, cell, deployment).timeout_s,
  );

  const takeTurns = async (seconds: number): Promise<void> => {
    for (const lane of lanes) Object.assign(lane, NO_TURNS);
    for (let round = 0; round < Math.ceil((seconds * 1000) / sliceMs!); round++) {
      for (const lane of shuffle(lanes)) await takeTurn(lane, sliceMs!);
    }
  };
  const sampleAll = (): CpuUse[] =>
    lanes.map(({ generator, subject }) =>
      sampleCpu(lab, generator.process, subject.deployment, subject.hasJit),
    );

  try {
    for (const [cell, subject] of entrants) {
      // A request's clock runs on while its server is frozen, so it must not time out.
      const traffic = { ...trafficFor(repetition, cell, subject.deployment), timeout_s: LIMITS.durationS };
      subject.deployment.thaw();
      const generator = await Generator.launch(lab, traffic);
      lanes.push({ subject, generator, ...NO_TURNS });
      if (!idleToIdle) await generator.start();
      await subject.deployment.freeze();
    }
    if (!idleToIdle) await takeTurns(settleS);

    const before = sampleAll();
    for (const { generator } of lanes) await generator.open();
    if (idleToIdle) for (const { generator } of lanes) await generator.start();
    await takeTurns(windowS);
    if (idleToIdle) await runDry(lanes, sliceMs!, Math.max(...timeoutsS));
    const used = sampleAll().map((after, index) => usedBetween(before[index]!, after));
    const noise = noiseOf(lab, used);

    const sliced: Sliced[] = [];
    for (const [index, lane] of lanes.entries()) {
      const { subject, generator } = lane;
      await generator.close(drainS);
      subject.deployment.thaw();
      const result = await generator.result();
      await subject.deployment.freeze();
      subject.deployment.acknowledged += result.ok_ever;
      // Replies that come in waves could all fall in a lead-in, so there the lead-ins count.
      if (idleToIdle) Object.assign(lane, { countedS: lane.thawedS, ok: result.ok });
      sliced.push({ ...countedPart(lane, result, used[index]!), noise, problem: lane.problem });
    }
    return sliced;
  } finally {
    await Promise.all(lanes.map(({ generator }) => generator.process.stop()));
  }
}
