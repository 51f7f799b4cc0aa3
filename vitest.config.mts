import { defineConfig } from 'vitest/config';
import { QUICK } from './experiments/lab/checks/tier.ts';

const HARNESS = 'experiments/lab/harness/test';
const files = (folder: string, names: string[]) => names.map((name) => `${folder}/${name}.test.ts`);

/** These judge from the machine's own CPU times and stalls, so they run one at a time, with nothing beside them. */
const MACHINE = files(HARNESS, ['awake', 'freeze', 'interleaving', 'load-figures', 'retakes', 'status']);

/**
 * The files that `npm test` leaves to `npm test -- --all`, as it does the projects `machine` and `studies`. A file belongs
 * here if it waits for many real runs, builds or pages.
 */
const SLOW = [
  ...files(HARNESS, [
    'build',
    'claims',
    'collector',
    'commands',
    'contract',
    'database',
    'environment',
    'gate',
    'hang-up',
    'held',
    'installed',
    'interruption',
    'lab-faults',
    'load',
    'machine',
    'measured-again',
    'new',
    'passes',
    'pin',
    'process-tree',
    'reset',
    'self-driving',
    'sharing',
    'timeline',
    'tls',
    'workflow-measure',
    'workloads',
  ]),
  ...files('site/test', ['dropped-file', 'finding', 'flows', 'own-study', 'reading', 'teaching']),
];
const LEFT_OUT = QUICK ? SLOW : [];

const project = (name: string, include: string[], more = {}) => ({
  extends: true as const,
  test: { name, include, ...more },
});
const ONE_AT_A_TIME = { poolOptions: { forks: { singleFork: true } } };

export default defineConfig({
  test: {
    setupFiles: `${HARNESS}/own-lock.ts`,
    // Most tests wait for a server or a window, so more run at once than there are CPUs.
    maxWorkers: 4,
    testTimeout: 180_000,
    hookTimeout: 900_000,
    projects: [
      project(
        'analysis',
        ['experiments/lab/analysis/test/*.test.ts', 'site/test/unit/*.test.ts'],
        ONE_AT_A_TIME,
      ),
      project('engine', [`${HARNESS}/engine/*.test.ts`]),
      project('harness', [`${HARNESS}/*.test.ts`], { exclude: [...MACHINE, ...LEFT_OUT] }),
      project('machine', MACHINE, ONE_AT_A_TIME),
      project('studies', ['experiments/*/test/*.test.ts'], ONE_AT_A_TIME),
      project('site', ['site/test/*.test.ts'], {
        exclude: LEFT_OUT,
        globalSetup: 'site/test/support/global-setup.ts',
      }),
    ],
  },
});
