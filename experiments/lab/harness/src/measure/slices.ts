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

export type Sliced = Omit<Observation, 'gauges'>;

interface Lane {
  subject: Subject;
  generator: Generator;
  /** The time spent thawed, lead-ins included. */
  thawedS: number;
  /** The slices' length and right replies, by the generator's own clock. */
  countedS: number;
  ok: number;
}

const NO_TURNS = { thawedS: 0, countedS: 0, ok: 0 };

/**
 * Thawing wakes every thread, and so does freezing the server before. That cost follows the number of
 * threads and not the work, so the count starts only after a lead-in.
 */
async function takeTurn(lane: Lane, sliceMs: number): Promise<void> {
  const { generator, subject } = lane;
  const thawedAt = performance.now();
  subject.deployment.thaw();
  await sleep(LEAD_IN_MS);
  const from = await generator.totals();
  await sleep(sliceMs);
  const to = await generator.totals();
  subject.deployment.freeze();
  lane.thawedS += (performance.now() - thawedAt) / 1000;
  lane.countedS += to.active_s - from.active_s;
  lane.ok += to.ok - from.ok;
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
  const { windowS, settleS, drainS, sliceMs } = scenario.timing;
  const lanes: Lane[] = [];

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
      await generator.start();
      subject.deployment.freeze();
    }
    await takeTurns(settleS);

    const before = sampleAll();
    for (const { generator } of lanes) await generator.open();
    await takeTurns(windowS);
    const used = sampleAll().map((after, index) => usedBetween(before[index]!, after));
    const noise = noiseOf(lab, used);

    const sliced: Sliced[] = [];
    for (const [index, lane] of lanes.entries()) {
      const { subject, generator } = lane;
      await generator.close(drainS);
      subject.deployment.thaw();
      const result = await generator.result();
      subject.deployment.freeze();
      sliced.push({ ...countedPart(lane, result, used[index]!), noise });
    }
    return sliced;
  } finally {
    await Promise.all(lanes.map(({ generator }) => generator.process.stop()));
  }
}
