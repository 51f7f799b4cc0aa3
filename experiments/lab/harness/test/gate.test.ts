/** `run --fail-on`. */
import { expect, test } from 'vitest';
import type { ClaimResult } from '#analysis';
import { gateStatus } from '../src/cli/gate.ts';
import { takeLock } from '../src/host/lock.ts';
import { makeStudy, startCli, whileCpusAreHogged } from './support.ts';

const gated = (afterMs: number, manifest = {}) =>
  makeStudy({
    variants: {
      before: { about: 'x', env: { DELAY_MS: '200' } },
      after: { about: 'x', from: 'before', env: { DELAY_MS: String(afterMs) } },
    },
    scenarios: { busy: { about: 'x', load: { users: [10] }, bound: 'wait', windowS: 1, settleS: 0.1 } },
    claims: {
      'not-slower': {
        statement: 'x',
        tests: [{ subject: 'after', against: 'before', over: 0.95, metric: 'p50_ms' }],
      },
    },
    ...manifest,
  });

test.each([
  [50, 0],
  [600, 3],
])('a build that takes %i ms against 200 exits with %i', async (afterMs, expected) => {
  const { status, stderr } = await gated(afterMs).run('--fail-on', 'does-not-hold');
  expect(status, stderr).toBe(expected);
  expect(/The gate fails on not-slower: Does not hold\.\n.*needs above 0.95×/.test(stderr)).toBe(
    expected === 3,
  );
});

test.each([
  ['too-close', ['does-not-hold'], 0],
  ['too-close', ['does-not-hold', 'inconclusive'], 3],
  ['too-noisy', ['does-not-hold'], 1],
  ['pairs-lost', ['does-not-hold'], 1],
  ['only-a-bound', ['does-not-hold', 'inconclusive'], 1],
] as const)('inconclusive as %s, failing on %j, exits with %i', (reasonKind, failOn, status) => {
  const test = { outcome: 'undecided', reasonKind, ratio: null, low: null, high: null };
  expect(
    gateStatus([{ claim: 'x', verdict: 'inconclusive', tests: [test] } as ClaimResult], [...failOn]),
  ).toBe(status);
});

test.each([
  [['--fail-on', 'does-not-hlod'], {}, 'Did you mean "does-not-hold"?'],
  [['--fail-on', 'does-not-hold', '--profile', 'quick'], {}, 'the quick profile never gives'],
  [['--fail-on', 'does-not-hold', '--variant', 'before'], {}, 'Choose them with --claim'],
  [['--fail-on', 'does-not-hold'], { claims: {} }, '--fail-on needs a claim'],
])('%j is a wrong call', async (args, manifest, message) => {
  const study = gated(1, manifest);
  expect(await study.run(...args)).toMatchObject({ status: 2, stderr: expect.stringContaining(message) });
  expect(study.pids()).toEqual([]);
});

test('on a busy machine it says why it waits, and the time limit ends the wait', () =>
  whileCpusAreHogged(async () => {
    const { status, stderr } = await gated(200).run('--fail-on', 'does-not-hold', '--time-limit', '5s');
    expect(stderr.match(/The machine is noisy: .*/g)).toEqual([
      expect.stringMatching(/other programs use \d+% of a CPU\. Waiting up to 5 s/),
    ]);
    expect(status).toBe(1);
  }));

test('it gives up at its time limit where another call holds the machine', async () => {
  const release = await takeLock('held-by-gate-test', 'the machine', 'another run');
  const args = ['run', gated(200).dir, '--fail-on', 'does-not-hold', '--time-limit', '1s'];
  const { status, stderr } = await startCli(args, { LOADBEARING_LOCK: 'held-by-gate-test' }).done.finally(
    release,
  );
  expect(stderr).toMatch(/held by another run[^]*time limit was reached/);
  expect(status).toBe(1);
});
