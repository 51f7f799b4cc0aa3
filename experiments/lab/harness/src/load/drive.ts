/** Drives servers that are not ours. They cannot be frozen, so several take turns at receiving the traffic. */
import { setTimeout as sleep } from 'node:timers/promises';
import { shuffle } from 'simple-statistics';
import type { Lab } from '../lab.ts';
import { Generator, type Paused } from '../measure/generator.ts';
import { type CpuUse, noiseOf, sampleCpu, usedBetween } from '../measure/usage.ts';
import type { Observation } from '../measure/values.ts';
import { Progress } from '../progress.ts';
import type { Call } from './call.ts';

const DRAIN_S = 1;
/** A turn ends by waiting for its last reply. Turns this many latencies long keep that idle tail small. */
const LATENCIES_PER_TURN = 20;
const FEWEST_TURNS = 5;

export interface Driven {
  observation: Observation;
  /** The running totals after each turn; empty for a lone URL. */
  turns: Paused[];
}

/** Gives each generator `seconds` of traffic, and returns its totals after each turn. */
async function takeTurns(
  call: Call,
  generators: Generator[],
  seconds: number,
  progress: Progress,
): Promise<Paused[][]> {
  const turns = generators.map((): Paused[] => []);
  const spentS = generators.map(() => 0);
  let sliceMs = call.sliceMs;
  for (;;) {
    const due = [...generators.keys()].filter((index) => spentS[index]! < seconds - 0.005);
    if (due.length === 0) return turns;
    for (const index of shuffle(due)) {
      const began = performance.now();
      await generators[index]!.start();
      if (call.model !== 'burst') await sleep(Math.min(sliceMs, (seconds - spentS[index]!) * 1000));
      turns[index]!.push(await generators[index]!.pause());
      const tookS = Math.max((performance.now() - began) / 1000, call.model === 'burst' ? call.trainS : 0);
      spentS[index]! += tookS;
      progress.advance(tookS);
    }
    const slowestMs = Math.max(
      ...turns.map((each) => each.at(-1)!).map((last) => last.latency_sum_ms / (last.ok || 1)),
    );
    sliceMs = Math.max(
      call.sliceMs,
      Math.min(LATENCIES_PER_TURN * slowestMs, (seconds * 1000) / FEWEST_TURNS),
    );
  }
}

export async function drive(lab: Lab, call: Call): Promise<Driven[]> {
  const { targets, durationS, warmupS, model } = call;
  const generators: Generator[] = [];
  const progress = new Progress(targets.length * (warmupS + durationS));
  const sampleAll = (): CpuUse[] => generators.map((generator) => sampleCpu(lab, generator.process));
  const continuous = targets.length === 1 && model !== 'burst';
  const send = async (step: string, seconds: number): Promise<Paused[][]> => {
    if (seconds === 0) return [];
    const ticker = setInterval(() => progress.begin(step), 5000);
    progress.begin(step);
    try {
      if (!continuous) return await takeTurns(call, generators, seconds, progress);
      await generators[0]!.start();
      for (let leftS = seconds; leftS > 0; leftS--) {
        await sleep(Math.min(1, leftS) * 1000);
        progress.advance(Math.min(1, leftS));
      }
      return [];
    } finally {
      clearInterval(ticker);
    }
  };

  try {
    // Where the servers run is unknown, so the scheduler is left to keep the generator away from them.
    for (const { traffic } of targets)
      generators.push(await Generator.launch(lab, traffic, lab.machine.cores.flat()));
    await send('warming up', warmupS);
    const before = sampleAll();
    for (const generator of generators) await generator.open();
    const turns = await send('measuring', durationS);
    const used = sampleAll().map((after, index) => usedBetween(before[index]!, after));
    for (const generator of generators) await generator.close(DRAIN_S);
    const noise = noiseOf(lab, used);
    const driven = generators.map(async (generator, index): Promise<Driven> => {
      const result = await generator.result();
      const cpu = { ...used[index]!, wallS: result.duration_s };
      return { observation: { result, cpu, noise, gauges: {} }, turns: turns[index] ?? [] };
    });
    return await Promise.all(driven);
  } finally {
    progress.end();
    await Promise.all(generators.map((generator) => generator.process.stop()));
  }
}
