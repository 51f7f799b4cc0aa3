/** Targets that take turns give what each would give alone, whether they are ours or someone else's. */
import { describe, expect, test } from 'vitest';
import { comparisonsOf } from '../../src/campaign/url-ratios.ts';
import { SimulatedLab, near } from './simulated/lab.ts';
import type { Model } from './simulated/server.ts';

const STEADY: Model = { ms: 20 };
/** Takes 40 requests a second. */
const NARROW: Model = { ms: 25, workers: 1 };

/** Answers nothing for `forS`, from its `at`th request on. */
function stalling(at: number, forS: number): Model {
  let untilS = 0;
  return {
    ms(count, nowS) {
      if (count === at) untilS = nowS + forS;
      return Math.max(1, 1000 * (untilS - nowS));
    },
  };
}

describe('in a study', () => {
  test('an open loop takes turns, and no request is frozen with its server', async () => {
    const lab = new SimulatedLab({ quick: { ms: 50 }, slow: { ms: 100 } });
    const { first } = await lab.run({ load: { rate: [20] }, windowS: 10 });
    const exact = { ok: 200, unfinished: 0, throughput_rps: 20, status: 'ok' };
    expect(first).toMatchObject({ quick: { ...exact, mean_ms: 50 }, slow: { ...exact, mean_ms: 100 } });
    expect(first.slow!.turns_taken).toBeGreaterThan(15);
    expect(lab.servers.map(([, server]) => server.frozenRequests)).toEqual([0, 0]);
  });

  test("the host's drift falls on both alike", async () => {
    const drifting: Model = { ms: (_, nowS) => 10 + nowS / 2 };
    const { first } = await new SimulatedLab({ a: drifting, b: drifting }).run({
      load: { rate: [20] },
      windowS: 20,
    });
    expect(first.a!.mean_ms! / first.b!.mean_ms!).toEqual(near(1, 0.02));
  });

  test('an overloaded variant gets one whole window, and one that dies costs the others nothing', async () => {
    const dies: Model = { ms: 1, fault: (count) => (count > 200 ? 'dies' : undefined) };
    const { first } = await new SimulatedLab({ steady: STEADY, narrow: NARROW, dies }).run({
      load: { rate: [50] },
    });
    expect(first).toMatchObject({
      steady: { status: 'ok', throughput_rps: 50 },
      narrow: { status: 'ok', turns_taken: 1, throughput_rps: near(40) },
      dies: { status: 'crashed' },
    });
  });

  test('a variant that falls behind only later gets a whole window for its queue to grow in', async () => {
    const tiring: Model = { ms: (count) => (count < 400 ? 5 : 25), workers: 1 };
    const { first } = await new SimulatedLab({ steady: STEADY, tiring }).run({ load: { rate: [50] } });
    expect(first.tiring).toMatchObject({ turns_taken: 1, throughput_rps: near(40) });
  });

  test('bursts alternate by trains, and are rated by their schedule', async () => {
    const load = { burst: [10], everyMs: 500, bursts: 2, trains: 2 };
    const { first } = await new SimulatedLab({ quick: { ms: 10 }, slow: { ms: 700 } }).run({ load });
    const both = { turns_taken: 2, ok: 40, throughput_rps: 20 };
    expect(first).toMatchObject({ quick: { ...both, train_ms: 510 }, slow: { ...both, train_ms: 1200 } });
  });

  test('a lone variant loses no slow replies at the opening of its window', async () => {
    const { first } = await new SimulatedLab({ slow: { ms: 1500 } }).run({
      load: { rate: [20] },
      windowS: 2,
      settleS: 0.1,
    });
    expect(first.slow!.throughput_rps).toEqual(near(20));
  });
});

