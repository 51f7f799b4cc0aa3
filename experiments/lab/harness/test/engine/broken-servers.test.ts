/** Servers that go silent, drop or refuse, in `load` and in a gate. */
import { describe, expect, test } from 'vitest';
import { comparisonsOf } from '../../src/campaign/url-ratios.ts';
import { gateStatus } from '../../src/cli/gate.ts';
import { SimulatedLab, near } from './simulated/lab.ts';
import type { Model } from './simulated/server.ts';

const HEALTHY: Model = { ms: 5 };
const silentBetween = (fromS: number, toS = Infinity): Model => ({
  ms: (_, nowS) => (nowS >= fromS && nowS < toS ? Infinity : 5),
});
const loadOf = async (model: Model, options: object) =>
  (await new SimulatedLab({ model }).load({ duration: 10, ...options })).judged[0]!;

describe('load', () => {
  test.each([{ users: 2 }, { users: 2, timeout: 1 }, { rate: 20 }, { burst: 2, every: 100 }])(
    'fails a server that deadlocks under %j, whatever is required',
    async (level) => {
      for (const require of [undefined, ['p50<1s', 'errors<=100%']]) {
        const { judgement, seen } = await loadOf(silentBetween(9.5), { ...level, require });
        expect([judgement, seen.crash]).toEqual(['failed', 'The server stopped answering.']);
      }
    },
  );

  test("counts an outage in a closed loop by the users' time, and not by their few requests", async () => {
    const require = ['p50<1s', 'p99<1s', 'errors<1%'];
    const { checked, row } = await loadOf(silentBetween(2, 5), { users: 2, timeout: 1, require });
    expect(checked).toMatchObject([
      { met: true },
      { met: false, atLeast: true },
      { met: false, value: near(30) },
    ]);
    expect(row.values).toMatchObject({ timeouts: 6, unanswered_pct: near(30) });
  });

  test('counts users who never got their reply while the others did', async () => {
    const halfStuck: Model = { ms: (count) => (count > 100 && count <= 104 ? Infinity : 5) };
    for (const timeout of [15, 30]) {
      const { checked } = await loadOf(halfStuck, { users: 8, timeout, require: ['errors<1%'] });
      expect(checked).toMatchObject([{ met: false, value: near(50) }]);
    }
  });

  test('counts a timeout once where its user went on, and the server answered the others', async () => {
    const hangsOnce: Model = { ms: (count) => (count === 100 ? Infinity : 5) };
    const { judgement, checked } = await loadOf(hangsOnce, {
      users: 4,
      timeout: 2,
      require: ['errors<0.1%'],
    });
    expect([judgement, checked[0]!.value]).toEqual(['passed', near(100 / 7600, 0.05)]);
  });

  test('gives no ratio where a closed loop left requests unanswered', async () => {
    const stuck: Model = { ms: (count) => (count === 100 ? Infinity : 5) };
    const { cells, judged } = await new SimulatedLab({ a: HEALTHY, stuck }).load({ users: 4, duration: 3 });
    expect(comparisonsOf(cells[0]!, judged)).toMatchObject([
      { whyNoRatio: expect.stringContaining('unanswered') },
    ]);
  });

  const failingBuy: Model = {
    ms: 5,
    fault: (count, _, request) => (request === 1 && count % 10 === 0 ? 'wrong' : undefined),
  };
  const mix = ['read 1 /a', 'buy 1 /b'];

  test.each([
    [['read:errors<1%', 'buy:errors<25%'], 'passed'],
    [['buy:errors<25%'], 'passed'],
    [['buy:errors<15%'], 'missed'],
    [['read:errors<1%'], 'failed'],
  ])('holds a mix in which a fifth of "buy" fails to %j: %s', async (require, judgement) => {
    expect(await loadOf(failingBuy, { rate: 100, mix, require })).toMatchObject({ judgement });
  });

  test("a search honours a request's own budget", async () => {
    const [found] = await new SimulatedLab({ it: failingBuy }).findRate({
      mix,
      require: ['buy:errors<25%'],
      maxRate: 50,
    });
    expect(found).toMatchObject({ judgement: 'passed', best: { rate: 50 } });
  });

  test('a search counts the requests that time out after their step has closed', async () => {
    const lateHangs: Model = { ms: (_, nowS) => (nowS > 2 && nowS < 2.5 ? Infinity : 5) };
    const options = { require: ['errors<1%'], maxRate: 25, duration: 2, timeout: 3, warmup: 0 };
    const steps: string[][] = [];
    await new SimulatedLab({ it: lateHangs }).findRate(options, {
      tookStep: (_, { missed }) => steps.push(missed),
    });
    expect(steps[0]).toEqual([expect.stringMatching(/^errors<1%: 2\d/)]);
  });
});

