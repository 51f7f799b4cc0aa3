/**
 * Measures CPU-bound throughput by interleaving: every variant stays loaded, and one at a time is thawed for a
 * slice. The host's drift then falls on all of them alike.
 */
import { setTimeout as sleep } from 'node:timers/promises';
import { shuffle } from 'simple-statistics';
import { LIMITS } from '../limits.ts';
import type { Cell } from '../plan/resolve.ts';
import { Generator } from './generator.ts';
import { type Repetition, type Subject, trafficFor } from './subject.ts';
import { noiseOf, sampleCpu, usedBetween } from './usage.ts';
import type { Observation } from './values.ts';

/** Lets the generators read what a server wrote just before it was frozen. */
const FLUSH_MS = 30;

export type Sliced = Omit<Observation, 'gauges'>;

/** Takes frozen subjects and leaves them frozen. Latencies in the results include time spent frozen: ignore them. */
export async function measureSlices(repetition: Repetition, entrants: [Cell, Subject][]): Promise<Sliced[]> {
  const { lab, scenario } = repetition;
  const { windowS, settleS, drainS, sliceMs } = scenario.timing;
  const lanes: { subject: Subject; generator: Generator; runningS: number }[] = [];

  const takeTurns = async (seconds: number): Promise<void> => {
    for (const lane of lanes) lane.runningS = 0;
    for (let round = 0; round < Math.ceil((seconds * 1000) / sliceMs!); round++) {
      for (const lane of shuffle(lanes)) {
        const thawedAt = performance.now();
        lane.subject.deployment.thaw();
        await sleep(sliceMs);
        lane.subject.deployment.freeze();
        lane.runningS += (performance.now() - thawedAt) / 1000;
      }
    }
    await sleep(FLUSH_MS);
  };
  const sampleAll = (): ReturnType<typeof sampleCpu>[] =>
    lanes.map(({ generator, subject }) =>
      sampleCpu(lab, generator.process, subject.deployment, subject.hasJit),
    );

  try {
    for (const [cell, subject] of entrants) {
      // A request's clock runs on while its server is frozen, so it must not time out.
      const traffic = { ...trafficFor(repetition, cell, subject.deployment), timeout_s: LIMITS.durationS };
      subject.deployment.thaw();
      const generator = await Generator.launch(lab, traffic);
      lanes.push({ subject, generator, runningS: 0 });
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
    for (const [index, { subject, generator, runningS }] of lanes.entries()) {
      await generator.close(drainS);
      subject.deployment.thaw();
      const result = await generator.result();
      subject.deployment.freeze();
      sliced.push({
        result: { ...result, duration_s: runningS },
        cpu: { ...used[index]!, wallS: runningS },
        noise,
      });
    }
    return sliced;
  } finally {
    await Promise.all(lanes.map(({ generator }) => generator.process.stop()));
  }
}
