import { setImmediate as tick } from 'node:timers/promises';
import { expect, test } from 'vitest';
import type { Lab } from '../../src/deploy/lab.ts';
import { planCpus } from '../../src/host/cpu-plan.ts';
import { warmTogether } from '../../src/measure/warm-up.ts';
import type { Cell } from '../../src/study/cell.ts';
import { SimulatedLab, near } from './simulated/lab.ts';

const lab = { cpuSets: planCpus('2-vcpu', [[0], [1]], null) } as Lab;
const cell = (variant: string, settings: object, warm = true) =>
  ({ variant, settings, timing: { warm } }) as Cell;
const jvm = (variant: string) => cell(variant, { maven: 'app' });

test('JVMs warm up as many at once as there are CPUs, and all else alone', async () => {
  const timed = cell('timed', { maven: 'app', warmup: { minS: 5 } });
  const cells = [
    jvm('a'),
    cell('node', {}),
    jvm('b'),
    timed,
    cell('cold', { maven: 'app' }, false),
    jvm('c'),
  ];
  const beside: Record<string, number> = {};
  let running = 0;
  await warmTogether(lab, cells, async ({ variant }) => {
    beside[variant] = running++;
    await tick();
    running--;
  });
  expect(beside).toEqual({ a: 0, b: 1, c: 1, node: 0, timed: 0, cold: 0 });
});

test('a failure is thrown only once no other JVM is still starting', async () => {
  const ended: string[] = [];
  const warming = warmTogether(lab, [jvm('a'), jvm('b')], async ({ variant }) => {
    if (variant === 'a') throw new Error('broken');
    await tick();
    ended.push(variant);
  });
  await expect(warming).rejects.toThrow('broken');
  expect(ended).toEqual(['b']);
});

const WAITING = { load: { users: [4] }, bound: 'wait', windowS: 2 };
/** Its compiler fills a CPU for its first 20 s, and until then it is ten times slower. */
const COMPILING = {
  ms: (_: number, nowS: number) => (nowS < 20 ? 500 : 50),
  compiledS: (ranS: number) => Math.min(ranS, 20),
};

test('a JVM is measured once its compiler has been quiet twice running', async () => {
  const { first } = await new SimulatedLab({ jvm: COMPILING }).run(WAITING);
  expect(first.jvm).toMatchObject({ status: 'ok', throughput_rps: near(80), warmup_s: near(22.5, 0.05) });
});

test('a JVM whose compiler is not quiet in time is flagged, and is not measured again', async () => {
  const { first } = await new SimulatedLab({ jvm: COMPILING }).run(WAITING, undefined, {
    settings: { warmup: { maxS: 5 } },
  });
  expect(first.jvm).toMatchObject({ status: 'not-warm', windows_taken: 1 });
});

test('a server without a visible compiler is warmed for the time that it declares', async () => {
  const { first } = await new SimulatedLab({ node: { ms: 50 } }).run(WAITING, undefined, {
    settings: { warmup: { minS: 7 } },
  });
  expect(first.node).toMatchObject({ status: 'ok', warmup_s: near(7) });
});

/** Its CPU for a request falls from 20 ms to 5 over its first 15 s. */
const TIERING = { usesCpu: true, workers: 1, ms: (_: number, nowS: number) => Math.max(5, 20 - nowS) };

test.each([
  ['until its CPU for a request stops falling', TIERING, {}, { status: 'ok', throughput_rps: near(200) }],
  ['for little over the least time if that never falls', { ...TIERING, ms: 5 }, {}, { warmup_s: near(3.5) }],
  ['for no longer than it may, and is then flagged', TIERING, { maxS: 6 }, { status: 'not-warm' }],
])('a server without a visible compiler is warmed %s', async (_, node, warmup, expected) => {
  const { first } = await new SimulatedLab({ node }).run(WAITING, undefined, {
    settings: { warmup: { minS: 3, ...warmup } },
  });
  expect(first.node).toMatchObject(expected);
});

test('users start in steps, so that a window does not count whole waves of replies', async () => {
  const { first } = await new SimulatedLab({ slow: { ms: 1000 } }).run({
    ...WAITING,
    load: { users: [50] },
    windowS: 2.5,
  });
  expect(first.slow!.throughput_rps).toEqual(near(50));
});