describe('a gate', () => {
  async function gate(change: Model, metric: string, load: object = { rate: [100] }, base = HEALTHY) {
    const lab = new SimulatedLab({ base, change });
    const scenario = { load, windowS: 2, refusals: [503], ...('users' in load && { bound: 'wait' }) };
    const tests = [{ subject: 'change', against: 'base', over: 0.95, metric }];
    const { claims } = await lab.run(
      scenario,
      { profile: 'standard' },
      { claims: { ok: { statement: 'x', tests } } },
    );
    return [gateStatus(claims, ['does-not-hold']), claims[0]!.tests[0]!.reason];
  }
  const refusing = (ms: number): Model => ({
    ms,
    usesCpu: true,
    fault: (count) => (count % 2 ? undefined : 'refused'),
  });

  test.each([
    ['p50_ms', { rate: [100] }],
    ['cpu_us_per_op', { rate: [100] }],
    ['throughput_rps', { users: [2] }],
  ])('lets no build win on %s by refusing half its requests', async (metric, load) => {
    const base = { ms: 5, usesCpu: true };
    expect(await gate(refusing(1), metric, load, base)).toEqual([1, 'change failed more requests']);
  });

  test('fails a build that refuses and is slower too, and compares two that refuse alike', async () => {
    expect((await gate(refusing(9), 'p50_ms'))[0]).toBe(3);
    expect((await gate(refusing(1), 'p50_ms', undefined, refusing(5)))[0]).toBe(0);
  });

  test('compares two builds whose few failures differ by chance', async () => {
    const sometimes = (): Model => ({ ms: 5, fault: () => (Math.random() < 0.02 ? 'refused' : undefined) });
    expect(await gate(sometimes(), 'p50_ms', undefined, sometimes())).toEqual([0, undefined]);
  });

  test.each(['p50_ms', 'failed', 'timeouts', 'rss_mb'])(
    'passes no build that deadlocks, on %s',
    async (metric) => {
      const deadlocks: Model = { ms: (count) => (count > 600 ? Infinity : 5) };
      expect((await gate(deadlocks, metric, { users: [2] }))[0]).toBe(1);
    },
  );

  test('takes no failure against no failure for a tie', async () => {
    expect(await gate(HEALTHY, 'failed')).toEqual([0, undefined]);
  });
});

test('a wrong reply that comes after the window has closed marks its row', async () => {
  const late: Model = { ms: 500, fault: (_, nowS) => (nowS > 3.3 ? 'wrong' : undefined) };
  const { first } = await new SimulatedLab({ late }).run({ load: { rate: [50] }, windowS: 2 });
  expect(first.late).toMatchObject({ status: 'wrong-replies', wrong: 0 });
});

test('a slow request of a mix that the drain does not wait for has not failed', async () => {
  const mix = { quick: { weight: 1 }, slow: { weight: 1 } };
  const lab = new SimulatedLab({ it: { ms: (_, __, request) => (request ? 3000 : 5) } });
  const { first } = await lab.run({ load: { rate: [20] }, settleS: 4, mix });
  expect(first.it).toMatchObject({ slow_failed_pct: 0, unanswered_pct: 0 });
  expect(first.it!.lowerBounds).toContain('slow_failed_pct');
});
