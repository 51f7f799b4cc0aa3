import { expect, test } from 'vitest';
import { type Comparison, checkRatio } from '../../src/campaign/url-ratios.ts';
import type { Judged } from '../../src/campaign/urls.ts';

const outcomeOf = (comparison: object, side = {}) =>
  checkRatio(comparison as Comparison, 0.95, [{ seen: {}, ...side } as Judged]).outcome;

test.each([
  [0.96, 1.04, 'passed'],
  [0.8, 0.94, 'missed'],
  [0.93, 0.97, 'passed'],
  [0.85, 0.97, 'untrusted'],
  [0.94, 1.2, 'untrusted'],
  [undefined, undefined, 'untrusted'],
])('ratio>0.95 with an interval from %s to %s is %s', (low, high, outcome) => {
  expect(outcomeOf({ ratio: { value: 1, low, high } })).toBe(outcome);
});

test('a ratio never passes where requests failed, the lab was the limit, or there were no turns', () => {
  const good = { ratio: { value: 1, low: 0.99, high: 1.01 } };
  expect([
    outcomeOf({ whyNoRatio: 'requests failed' }),
    outcomeOf(good, { doubt: 'the load generator was at its limit' }),
    outcomeOf(good, { seen: { turns: { wholeBecause: 'it always had a queue' } } }),
  ]).toEqual(Array(3).fill('untrusted'));
});
