/** The gate beside what teams do today: wrk on one build, and then on the other. */
import { sampleStandardDeviation } from 'simple-statistics';
import type { Figure } from '#analysis';
import { measureSlices } from '../measure/slices.ts';
import { Targets } from '../measure/target.ts';
import { DEFAULT_SLICE_MS } from '../method.ts';
import { adHocCell } from '../study/cell.ts';
import { type Bench, type Findings, NATIVE, assertAllRight, figure, get, specimen } from './bench.ts';
import { wrk } from './yardsticks.ts';

const TRIALS = 12;
const USERS = 16;
/** For each server, by either method. */
const TRAFFIC_S = 5;
const PATH = '/work?rounds=200000';
const SPELL_S = { least: 2, most: 10 };
export const AGAINST_WRK_PLANNED_S = 2 * TRIALS * 4 * (TRAFFIC_S + 1);

/** Computes and rests by turns, for random spells. */
const NEIGHBOUR = `
  const spell = () => 1000 * (${SPELL_S.least} + ${SPELL_S.most - SPELL_S.least} * Math.random());
  (function work() {
    for (const end = performance.now() + spell(); performance.now() < end; );
    setTimeout(work, spell());
  })();
`;

/** Of the second server's throughput over the first's, by each method, on the same two fresh processes. */
async function trial(bench: Bench, number: number): Promise<[gate: number, wrk: number]> {
  const { lab, smoke, progress } = bench;
  const windowS = smoke ? 1 : TRAFFIC_S;
  const timing = { windowS, sliceMs: DEFAULT_SLICE_MS, settleS: 0.1 };
  const targets = new Targets(lab, number);
  try {
    const launch = specimen({ ...NATIVE, ...get(PATH) });
    const both = [
      await targets.get(adHocCell('first', launch, ['users', USERS], 'slices', timing)),
      await targets.get(adHocCell('second', launch, ['users', USERS], 'slices', timing)),
    ];
    const bySlices = async (): Promise<number[]> => {
      const sliced = await measureSlices(lab, both);
      sliced.forEach(assertAllRight);
      progress.advance(2 * windowS);
      return sliced.map(({ result }) => result.ok / result.duration_s);
    };
    const byWrk = async (): Promise<number[]> => {
      const rates = [];
      for (const { deployment } of both) {
        const url = `http://${deployment.addresses[0]}${PATH}`;
        rates.push((await deployment.whileThawed(() => wrk(bench, url, USERS, windowS))).throughputRps);
      }
      return rates;
    };
    const [ours, theirs] = [await bySlices(), await byWrk()];
    return [ours[1]! / ours[0]!, theirs[1]! / theirs[0]!];
  } finally {
    await targets.stop();
  }
}

async function spreads(bench: Bench, name: string, where: string, max?: number): Promise<Figure[]> {
  const trials: [number, number][] = [];
  for (let number = 1; number <= (bench.smoke ? 2 : TRIALS); number++)
    trials.push(await trial(bench, number));
  const [gate, theirs] = ['gate', 'wrk'].map((method, side) => {
    const samples = trials.map((ratios) => ratios[side]!);
    const spreadPct = 100 * sampleStandardDeviation(samples.map(Math.log));
    return figure(
      `${name}-${method}`,
      `${where}: spread of the ${method === 'wrk' ? 'ratio by wrk' : 'gate’s ratio'}`,
      spreadPct,
      '%',
      { samples },
    );
  }) as [Figure, Figure];
  return [
    gate,
    theirs,
    figure(name, `${where}: the gate’s spread over wrk’s`, gate.value / theirs.value, '×', { max }),
  ];
}

export async function againstWrk(bench: Bench): Promise<Findings> {
  const { server } = bench.lab.hosts;
  const quiet = await spreads(bench, 'quiet', 'On a quiet machine');
  const command = { argv: [server.account.node, '-e', NEIGHBOUR], cwd: '/' };
  const neighbour = server.start(command, { cpus: bench.lab.cpuSets.server });
  const disturbed = await spreads(bench, 'neighbour', 'Beside a neighbour', 0.2).finally(() =>
    neighbour.stop(),
  );
  return {
    title: 'The gate against wrk',
    method: `${TRIALS} trials on two fresh, identical native servers, whose true ratio is 1. Each gets ${TRAFFIC_S} s from ${USERS} users in the gate's slices, with none retaken for noise, and ${TRAFFIC_S} s from wrk, one server after the other. The neighbour computes on the servers' CPU and rests by turns, for ${SPELL_S.least} to ${SPELL_S.most} s at a time. Spread is the standard deviation of the ratios.`,
    figures: [...quiet, ...disturbed],
  };
}
