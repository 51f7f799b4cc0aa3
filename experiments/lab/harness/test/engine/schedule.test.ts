/** Which cells a run measures, how often, and on which processes. */
import { expect, test } from 'vitest';
import { SimulatedLab, near } from './simulated/lab.ts';

const STANDARD = { profile: 'standard' } as const;
const BRIEF = { about: 'x', load: { users: [1] }, bound: 'wait', windowS: 5 };
const claiming = (...tests: object[]) => ({
  claims: { quicker: { statement: 'x', scenario: 'only', tests } },
});
const countOf = (rows: { variant: string }[], name: string) =>
  rows.filter(({ variant }) => variant === name).length;

test('a clear difference is decided at the first look, on fresh processes for each pair', async () => {
  const lab = new SimulatedLab({ quick: { ms: 20 }, slow: { ms: 40 } });
  const { claims, rows } = await lab.run(BRIEF, STANDARD, claiming({ subject: 'quick', beats: 'slow' }));
  expect(claims).toMatchObject([{ verdict: 'holds', tests: [{ pairs: 3, ratio: near(2) }] }]);
  expect([rows.length, lab.servers.length]).toEqual([6, 6]);
  expect(lab.servers.every(([, server]) => server.exit)).toBe(true);
});

/** Each of its processes is a little quicker or slower than 21 ms, for as long as it lives. */
function unsteady() {
  let processes = 0;
  return { ms: (count: number) => 21 * ((processes += Number(count === 1)) % 2 ? 0.9 : 1.1) };
}

test('an open claim gets more pairs, and a cell that it does not use gets none', async () => {
  const lab = new SimulatedLab({ quick: { ms: 20 }, close: unsteady(), other: { ms: 40 } });
  const { claims, rows } = await lab.run(BRIEF, STANDARD, claiming({ subject: 'quick', beats: 'close' }));
  expect(claims[0]!.verdict).toBe('inconclusive');
  expect(countOf(rows, 'quick')).toBeGreaterThan(3);
  expect(countOf(rows, 'close')).toBe(countOf(rows, 'quick'));
  expect(countOf(rows, 'other')).toBe(1);
});

test('the time limit ends only the pairs that an open claim adds', async () => {
  const lab = new SimulatedLab({ quick: { ms: 20 }, close: unsteady() });
  const { rows, journal } = await lab.run(
    BRIEF,
    { ...STANDARD, timeLimitS: 1 },
    claiming({ subject: 'quick', beats: 'close' }),
  );
  expect([rows.length, journal.outOfTime]).toEqual([6, true]);
});

test.each([
  [false, 10],
  [true, 5],
])(
  'with shareProcesses %s, two scenarios of five repetitions take %i processes',
  async (shareProcesses, count) => {
    const lab = new SimulatedLab({ a: { ms: 20 } });
    const { rows } = await lab.run({}, STANDARD, {
      shareProcesses,
      scenarios: { first: BRIEF, second: BRIEF },
    });
    expect([rows.length, lab.servers.length]).toEqual([10, count]);
  },
);

test('a backlog that does not clear ends a shared process', async () => {
  const flood = { about: 'x', load: { rate: [100] }, windowS: 1 };
  const lab = new SimulatedLab({ slow: { ms: 200, workers: 1 } });
  await lab.run({}, undefined, { shareProcesses: true, scenarios: { flood, after: flood } });
  expect(lab.servers).toHaveLength(2);
});

test('a rate can be a multiple of a capacity that the run has found', async () => {
  const limit = { about: 'x', load: { capacity: { require: ['p99<1s'], upTo: 1000 } }, windowS: 2 };
  const surge = { about: 'x', load: { rate: [0.5], timesCapacityOf: { scenario: 'limit', variant: 'a' } } };
  const { rows } = await new SimulatedLab({ a: { ms: 5, workers: 1 } }).run({}, undefined, {
    scenarios: { limit, surge },
  });
  expect(rows[1]!.values).toMatchObject({
    rate_rps: near(rows[0]!.values.capacity_rps! / 2),
    throughput_rps: near(100, 0.05),
  });
});

test('the phases add up to the time that the run took', async () => {
  const lab = new SimulatedLab({ a: { ms: 20 } });
  const { journal } = await lab.run(BRIEF);
  expect(journal.phases).toMatchObject({ measure: 5, settle: near(1, 0.1) });
  expect(Object.values(journal.phases!).reduce((a, b) => a + b)).toEqual(near(lab.clock.nowS()));
});
