import { expect, test } from 'vitest';
import { type Service, limitsOf } from '../src/index.ts';

const ceilings = (service: Service) =>
  limitsOf(service).map(({ what, ceilingRps }) => [what, Math.round(ceilingRps)]);
const query = { share: 1, poolSize: 10, roundTrips: 2, latencyMs: 1 };
const call = { share: 0.5, roundTrips: 1, latencyMs: 196 };

test('a thread is held through every stage, and a connection through its own', () => {
  expect(ceilings({ threads: 200, users: 400, stages: [query, call] })).toEqual([
    ['threads', 2000],
    ['users', 4000],
    [0, 5000],
  ]);
});

test('a connection that is kept is held through the later stages, and not the earlier ones', () => {
  expect(ceilings({ stages: [call, { ...query, isHeld: true }, call] })).toEqual([[1, 100]]);
});

test('only the requests that took a connection can keep it', () => {
  const later = [40, 60].map((latencyMs) => ({ share: 1, roundTrips: 1, latencyMs }));
  const rare = { share: 0.1, poolSize: 10, roundTrips: 1, latencyMs: 5, isHeld: true };
  expect(ceilings({ stages: [rare, ...later] })).toEqual([[0, 952]]);
});

test('stages that share a pool add up, and a kept connection counts once', () => {
  const read = { share: 1, poolSize: 10, roundTrips: 1, latencyMs: 20 };
  const write = { ...read, poolOf: 0 };
  expect(ceilings({ stages: [read, call, write] })).toEqual([[0, 250]]);
  expect(ceilings({ stages: [{ ...read, isHeld: true }, write] })).toEqual([[0, 250]]);
});

test('work holds a CPU, and the thread that does it', () => {
  expect(ceilings({ threads: 4, cpus: 2, cpuMs: 2, stages: [query] })).toEqual([
    ['threads', 1000],
    ['cpus', 1000],
    [0, 5000],
  ]);
});

test('what has no size, or is never held, sets no limit', () => {
  expect(ceilings({ cpus: 1, stages: [call] })).toEqual([]);
});
