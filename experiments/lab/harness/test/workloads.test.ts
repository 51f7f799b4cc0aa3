/** Mixes, refusals, goodput, think time, events and the search for capacity. */
import { expect, test } from 'vitest';
import { recoveryOf } from '../src/measure/events.ts';
import { loadStudy, standardPlan } from '../src/study/catalog.ts';
import { resolve } from '../src/study/resolve.ts';
import { shopStudy } from './shop-study.ts';
import { cli } from './support.ts';

const scenario = (load: object, more = {}) => ({ about: 'x', load, windowS: 2, settleS: 0.4, ...more });
const MIX = { quick: { weight: 5 }, 'slow-one': { weight: 3, path: '/slow' } };

test('a mix has figures for each request, and a claim may use them without an original', async () => {
  const study = shopStudy(
    {
      mix: MIX,
      deadlineMs: 299,
      check: 'test $((LOADBEARING_OK_OF_QUICK + LOADBEARING_OK_OF_SLOW_ONE)) = $LOADBEARING_OK_TOTAL',
    },
    {
      scenarios: { steady: scenario({ rate: [80] }) },
      claims: {
        slow: { statement: 'x', tests: [{ subject: 'plain', metric: 'slow_one_p50_ms', over: 200 }] },
      },
    },
  );
  const { status, stdout, stderr } = await study.run('--claim', 'slow');
  expect(status, stderr).toBe(0);
  expect(stdout).toMatch(/slow: Holds\n.*\n *\[pass\]/);
  expect(stdout).toMatch(/plain +80 +slow-one +\d/);

  const { values } = study.runs()[0]!.rows[0]!;
  expect(values.quick_throughput_rps! + values.slow_one_throughput_rps!).toBeCloseTo(values.throughput_rps!);
  expect(values.quick_throughput_rps! / values.throughput_rps!).toBeCloseTo(5 / 8, 1);
  expect(values.slow_one_p50_ms).toBeGreaterThanOrEqual(299);
  expect(values.goodput_rps).toBeCloseTo(values.quick_goodput_rps! + values.slow_one_goodput_rps!);
  expect(values.slow_one_goodput_rps).toBeLessThan(values.slow_one_throughput_rps! / 10);
  expect((await cli('validate', study.out)).status).toBe(0);
});

test.each([
  [[503], 'refused'],
  [[429], 'wrong'],
])('where the refusals are %j, a 503 counts as %s', async (refusals, column) => {
  const start = `node -e "let n = 0; require('http').createServer((_, r) => r.writeHead(++n % 4 ? 200 : 503).end('ok')).listen(process.env.PORT, '127.0.0.1')"`;
  const study = shopStudy({ start, refusals });
  const { status } = await study.run();
  const [row] = study.runs()[0]!.rows;
  expect(row!.values[column]).toBe(row!.values.failed);
  expect(row!.values.failed! / row!.values.offered!).toBeCloseTo(0.25, 1);
  expect([status, row!.status === 'wrong-replies']).toEqual(column === 'wrong' ? [1, true] : [0, false]);
});

test('the request of a mix that fails the first probe is named', async () => {
  const { status, stderr } = await shopStudy({ mix: { ...MIX, buy: { weight: 1, path: '/busy' } } }).run();
  expect(status).toBe(1);
  expect(stderr).toContain('did not answer request "buy" rightly: status 503');
});

test('users who think keep their connections, and a snapshot is read once', async () => {
  const study = shopStudy(
    { snapshotPath: '/snapshot' },
    {
      scenarios: { idle: scenario({ users: [100], thinkS: 1 }) },
      metrics: { answer: { about: 'x', unit: '', better: 'lower', snapshot: 'answer' } },
    },
  );
  const { status, stderr } = await study.run();
  expect(status, stderr).toBe(0);
  const { values } = study.runs()[0]!.rows[0]!;
  expect(values).toMatchObject({ sockets_opened: 100, answer: 42 });
  expect(values.throughput_rps).toBeGreaterThan(30);
  expect(values.throughput_rps).toBeLessThan(130);
  expect(study.seen().filter(({ url }) => url === '/snapshot')).toHaveLength(1);
});

test('events slow a server and change the rate, and the row says when it had recovered', async () => {
  const events = [
    { atS: 1, about: 'Slow', post: { path: '/delay/1500' } },
    { atS: 2, about: 'Quick', post: { path: '/delay/0' } },
    { atS: 2, about: 'Busier', rate: 60 },
  ];
  const study = shopStudy(
    { deadlineMs: 1000 },
    { scenarios: { spell: scenario({ rate: [20] }, { windowS: 7, events }) } },
  );
  const { status, stderr } = await study.run('--profile', 'original');
  expect(status, stderr).toBe(0);
  const { rows, timelines } = study.runs()[0]!;
  expect(rows[0]!.values.offered! / (2 * 20 + 5 * 60)).toBeCloseTo(1, 0.7);
  expect([2, 3]).toContain(rows[0]!.values.recovery_s);
  expect(Math.max(...timelines![0]!.metrics.client_mean_ms!.map(Number))).toBeGreaterThan(100);
});

