import { expect, test } from 'vitest';
import { planCpus } from '../src/host/cpu-plan.ts';

const ALL = ['server', 'generator', 'services'];
const plain = (count: number) => Array.from({ length: count }, (_, cpu) => [cpu]);
const threaded = (cores: number) => Array.from({ length: cores }, (_, core) => [core, core + cores]);

test.each([
  ['2-vcpu', plain(2), { server: [1], generator: [0], services: [0] }],
  ['2-vcpu', threaded(1), { server: [1], generator: [0], services: [0], sharedCores: [ALL] }],
  ['2-vcpu', threaded(4), { server: [3], generator: [2], services: [2] }],
  ['4-core', plain(4), { server: [2, 3], generator: [0], services: [1] }],
  ['4-core', threaded(2), { server: [1, 3], generator: [0], services: [2], sharedCores: [ALL.slice(1)] }],
  ['4-core', threaded(8), { server: [6, 7], generator: [4], services: [5] }],
  ['local', plain(1), { server: [0], generator: [0], services: [0], sharedCores: [ALL] }],
  ['local', plain(3), { server: [2], generator: [1], services: [1] }],
] as const)('%s on %j', (runner, cores, expected) => {
  expect(planCpus(runner, cores, null)).toEqual(expected);
});

test('a class is refused on too few CPUs, or too small a quota', () => {
  expect(() => planCpus('4-core', plain(2), null)).toThrow('needs 4 CPUs, and this machine has 2');
  expect(() => planCpus('4-core', plain(16), 2.5)).toThrow('has a quota of 2.5');
});
