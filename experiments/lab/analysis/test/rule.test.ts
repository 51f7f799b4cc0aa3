/** The sequential rule. */
import { describe, expect, it } from 'vitest';
import {
  describeEffect,
  formatResults,
  judge,
  openTests,
  parseResults,
  questionOf,
  simulate,
  type Control,
  type Status,
  type Test,
} from '../src/index.ts';
import { beats, buildRun, claimOf, equals, valueTest } from './fixtures.ts';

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
  return buildRun({ cells, claims: [claimOf('claim', tests, controls)] });
}
const claimed = (...args: Parameters<typeof runOf>) => judge(runOf(...args))[0]!;
const tested = (a: number[], statuses: Status[] = [], test = beats('a', 'b')) =>
  claimed([test], { a }, statuses).tests[0]!;
const cycle = (values: number[], length: number) =>
  Array.from({ length }, (_, index) => values[index % values.length]!);

describe('a test', () => {
  it('is judged on all its pairs, so later ones can undo a verdict', () => {
    expect(tested([200, 202, 198])).toMatchObject({ outcome: 'pass', pairs: 3, nextLook: undefined });
    expect(tested([200, 202, 198, 50])).toMatchObject({ outcome: 'undecided', pairs: 4, nextLook: 5 });
  });

  it.each([
    // exp(0.40398 ± t × 0.066778 / √3), where t(2) is 5.34 at 1.67%
    [[140, 150, 160], 1.219, 1.84],
    // exp(0.40547 ± t × 0.18705 / √20), where t(19) is 3.174 at 0.25%
    [cycle([125, 180], 20), 1.3135, 1.713],
  ])('allows 5%/n on each side, case %#', (values, low, high) => {
    expect(tested(values)).toMatchObject({ low: expect.closeTo(low, 2), high: expect.closeTo(high, 2) });
  });

  it('asks for no more where its scenario sets the repetitions, or after 20 pairs', () => {
    expect(tested([90, 150, 170], [], { ...beats('a', 'b'), fixed: true }).nextLook).toBeUndefined();
    expect([19, 20].map((count) => tested(cycle([70, 160], count)).nextLook)).toEqual([20, undefined]);
  });

  it('fails "beats" where there is no lead of 10% or more', () => {
    expect(tested([102, 103, 104])).toMatchObject({ outcome: 'fail', reason: 'no lead of 10% or more' });
    expect(tested([105, 106, 107]).outcome).toBe('undecided');
    expect(tested([100, 103, 106]).outcome).toBe('undecided');
    expect(tested([102, 103, 104], [], { ...beats('a', 'b'), kind: 'ratio' }).outcome).toBe('undecided');
    expect(tested([102, 103, 104], Array(3).fill('generator-bound')).outcome).toBe('undecided');
  });

  it('is decided by three pairs that each clear its threshold tenfold, and shows their range', () => {
    const far = tested([1100, 60_000, 90_000]);
    expect([far.outcome, describeEffect(far)]).toEqual(['pass', '180× (range 11 to 900)']);
    expect(tested([1000, 60_000, 90_000]).outcome).toBe('undecided');
    expect(tested([60_000, 90_000]).outcome).toBe('undecided');
    expect(tested([10, 0.2, 0]).outcome).toBe('fail');
    const run = buildRun({
      cells: [{ variant: 'a', values: { failed: [0, 0, 9] } }],
      claims: [
        claimOf('claim', [valueTest('a', 'failed', { max: 100 }), valueTest('a', 'failed', { min: 100 })]),
      ],
    });
    expect(judge(run)[0]!.tests.map(({ outcome }) => outcome)).toEqual(['pass', 'fail']);
  });

  it('never shows an interval or a range that spans more than a factor of 100', () => {
    expect(describeEffect(tested([50, 150, 900]))).toBe('1.9× (range 0.5 to 9)');
    expect(describeEffect(tested([5, 150, 9000]))).toBe('1.89×');
  });

  it('replaces disturbed pairs, until four more are lost than kept', () => {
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
    const close = tested(cycle([93, 97], 12), [], { ...beats('a', 'b'), kind: 'ratio', min: 0.95 });
    expect([close.reasonKind, close.nextLook]).toEqual(['too-close', undefined]);
    for (const noisy of [tested(cycle([95, 116], 8)), tested(cycle([60, 160], 8), [], equals('a', 'b'))])
      expect(noisy).toMatchObject({ reasonKind: 'too-noisy', reason: 'too noisy to tell', nextLook: 9 });
  });

  it('is not too close where every pair is far behind, however they scatter', () => {
    expect(tested([40, 2.5, 8])).toMatchObject({ outcome: 'undecided', reasonKind: 'too-noisy' });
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
    [120, 150, 180],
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

  it.each([
    [[150, 150], ['c beats b']],
    [[300, 300], []],
    [[40, 40], []],
  ])('repeats a control that is only shown while its difference is small: %j', (c, expected) => {
    expect(open([beats('a', 'b')], { a: sure, c }, [], control('context'))).toEqual(expected);
  });

  it("stops a failed claim's controls, and leaves their gap unjudged", () => {
    const failed = claimed([beats('a', 'b')], { a: even, c: unsure }, [], control('rival'));
    expect([openTests(failed), failed.controls[0]!.gap]).toEqual([[], null]);
  });

  it('holds for another reason where the gap outlives the named cause', () => {
    expect(claimed([beats('a', 'b')], { a: sure, c: sure }, [], control('confirms')).verdict).toBe(
      'holds-for-another-reason',
    );
  });
});

describe('steal time', () => {
  const stolen = (
    steal: [a: number, b: number],
    more: Record<string, number> = {},
    test = beats('a', 'b'),
  ) => {
    const thrice = (values: object) =>
      Object.fromEntries(Object.entries(values).map(([name, value]) => [name, [value, value, value]]));
    const cells = [
      {
        variant: 'a',
        statuses: Array<Status>(3).fill('noisy'),
        values: thrice({
          throughput_rps: 200,
          steal_pct: steal[0],
          foreign_cpu_pct: 2,
          server_cpu_pct: 90,
          ...more,
        }),
      },
      { variant: 'b', values: thrice({ throughput_rps: 100, steal_pct: steal[1], foreign_cpu_pct: 2 }) },
    ];
    return judge(buildRun({ cells, claims: [claimOf('claim', [test])] }))[0]!.tests[0]!;
  };

  it('drops no pair where both sides had it', () => {
    expect(stolen([6.2, 6.1])).toMatchObject({ outcome: 'pass', pairs: 3, bound: null });
  });

  it('still drops one that had it alone, had other noise too, or has no other side', () => {
    expect(stolen([6.2, 1]).pairs).toBe(0);
    expect(stolen([6.2, 6.1], { foreign_cpu_pct: 30 }).pairs).toBe(0);
    expect(stolen([6.2, 6.1], {}, valueTest('a', 'throughput_rps', { min: 1 })).pairs).toBe(0);
  });

  it('does not hide a bottleneck', () => {
    const held = { server_cpu_pct: 60, services_cpu_pct: 80, generator_cpu_pct: 15 };
    expect(stolen([6.2, 6.1], held)).toMatchObject({
      bound: 'lower',
      reason: 'only a bound (a service-bound)',
    });
  });
});

describe('in simulation', () => {
  const setup = { noise: 0.08, trials: 1500, seed: 1 };
  const gate = questionOf({ kind: 'ratio', min: 0.95 });

  it('a false claim on its threshold passes under one time in twenty, and a true one nearly always', () => {
    const question = questionOf(beats('a', 'b'));
    const { passed } = simulate({ ...setup, question, trueRatio: 1.05 });
    expect(passed).toBeGreaterThan(0.02);
    expect(passed).toBeLessThan(0.05);
    expect(simulate({ ...setup, question, trueRatio: 1.2 }).passed).toBeGreaterThan(0.97);
  });

  it('a gate seldom lets a slowdown through, or calls an unchanged build slower', () => {
    const slower = simulate({ ...setup, question: gate, trueRatio: 0.9 });
    expect(slower.passed + slower.tooClose).toBeLessThan(0.02);
    expect(simulate({ ...setup, question: gate, trueRatio: 1 }).failed).toBeLessThan(0.02);
  });

  it('the errors that are given are the ones drawn', () => {
    expect(simulate({ ...setup, trials: 5, question: gate, trueRatio: 1, errors: [-2] })).toMatchObject({
      failed: 1,
      meanPairs: 3,
    });
  });
});
