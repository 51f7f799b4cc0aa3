import { expect, test } from 'vitest';
import { flippedFrom, historyOf } from '../src/index.ts';
import { type RunSpec, beats, claimOf, sampleRun } from './fixtures.ts';

const RATES = {
  holds: [1500, 1550, 1460, 1500, 1490],
  fails: [500, 510, 490, 500, 505],
  unclear: [700, 1500, 900, 1400, 1000],
};

function runOn(day: number, result: keyof typeof RATES, spec: Partial<RunSpec> = {}) {
  const cells = [
    { variant: 'slow', values: { throughput_rps: [1000, 1020, 980, 1010, 990] } },
    { variant: 'fast', values: { throughput_rps: RATES[result] } },
  ];
  // Each on a CPU of its own, so that none adds to another.
  const machine = { ...sampleRun().info.machine, cpuFamily: day };
  return sampleRun({ machine, id: `day-${day}`, startedAt: `2026-01-0${day}T00:00:00Z`, cells, ...spec });
}

test('a history is oldest first, has no smoke run, and names what changed', () => {
  const machine = { ...sampleRun().info.machine, id: 'another' };
  const history = historyOf([
    runOn(5, 'holds', { machine, method: 2, versions: { jdk: '26' } }),
    runOn(4, 'holds', { machine, versions: { node: '24' } }),
    runOn(3, 'holds', { profile: 'smoke' }),
    runOn(2, 'holds', { versions: { node: '22' } }),
    runOn(1, 'holds'),
  ]);
  expect(history.map(({ run, changes }) => [run.info.id, changes])).toEqual([
    ['day-1', []],
    ['day-2', []],
    ['day-4', ['machine']],
    ['day-5', ['JDK', 'method']],
  ]);
});

test.each([
  [['holds', 'fails'], 'holds'],
  [['holds', 'unclear'], 'holds'],
  [['fails', 'unclear', 'holds'], 'does-not-hold'],
  [['unclear', 'holds'], undefined],
  [['fails', 'holds', 'holds'], undefined],
  [['holds'], undefined],
] as const)('after %j, the last verdict is flipped from %s', (results, verdict) => {
  const runs = results.map((result, index) => runOn(index + 1, result));
  expect(flippedFrom(historyOf(runs), runs.at(-1)!, 'fast-wins')?.verdict).toBe(verdict);
});

test.each([
  ['a quick run', { profile: 'quick' }],
  ['an edited test', { claims: [claimOf('fast-wins', [{ ...beats('fast', 'slow'), min: 2 }])] }],
] satisfies [string, Partial<RunSpec>][])('%s flips nothing', (_, spec) => {
  const runs = [runOn(1, 'holds'), runOn(2, 'fails', spec)];
  expect(flippedFrom(historyOf(runs), runs[1]!, 'fast-wins')).toBeUndefined();
});

test.each([{ dirty: true }, { plan: { whole: false } }])('a run with %j in between hides no flip', (spec) => {
  const runs = [runOn(1, 'holds'), runOn(2, 'fails', spec), runOn(3, 'fails')];
  expect(flippedFrom(historyOf(runs), runs[2]!, 'fast-wins')?.run).toBe(runs[0]);
});
