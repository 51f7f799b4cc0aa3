import { expect, test } from 'vitest';
import { highestLoad } from '../src/index.ts';

const levels = (...values: (number | undefined)[]) =>
  values.map((value, index) => ({ load: index + 1, value })).reverse();

test.each([
  ['the last level before the limit', levels(5, 99, 100), { met: 2, missed: 3 }],
  ['a lucky level above a miss does not count', levels(5, 150, 20), { met: 1, missed: 2 }],
  ['a level without a figure is a miss', levels(5, undefined, 20), { met: 1, missed: 2 }],
  ['a lower bound is a miss', [{ load: 1, value: 5, atLeast: true }], { missed: 1 }],
  ['all levels met', levels(5, 6), { met: 2 }],
])('%s', (_, given, expected) => expect(highestLoad(given, 100)).toEqual(expected));
