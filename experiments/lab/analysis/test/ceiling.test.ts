import { expect, test } from 'vitest';
import { predictCeiling } from '../src/index.ts';

test.each([
  [{ threads: 200, poolSize: 10 }, 100, ['poolSize']],
  [{ threads: 4, poolSize: 10 }, 40, ['threads']],
  [{ threads: 10, poolSize: 10, users: 50 }, 100, ['threads', 'poolSize']],
  [{ users: 400 }, 4000, ['users']],
  [{}, Infinity, []],
])('with %j and five trips of 20 ms, the ceiling is %d', (bounds, ceilingRps, bottlenecks) => {
  expect(predictCeiling({ ...bounds, roundTrips: 5, latencyMs: 20 })).toMatchObject({
    ceilingRps,
    bottlenecks,
  });
});
