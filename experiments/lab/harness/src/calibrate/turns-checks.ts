/** Whether taking turns moves a figure. */
import { median } from 'simple-statistics';
import { type Figure, geometricInterval } from '#analysis';
import { measureUrls } from '../campaign/urls.ts';
import { unpinnedFor } from '../deploy/lab.ts';
import { Targets } from '../measure/target.ts';
import { DEFAULT_TURN_MS } from '../method.ts';
import { type LoadLevel, adHocCell } from '../study/cell.ts';
import type { Settings } from '../study/schema.ts';
import {
  type Bench,
  type Findings,
  NATIVE,
  type Reading,
  assertAllRight,
  figure,
  get,
  measureCells,
  medianOf,
  specimen,
  withServer,
} from './bench.ts';

/** Measures running servers as `load` does, and gives each one's figures. */
export async function byLoad(
  { lab, progress }: Bench,
  urls: { address: string; settings: Settings }[],
  load: LoadLevel,
  { windowS, settleS = 0 }: { windowS: number; settleS?: number },
): Promise<Reading['values'][]> {
  const timing = { windowS, settleS, turnS: DEFAULT_TURN_MS / 1000 };
  const cells = urls.map((url, index) =>
    adHocCell(`${index}`, { ...specimen({}), ...url }, load, 'turns', timing),
  );
  return (await measureUrls(unpinnedFor(lab, cells), cells)).map(({ row, seen }) => {
    assertAllRight(seen);
    progress.advance(settleS + windowS);
    return row.values as Reading['values'];
  });
}

const TAIL_WINDOW_S = 5;
/** A host that is slow to wake a CPU moves one window of 5 ms replies by more than the target allows. */
const TAIL_ROUNDS = 3;
const STEADY = get('/delay?ms=20');
/** Requests are sent in turn, so one in 200 is slow. */
const TAILED: Settings = {
  ...get('/delay?ms=5'),
  requests: Array.from({ length: 200 }, (_, index) => (index === 199 ? { path: '/delay?ms=1000' } : {})),
};

async function tailFigures(bench: Bench, address: string, load: LoadLevel): Promise<Figure[]> {
  const [name, metric, column] =
    load[0] === 'users'
      ? ['throughput', 'Throughput', 'throughput_rps']
      : ['latency', 'Mean latency', 'mean_ms'];
  const measure = async (...all: Settings[]): Promise<number[]> => {
    const urls = all.map((settings) => ({ address, settings }));
    const rows = await byLoad(bench, urls, load, { windowS: bench.smoke ? 0.2 : TAIL_WINDOW_S });
    return rows.map((values) => values[column]!);
  };
  const alone: number[] = [];
  const agreement: number[] = [];
  for (let round = 0; round < (bench.smoke ? 1 : TAIL_ROUNDS); round++) {
    const [steady, tailed] = await measure(STEADY, TAILED);
    const [[steadyAlone], [tailedAlone]] = [await measure(STEADY), await measure(TAILED)];
    alone.push(tailedAlone! / steadyAlone!);
    agreement.push(tailed! / steady! / alone.at(-1)!);
  }
  return [
    medianOf(`${name}-alone`, `${metric} with the tail over that without, each alone`, alone, '×'),
    medianOf(name, `${metric}: the ratio from one call, over that`, agreement, '×', { min: 0.95, max: 1.05 }),
  ];
}

export function heavyTail(bench: Bench): Promise<Findings> {
  return withServer(bench, NATIVE, async (address) => ({
    title: 'A heavy tail in load',
    method: `One URL answers in 20 ms. The other answers in 5 ms, but takes 1 s over every 200th request. They are compared in one call of load, and then measured alone, for ${TAIL_WINDOW_S} s each: with 50 users, and at 400 requests a second. Medians of ${TAIL_ROUNDS} rounds.`,
    figures: [
      ...(await tailFigures(bench, address, ['users', 50])),
      ...(await tailFigures(bench, address, ['rate', 400])),
    ],
  }));
}

const TWINS = { pairs: 8, rate: 1000, windowS: 4 };

export async function openTurns(bench: Bench): Promise<Findings> {
  const { lab, smoke } = bench;
  const launch = specimen({ ...NATIVE, ...get('/work?rounds=100000') });
  const timing = { windowS: smoke ? 0.5 : TWINS.windowS, arrivals: 'poisson', warm: !smoke } as const;
  const cells = ['first', 'second'].map((name) =>
    adHocCell(name, launch, ['rate', TWINS.rate], 'turns', timing),
  );
  const pairs: Reading[][] = [];
  for (let number = 1; number <= (smoke ? 1 : TWINS.pairs); number++) {
    const targets = new Targets(lab, number);
    pairs.push(await measureCells(bench, cells, targets).finally(() => targets.stop()));
  }
  const samples = pairs.map(([first, second]) => second!.values.mean_ms! / first!.values.mean_ms!);
  const turns = pairs.flat().map(({ values }) => values.turns_taken!);
  return {
    title: 'Two identical servers under an interleaved open loop',
    method: `${pairs.length} pairs of fresh native servers that do a little arithmetic. Each gets the same Poisson arrivals, ${TWINS.rate} a second for ${TWINS.windowS} s, in turns.`,
    figures: [
      figure('ratio', 'Mean latency of one over the other', geometricInterval(samples), '×', {
        min: 0.95,
        max: 1.05,
        samples,
      }),
      figure('turns', 'Median number of turns', median(turns), ''),
    ],
  };
}
