/** The sequential rule. */
import { describe, expect, it } from 'vitest';
import {
  RULE,
  formatResults,
  judge,
  openTests,
  parseResults,
  simulate,
  type Control,
  type Status,
  type Test,
} from '../src/index.ts';
import { beats, buildRun, claimOf, equals } from './fixtures.ts';

/** Each variant's throughput in each repetition, beside a baseline `b` of 100. */
function runOf(
  tests: Test[],
  series: Record<string, number[]>,
  statuses: Status[] = [],
  controls: Control[] = [],
) {
  const most = Math.max(...Object.values(series).map(({ length }) => length));
  const cells = Object.entries({ ...series, b: Array(most).fill(100) }).map(([variant, throughput_rps]) => ({
    variant,
    values: { throughput_rps },
    statuses: variant === 'a' ? statuses : [],
  }));
  return buildRun({ cells, claims: [claimOf('claim', tests, controls)], plan: { rule: RULE } });
}
const claimed = (...args: Parameters<typeof runOf>) => judge(runOf(...args))[0]!;
const tested = (a: number[], statuses: Status[] = [], test = beats('a', 'b')) =>
  claimed([test], { a }, statuses).tests[0]!;
const cycle = (values: number[], length: number) =>
  Array.from({ length }, (_, index) => values[index % values.length]!);

describe('a test', () => {
  it('stops at the first look that decides, whatever later pairs show', () => {
    expect(tested([200, 202, 198, 50, 50])).toMatchObject({
      outcome: 'pass',
      pairs: 3,
      ratio: expect.closeTo(2, 2),
    });
  });

  it('has a 98.75% interval at each look', () => {
    // t(2) is 8.86 there, against 4.30 at 95%, which would pass these.
    const result = tested([135, 150, 165]);
    expect(result).toMatchObject({ outcome: 'undecided', nextLook: 5, low: expect.closeTo(0.894, 2) });
  });

  it('is looked at only at its looks', () => {
    expect(tested([130, 150, 170, 150])).toMatchObject({ outcome: 'undecided', pairs: 3, nextLook: 5 });
    expect(tested([130, 150, 170, 150, 150])).toMatchObject({ outcome: 'pass', pairs: 5 });
  });

  it('is judged once, at 95%, where its scenario sets the repetitions', () => {
    const result = tested([130, 150, 170, 150], [], { ...beats('a', 'b'), fixed: true });
    expect(result).toMatchObject({ outcome: 'pass', pairs: 4 });
  });

  it('replaces disturbed pairs, up to twice the pairs needed', () => {
    const noisy = (count: number): Status[] => Array(count).fill('noisy');
    expect(tested(Array(5).fill(200), noisy(3)).nextLook).toBe(3);
    expect(tested(Array(6).fill(200), noisy(3))).toMatchObject({ outcome: 'pass', dropped: 3 });
    const lost = tested(Array(4).fill(200), noisy(4));
    expect(lost.nextLook).toBeUndefined();
    expect(lost.reason).toBe('only 0 of the 3 pairs needed (dropped: a noisy)');
  });

  it('does not go on with a variant that mostly fails', () => {
    expect(tested([200, 200, 200], ['wrong-replies', 'crashed']).nextLook).toBeUndefined();
  });

  it('gives up early only where it is too close, and never for noise', () => {
    const close = tested(cycle([103, 107], 8));
    expect([close.reasonKind, close.nextLook]).toEqual(['too-close', undefined]);
    for (const noisy of [tested(cycle([95, 116], 8)), tested(cycle([60, 160], 8), [], equals('a', 'b'))])
      expect(noisy).toMatchObject({ reasonKind: 'too-noisy', reason: 'too noisy to tell', nextLook: 12 });
  });

  it('is not too close where every pair is far behind, however they scatter', () => {
    expect(tested([20, 2.5, 8])).toMatchObject({ outcome: 'undecided', reasonKind: 'too-noisy' });
  });

  it('loses only the figures of the window that was flagged', () => {
    const run = runOf([beats('a', 'b'), beats('a', 'b', 'mean_ms')], { a: [200, 200, 200] }, ['not-warm']);
    Object.assign(run.rows[0]!, { slicesStatus: 'ok', windowStatus: 'not-warm' });
    const rows = parseResults(formatResults(run.rows), 'results.csv');
    expect(judge({ ...run, rows })[0]!.tests.map(({ pairs }) => pairs)).toEqual([3, 2]);
  });
});

describe('a claim', () => {
  const [sure, unsure, even] = [
    [200, 201, 199],
    [130, 150, 170],
    [100, 100.5, 99.5],
  ];
  const control = (role: Control['role']): Control[] => [
    { role, about: 'c', tests: [{ ...beats('c', 'b'), repeats: 0 }] },
  ];
  const open = (...args: Parameters<typeof runOf>) => openTests(claimed(...args)).map(({ label }) => label);

  it('needs no more pairs once one test has failed', () => {
    const tests = [beats('a', 'b'), beats('c', 'b')];
    expect(open(tests, { a: unsure, c: sure })).toEqual(['a beats b']);
    expect(open(tests, { a: unsure, c: even })).toEqual([]);
  });

  it('goes on for a control that can change its verdict, and for no other', () => {
    expect(open([beats('a', 'b')], { a: sure, c: unsure }, [], control('rival'))).toEqual(['c beats b']);
    expect(open([beats('a', 'b')], { a: sure, c: unsure }, [], control('context'))).toEqual([]);
    expect(open([beats('a', 'b')], { a: sure, c: even }, [], control('rival'))).toEqual([]);
  });

  it('holds for another reason where the gap outlives the named cause', () => {
    expect(claimed([beats('a', 'b')], { a: sure, c: sure }, [], control('confirms')).verdict).toBe(
      'holds-for-another-reason',
    );
  });
});

it('passes a false claim at its threshold as rarely as one fixed interval does', () => {
  const { passed, covered } = simulate(1, 1500, 1.05, RULE);
  expect(passed).toBeLessThan(0.03);
  expect(covered).toBeGreaterThan(0.94);
  expect(covered).toBeLessThan(0.97);
  // The check can fail: a 95% interval after every pair does.
  const everyPair = { looks: Array.from({ length: 18 }, (_, index) => index + 3), confidence: 0.95 };
  expect(simulate(1, 300, 1.05, everyPair).passed).toBeGreaterThan(0.05);
});
