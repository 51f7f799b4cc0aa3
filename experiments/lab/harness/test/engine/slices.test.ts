/** Throughput from interleaved slices, and when an unfrozen window shows that they cannot be trusted. */
import { expect, test, vi } from 'vitest';
import type { Observation } from '../../src/measure/observe.ts';
import { slicesMislead } from '../../src/measure/slices.ts';
import type { Cell } from '../../src/study/cell.ts';
import { SimulatedLab, near } from './simulated/lab.ts';
import { type Model, SimulatedServer } from './simulated/server.ts';

type Seen = [rps: number, serverS: number, generatorS: number, stallMs?: number, stolen?: number];
const seen = ([ok, serverS, generatorS, longest_stall_ms = 5, stolenFromServer = 0]: Seen) =>
  ({
    result: { ok, duration_s: 1, longest_stall_ms },
    cpu: { wallS: 1, serverS, generatorS },
    noise: { stolenFromServer },
  }) as Observation;

test.each<[string, Seen, Seen, boolean]>([
  ['a busy server on a drifting host', [26_000, 0.93, 0.38], [34_000, 0.92, 0.5], false],
  ['a busy server with a long garbage collection', [26_000, 0.99, 0.38, 150], [30_000, 0.99, 0.4], false],
  ['a busy server that the host stole time from', [26_000, 0.8, 0.3, 5, 0.17], [32_000, 0.97, 0.4], false],
  ['a server whose waits cost it nothing while frozen', [1000, 0.6, 0.1], [1500, 0.9, 0.15], true],
  ['a server that stalls idle', [1000, 0.8, 0.1, 400], [1100, 0.82, 0.1], true],
  ['a server that mostly waits', [50, 0.02, 0.01], [5, 0.02, 0.01], true],
])('%s', (_, whole, sliced, misleads) => {
  expect(slicesMislead({ timing: { sliceMs: 200 } } as Cell, seen(whole), seen(sliced))).toBe(misleads);
});

const BUSY = { load: { users: [4] }, bound: 'cpu', windowS: 4 };
const working = (ms: Model['ms']): Model => ({ ms, workers: 1, usesCpu: true });

test('slices give the true throughput and CPU time, and the unfrozen window the true latency', async () => {
  const { first, measurements } = await new SimulatedLab({ a: working(2), b: working(2.5) }).run(BUSY);
  expect(first).toMatchObject({
    a: { throughput_rps: near(500), cpu_us_per_op: near(2000), mean_ms: near(8), status: 'ok' },
    b: { throughput_rps: near(400), cpu_us_per_op: near(2500), mean_ms: near(10), status: 'ok' },
  });
  for (const { slices, row } of measurements)
    expect([slices!.length, slices!.reduce((all, [, ok]) => all + ok, 0)]).toEqual([20, row.values.ok]);
});

test('a host that slows by half meanwhile leaves the ratio as it is', async () => {
  const drifting = (ms: number) => working((_, nowS) => ms * (1 + nowS / 20));
  const { first } = await new SimulatedLab({ a: drifting(2), b: drifting(2.2) }).run(BUSY);
  expect(first.a!.throughput_rps! / first.b!.throughput_rps!).toEqual(near(1.1));
});

test('a variant that waits is measured unfrozen, even under "bound: cpu"', async () => {
  const waiting = { ms: 400 };
  const { rows } = await new SimulatedLab({ a: waiting, b: waiting, c: waiting }).run({
    ...BUSY,
    load: { users: [20] },
  });
  expect(rows).toMatchObject([1, 2, 3].map(() => ({ values: { turns_taken: 1, throughput_rps: near(50) } })));
});

test('from idle to idle, every request counts, with all the time that it took', async () => {
  const { first } = await new SimulatedLab({ a: working(100) }).run({
    ...BUSY,
    load: { users: [10] },
    idleToIdle: true,
  });
  expect(first.a).toMatchObject({ offered: first.a!.ok, unfinished: 0, throughput_rps: near(10) });
});

test.each([
  ['a JVM without "jvm"', { isJvm: true }, {}, {}],
  ['a JVM with ZGC', { isJvm: true }, { jvm: { collector: 'Z' } }, {}],
  ['a distant host', {}, {}, { controlMs: 20 }],
])('%s goes by turns, with the true figures and no request frozen', async (_, model, settings, machine) => {
  const lab = new SimulatedLab({ a: { ...working(2), ...model }, b: working(2.5) }, machine);
  const { first, measurements } = await lab.run(BUSY, undefined, { settings });
  expect(first).toMatchObject({
    a: { throughput_rps: near(500), cpu_us_per_op: near(2000), mean_ms: near(8), status: 'ok' },
    b: { throughput_rps: near(400), cpu_us_per_op: near(2500), mean_ms: near(10), status: 'ok' },
  });
  for (const { row } of measurements) expect(row.values.turns_taken).toBeGreaterThan(5);
  expect(lab.servers.map(([, server]) => server.frozenRequests)).toEqual([0, 0]);
});

test('a JVM with the fixed flags of "jvm" has slices', async () => {
  const lab = new SimulatedLab({ a: { ...working(2), isJvm: true } });
  const { measurements } = await lab.run(BUSY, undefined, { settings: { jvm: {} } });
  expect(measurements[0]!.slices).toHaveLength(20);
});

test.each([
  [0.9, 'service-bound'],
  [0.8, 'ok'],
])('a service whose one thread uses %s of one of its four CPUs makes a row %s', async (share, status) => {
  const lab = new SimulatedLab({ a: { ms: 10 } }, { hasServicesHost: true });
  vi.spyOn(SimulatedServer.prototype, 'threadCpuS').mockImplementation(async () => ({
    only: share * lab.clock.nowS(),
  }));
  const { rows } = await lab.run({ ...BUSY, bound: 'wait' }, undefined, {
    services: { db: { start: 'db', env: { MODEL: 'a' } } },
    settings: { services: { db: {} } },
  });
  expect(rows[0]!.status).toBe(status);
});
