/** One search finds the capacity of a study's variant and of someone else's server. */
import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { RateSearch } from '../../src/measure/rate-search.ts';
import { type Machine, SimulatedLab, busy } from './simulated/lab.ts';
import type { Model } from './simulated/server.ts';

const taking = (rps: number): Model => ({ ms: 1000 / rps, workers: 1 });

interface Ask {
  require?: string[];
  upTo?: number;
  windowS?: number;
  machine?: Machine;
}

const SEARCHES = {
  async run(model: Model, { require = ['p99<1s'], upTo = 2000, windowS = 2, machine }: Ask = {}) {
    const scenario = { load: { capacity: { require, from: 25, upTo } }, windowS };
    const [row] = (await new SimulatedLab({ model }, machine).run(scenario)).rows;
    return {
      rate: row!.values.capacity_rps,
      atLeast: row!.lowerBounds.includes('capacity_rps'),
      status: row!.status,
    };
  },
  async load(model: Model, { require = ['p99<1s'], upTo = 2000, windowS = 2, machine }: Ask = {}) {
    const [found] = await new SimulatedLab({ model }, machine).findRate({
      require,
      maxRate: upTo,
      duration: windowS,
    });
    const limit = found!.steps.find(({ passed }) => !passed);
    return { rate: found!.best?.rate, atLeast: found!.atLeast, status: limit?.labStatus ?? 'ok' };
  },
};

describe.each(Object.entries(SEARCHES))('in %s', (_, search) => {
  test.each([40, 67, 150, 333])(
    'a limit of %i a second is found within 5%%, under a lax requirement',
    async (rps) => {
      const { rate, ...rest } = await search(taking(rps));
      expect(rest).toEqual({ atLeast: false, status: 'ok' });
      expect(Math.abs(rate! / rps - 1)).toBeLessThanOrEqual(0.05);
    },
  );

  test('one miss by chance does not end the search', async () => {
    for (const atS of [1.5, 10]) {
      const pausing: Model = { ms: (_, nowS) => (nowS > atS && nowS < atS + 0.3 ? 1500 : 1) };
      expect((await search(pausing, { upTo: 1000 })).rate).toBe(1000);
    }
  });

  test('the upper limit is a lower bound', async () => {
    expect(await search({ ms: 5 }, { upTo: 60 })).toEqual({ rate: 60, atLeast: true, status: 'ok' });
  });

  test('a requirement that no rate meets leaves the capacity empty', async () => {
    expect((await search({ ms: 50 }, { require: ['p99<10ms'] })).rate).toBeUndefined();
  });

  test('a server that refuses what it cannot take does not pass by being quick', async () => {
    let freeAtS = 0;
    const refuses = (_: number, nowS: number) =>
      nowS < freeAtS ? 'refused' : void (freeAtS = nowS + 0.00999);
    const { rate } = await search({ ms: 1, fault: refuses });
    expect(Math.abs(rate! / 100 - 1)).toBeLessThanOrEqual(0.05);
  });

  test('a step at which the generator is the limit never passes, and leaves a lower bound', async () => {
    // Its CPU is 85% busy at 170 requests a second.
    const { rate, ...rest } = await search({ ms: 1 }, { machine: { generatorUsPerRequest: 5000 } });
    expect(rest).toEqual({ atLeast: true, status: 'generator-bound' });
    expect(Math.abs(rate! / 170 - 1)).toBeLessThanOrEqual(0.05);
  });

  test('a step that noise spoilt is taken again', async () => {
    const noise = busy(4.5, 5.5);
    const model: Model = { ms: (_, nowS) => (nowS > 4.5 && nowS < 5.5 ? 1500 : 1) };
    const found = await search(model, { upTo: 100, machine: { foreignS: (nowS) => 4 * noise(nowS) } });
    expect(found).toEqual({ rate: 100, atLeast: true, status: 'ok' });
  });
});

test('our own server is restarted when a step leaves it a backlog that it cannot clear', async () => {
  const lab = new SimulatedLab({ narrow: taking(5) });
  const { first } = await lab.run({
    load: { capacity: { require: ['p99<1s'], from: 100, upTo: 100 } },
    windowS: 20,
  });
  expect(lab.started('narrow').length).toBeGreaterThan(1);
  expect(Math.abs(first.narrow!.capacity_rps! / 5 - 1)).toBeLessThanOrEqual(0.05);
});

test("someone else's server that fails has its load taken off at once, and 30 s to recover", async () => {
  const lab = new SimulatedLab({ breaks: { ms: 1, fault: (count) => (count > 150 ? 'wrong' : undefined) } });
  const [found] = await lab.findRate({ rate: 100, require: ['p50<5s'], duration: 60, warmup: 0 });
  expect(found).toMatchObject({
    judgement: 'failed',
    steps: [{ cutShort: true }],
    problem: 'after 100/s the server gave no right reply for 30 s',
  });
  // 150 right replies, 25 wrong ones at most before the next look, and a probe a second.
  expect(lab.started('breaks')[0]!.requests).toBeLessThan(230);
  expect(lab.clock.nowS()).toBeLessThan(33);
});

test('a pool of connections that is the limit leaves the search untrusted', async () => {
  const [found] = await new SimulatedLab({ a: { ms: 100 } }).findRate({
    require: ['p99<1s'],
    connections: 10,
  });
  expect(found).toMatchObject({
    judgement: 'untrusted',
    atLeast: true,
    problem: expect.stringContaining('pool'),
  });
});

test("a warm-up by default takes a cold server's first slow requests", async () => {
  const cold: Model = { ms: (count) => (count < 100 ? 500 : 1) };
  const [found] = await new SimulatedLab({ cold }).findRate({
    require: ['p99<100ms'],
    maxRate: 50,
  });
  expect(found!.steps.map(({ rate, passed }) => [rate, passed])).toEqual([
    [25, true],
    [50, true],
  ]);
});

test('the rates end within 5% under any sharp limit, and never pass the most that may be offered', () => {
  const rate = fc.double({ min: 2, max: 1e6, noNaN: true });
  fc.assert(
    fc.property(rate, rate, rate, fc.constantFrom(1.1, 2), (limit, from, upTo, stride) => {
      const search = new RateSearch(from, upTo, stride);
      for (let steps = 0; search.next !== undefined; steps++) {
        expect([steps < 31, search.next <= upTo]).toEqual([true, true]);
        search.note(search.next <= limit);
      }
      expect(search.highestPassed).toBeLessThanOrEqual(limit);
      expect(search.highestPassed! * 1.05).toBeGreaterThanOrEqual(Math.min(limit, upTo));
    }),
    { seed: 1 },
  );
});
