import { expect, test } from 'vitest';
import { describeCores } from '../src/host/cores.ts';
import { planCpus, planHosts } from '../src/host/cpu-plan.ts';
import { describeMachine } from '../src/host/machine.ts';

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

test('on a hybrid CPU the server gets the fastest cores, which are recorded', () => {
  // Two performance cores with two threads each, and then eight efficiency cores.
  const intel = describeCores([[0, 1], [2, 3], ...plain(12).slice(4)], (file) =>
    file.endsWith('/cpu_core/cpus') ? '0-3\n' : '1024\n',
  );
  expect(intel.fastCpus).toEqual([0, 1, 2, 3]);
  expect(planCpus('4-core', intel.cores, null)).toEqual({ server: [0, 2], generator: [10], services: [11] });
  expect(planCpus('2-vcpu', intel.cores, null)).toEqual({ server: [2], generator: [0], services: [0] });
  const machine = { ...describeMachine(), ...intel, cpuQuota: null };
  const apart = planHosts([
    { roles: ['server', 'services'], machine },
    { roles: ['generator'], machine },
  ]);
  expect(apart).toMatchObject({ server: [10, 11, 0, 1, 2, 3], generator: [3] });

  const withCapacities = (...capacities: number[]) =>
    describeCores(plain(4), (file) =>
      capacities[Number(/cpu(\d)\/cpu_capacity/.exec(file)?.[1])]?.toString(),
    );
  expect(withCapacities(1024, 870, 446, 446)).toEqual({ cores: [[2], [3], [1], [0]], fastCpus: [0] });
  expect(withCapacities(1024, 1024, 1024, 1024)).toStrictEqual({ cores: plain(4) });
  expect(withCapacities()).toStrictEqual({ cores: plain(4) });
});