describe('in load', () => {
  test.each([{ users: 4 }, { rate: 100 }, { burst: 4 }])(
    'under %j the ratio is the true one',
    async (level) => {
      const { cells, judged } = await new SimulatedLab({ a: { ms: 5 }, b: { ms: 50 } }).load({
        ...level,
        duration: 10,
      });
      const tenth = near(0.1);
      expect(comparisonsOf(cells[0]!, judged)).toMatchObject([
        { ratio: { value: tenth, low: near(0.1, 0.05), high: near(0.1, 0.05) } },
      ]);
      expect(judged[1]!.row.values.turns_taken).toBeGreaterThan(2);
    },
  );

  test("what is not measured of someone else's server stays empty", async () => {
    const { values } = await new SimulatedLab({ a: { ms: 1, usesCpu: true } }).load({
      users: 1,
      duration: 2,
    });
    const own = ['cpu_us_per_op', 'server_cpu_pct', 'rss_mb', 'threads', 'warmup_s'];
    expect(own.filter((column) => column in values[0]!)).toEqual([]);
    expect(values[0]).toMatchObject({ throughput_rps: near(1000), turns_taken: 1 });
  });

  test('the server gets the requests that were asked for, and those of the warm-up are not counted', async () => {
    const lab = new SimulatedLab({ a: { ms: (count) => (count <= 100 ? 90 : 10) } });
    const { values } = await lab.load({ rate: 50, duration: 4, warmup: 2 });
    expect([lab.started('a')[0]!.requests, values[0]!.ok, values[0]!.mean_ms]).toEqual([300, 200, 10]);
  });

  test('a stall counts in full, and ends the turns', async () => {
    const { values, judged } = await new SimulatedLab({ steady: STEADY, b: stalling(100, 2) }).load({
      rate: 50,
      duration: 6,
    });
    // A third of the requests wait for half the stall.
    expect(values[1]).toMatchObject({ mean_ms: near(2000 / 6, 0.02), throughput_rps: 50 });
    expect(judged[1]!.seen).toMatchObject({
      limitedBy: undefined,
      turns: { wholeBecause: expect.stringContaining('2,000 ms') },
    });
  });

  test('a stall that comes by the clock is met as often', async () => {
    const periodic: Model = { ms: (_, nowS) => Math.max(1, 1000 - 1000 * (nowS % 2)) };
    const { values } = await new SimulatedLab({ steady: STEADY, periodic }).load({ rate: 50, duration: 6 });
    expect(values[1]!.mean_ms).toEqual(near(250, 0.05));
  });

  test('the wait for a slow last reply is not charged to every user', async () => {
    const tailed: Model = { ms: (count) => (count % 20 ? 100 : 2100) };
    const { values } = await new SimulatedLab({ a: { ms: 400 }, tailed }).load({ users: 20, duration: 5 });
    expect(values.map((each) => each.throughput_rps)).toEqual([near(50, 0.03), near(100, 0.03)]);
  });

  test('bursts are served at the rate at which they come', async () => {
    const { values } = await new SimulatedLab({ a: STEADY, b: STEADY }).load({
      burst: 50,
      every: 1000,
      duration: 2,
    });
    expect(values).toMatchObject([1, 2].map(() => ({ ok: 100, throughput_rps: 50 })));
  });

  test('a pause does not let an overloaded server catch up', async () => {
    const { cells, judged, values } = await new SimulatedLab({ steady: STEADY, narrow: NARROW }).load({
      rate: 50,
      duration: 4,
    });
    expect(values[1]).toMatchObject({ throughput_rps: near(40), mean_ms: near(522) });
    expect(comparisonsOf(cells[0]!, judged)).toMatchObject([
      { whyNoRatio: expect.stringContaining('fell behind') },
    ]);
  });
});

describe("a window's edges", () => {
  test.each<[string, Model['ms'], object, number]>([
    ['slow replies', 500, { duration: 2 }, 100],
    ['slow replies after a warm-up', 500, { duration: 1, warmup: 0.5 }, 100],
    ['replies slower than the window', 2500, { duration: 1 }, 20],
    ['a heavy tail', (count) => (count % 10 ? 1 : 1500), { duration: 2 }, 50],
    ['a low rate', 1, { duration: 3 }, 0.5],
  ])('lose nothing of an open loop with %s', async (_, ms, options, rate) => {
    const { values, judged } = await new SimulatedLab({ a: { ms } }).load({ rate, ...options });
    expect([values[0]!.throughput_rps, values[0]!.unfinished, judged[0]!.seen.limitedBy]).toEqual([
      rate,
      0,
      undefined,
    ]);
  });

  test.each<[string, Model, number]>([
    ['answers in waves', { ms: 1000 }, 10],
    ['queues them', { ms: 200, workers: 1 }, 5],
  ])('do not misstate a closed loop whose server %s', async (_, model, rate) => {
    const { values } = await new SimulatedLab({ model }).load({ users: 10, duration: 2 });
    expect(values[0]!.throughput_rps).toEqual(near(rate, 0.05));
  });
});

describe('an open loop that falls behind', () => {
  test.each<[string, Model, object]>([
    ['one worker', { ms: 20, workers: 1 }, { rate: 3000, connections: 200 }],
    ['slow workers', { ms: 500, workers: 25 }, { rate: 500, connections: 400, duration: 30 }],
    ['bursts', { ms: 20, workers: 1 }, { burst: 20, every: 200 }],
    ['2% too many', { ms: 20, workers: 1 }, { rate: 51, duration: 20 }],
  ])('names the server, with the rate that it served: %s', async (_, model, options) => {
    const { values, judged } = await new SimulatedLab({ model }).load({ duration: 2, ...options });
    expect([values[0]!.throughput_rps, judged[0]!.seen.limitedBy]).toEqual([near(50, 0.02), 'server']);
  });

  test('names the pool where the server had room, and passes nothing', async () => {
    const call = { rate: 100, connections: 20, duration: 2, require: ['mean<60s'] };
    const { judged } = await new SimulatedLab({ a: { ms: 500 } }).load(call);
    expect(judged[0]).toMatchObject({ seen: { limitedBy: 'pool' }, judgement: 'untrusted' });
  });
});