test('a window that ends badly gives only a lower bound on the time to recover', () => {
  const timeline = (onTime: number[]) => ({
    time_s: [0, 1, 2, 3],
    metrics: { client_ok: [0, 10, 20, 30], client_failed: [0, 0, 0, 0], client_on_time: onTime },
  });
  expect(recoveryOf(timeline([0, 10, 20, 30]), 1)).toEqual({ seconds: 0, atLeast: false });
  expect(recoveryOf(timeline([0, 0, 9, 19]), 1)).toEqual({ seconds: 1, atLeast: false });
  expect(recoveryOf(timeline([0, 10, 20, 25]), 1)).toEqual({ seconds: 2, atLeast: true });
});

const CAPACITY = scenario(
  { capacity: { require: ['p50 < 400 ms'], from: 20, upTo: 60 } },
  { windowS: 1.5, settleS: 1 },
);
const SURGE = scenario({ rate: [0.5], timesCapacityOf: { scenario: 'limit', variant: 'narrow' } });
const capacityStudy = (scenarios: object = { limit: CAPACITY, surge: SURGE }) =>
  shopStudy(
    {},
    { variants: { narrow: { about: 'x', env: { TURN_MS: '40' } }, wide: { about: 'x' } }, scenarios },
  );

test('capacity is found, with every step stored, and another scenario can be a multiple of it', async () => {
  const study = capacityStudy();
  const { status, stderr } = await study.run();
  expect(status, stderr).toBe(0);
  const { rows, searches } = study.runs()[0]!;
  const [narrow, wide, ...surges] = rows;
  // These windows hold under 40 requests. test/engine and `calibrate` measure how close a search comes.
  expect(narrow!.values.capacity_rps).toBeGreaterThan(15);
  expect(narrow!.values.capacity_rps).toBeLessThan(35);
  expect([narrow!.lowerBounds, wide!.lowerBounds, wide!.values.capacity_rps]).toEqual([
    [],
    ['capacity_rps'],
    60,
  ]);
  const missed = searches![0]!.steps.filter((step) => step.missed.length > 0);
  expect(Math.min(...missed.map(({ rate }) => rate)) / narrow!.values.capacity_rps!).toBeLessThan(1.051);
  expect(missed[0]!.missed[0]).toMatch(/^p50<400ms: [\d,]+ ms, which is .* over$/);
  for (const { load, values } of surges)
    expect(values.rate_rps).toBeCloseTo(load * narrow!.values.capacity_rps!, 1);
  expect((await cli('validate', study.out)).status).toBe(0);
});

test('a selection keeps the capacity that its rates are multiples of', () => {
  const selection = { profile: 'quick' as const, scenarios: ['surge'], variants: ['wide'] };
  const { scenarios } = resolve(loadStudy(capacityStudy().file), selection, 2);
  expect(scenarios.flatMap(({ cells }) => cells.map((cell) => `${cell.scenario} ${cell.variant}`))).toEqual([
    'limit narrow',
    'surge wide',
  ]);
});

test.each([
  [{ a: scenario({ capacity: { require: ['p99 under 3'], upTo: 9 } }) }, "Write one such as 'p99<200ms'"],
  [{ a: scenario({ capacity: { require: ['p99<3'], upTo: 9 } }) }, 'a number and its unit'],
  [{ a: scenario({ capacity: { require: ['throughput>3'], upTo: 9 } }) }, 'the search finds the throughput'],
  [{ surge: SURGE, limit: CAPACITY }, '"limit" must be an earlier scenario'],
  [{ a: scenario({ rate: [5], thinkS: 1 }) }, '"thinkS" is for "users"'],
  [{ a: scenario({ rate: [5] }, { events: [{ atS: 2, about: 'x', rate: 1 }] }) }, 'lies past its window'],
  [
    { a: scenario({ rate: [5] }, { events: [{ atS: 1, about: 'x', post: { service: 'db', path: '/' } }] }) },
    'service "db"',
  ],
  [
    { a: scenario({ rate: [5] }, { mix: { 'generator-lag': { weight: 1 } } }) },
    '"generator_lag_mean_ms" twice',
  ],
])('a workload that cannot be run is refused (%#)', (scenarios, cause) => {
  expect(() => standardPlan(loadStudy(capacityStudy(scenarios).file))).toThrow(cause);
});
