import { describe, expect, it } from 'vitest';
import {
  describeThreshold,
  describeEffect,
  describeSize,
  formatNumber,
  judge,
  originalEffect,
  summarize,
  type ClaimResult,
  type Control,
  type LoadModel,
  type OriginalFigure,
  type Status,
  type Test,
  type TestResult,
} from '../src/index.ts';
import { beats, buildRun, claimOf, equals, sampleRun, valueTest, type CellSpec } from './fixtures.ts';

const rps = (variant: string, values: number[], statuses: Status[] = []): CellSpec => ({
  variant,
  values: { throughput_rps: values },
  statuses,
});
const ms = (variant: string, values: number[], lowerBounds: string[] = []): CellSpec => ({
  variant,
  values: { mean_ms: values },
  lowerBounds,
});
const near = (value: number): unknown => expect.closeTo(value, 3);

function claimed(tests: Test[], cells: CellSpec[], controls: Control[] = []): ClaimResult {
  return judge(buildRun({ cells, claims: [claimOf('claim', tests, controls)] }))[0]!;
}
const tested = (test: Test, ...cells: CellSpec[]): TestResult => claimed([test], cells).tests[0]!;

const BASE = rps('b', [100, 100, 100]);
const AHEAD = rps('a', [140, 150, 160]);

describe('a test', () => {
  it('pairs by repetition, so that shared drift cancels', () => {
    const cells = [rps('a', [140, 300, 640]), rps('b', [100, 200, 400])];
    const run = buildRun({ cells, claims: [claimOf('claim', [beats('a', 'b')])] });
    run.rows.push(run.rows.shift()!);
    const expected = { ratio: near(1.4978), low: near(1.2192), high: near(1.84), pairs: 3, outcome: 'pass' };
    expect(judge(run)[0]?.tests[0]).toMatchObject(expected);
  });

  it.each([
    ['beats', beats, [103, 104, 103], 'fail'],
    ['beats', beats, [100, 110, 120], 'undecided'],
    ['beats', beats, [105, 105, 105], 'undecided'],
    ['equals', equals, [99, 100, 101], 'pass'],
    ['equals', equals, [80, 81, 82], 'fail'],
    ['equals', equals, [120, 121, 122], 'fail'],
    ['equals', equals, [90, 100, 110], 'undecided'],
  ])('%s, case %#', (_, make, values, outcome) => {
    expect(tested(make('a', 'b'), rps('a', values), BASE).outcome).toBe(outcome);
  });

  it('multiplies a ratio of ratios', () => {
    const test: Test = {
      ...beats('a', 'b'),
      kind: 'ratio',
      terms: [...beats('a', 'b').terms, ...beats('d', 'c').terms],
    };
    const cells = [rps('a', [600, 600, 600]), BASE, rps('c', [300, 300, 300]), rps('d', [100, 100, 100])];
    expect(tested(test, ...cells).ratio).toBeCloseTo(2);
  });

  it('drops a flagged pair, and is undecided under three', () => {
    const five = rps('b', [100, 100, 100, 100, 100], ['noisy']);
    const a = [1, 140, 150, 160, 1];
    expect(tested(beats('a', 'b'), rps('a', a, ['ok', 'ok', 'ok', 'ok', 'crashed']), five)).toMatchObject({
      ratio: near(1.4978),
      pairs: 3,
      dropped: 2,
      outcome: 'pass',
    });
    expect(tested(beats('a', 'b'), rps('a', [900, 900, 900], ['not-warm']), BASE)).toMatchObject({
      outcome: 'undecided',
      reason: 'only 2 of the 3 pairs needed (dropped: a not-warm)',
    });
  });
});

describe.each(['generator-bound', 'service-bound'] as const)('%s', (flag) => {
  const flags = [flag, flag, flag];

  it('on the winner lets "beats" pass, as a lower bound', () => {
    expect(tested(beats('a', 'b'), { ...AHEAD, statuses: flags }, BASE)).toMatchObject({
      outcome: 'pass',
      bound: 'lower',
    });
    const quick = { ...ms('a', [1, 1, 1]), statuses: flags };
    expect(tested(beats('a', 'b', 'mean_ms'), quick, ms('b', [2, 2, 2])).outcome).toBe('pass');
  });

  it('never lets it fail', () => {
    expect(tested(beats('a', 'b'), rps('a', [50, 50, 50], flags), BASE).outcome).toBe('undecided');
  });

  it('on the loser lets it fail, and never pass', () => {
    const slow = rps('a', [50, 50, 50]);
    const held = { ...BASE, statuses: flags };
    expect(tested(beats('a', 'b'), slow, held)).toMatchObject({ outcome: 'fail', bound: 'upper' });
    expect(tested(beats('a', 'b'), AHEAD, held)).toMatchObject({
      outcome: 'undecided',
      reason: `the machine ran out first (b ${flag})`,
    });
  });

  const halved = (metric: string, loadModel: LoadModel, statuses: Status[]): TestResult => {
    const cell = (variant: string, n: number): CellSpec => ({
      variant,
      loadModel,
      values: { [metric]: [n, n, n] },
    });
    const test = beats('a', 'b', metric);
    const smaller = { ...test, terms: test.terms.map((term) => ({ ...term, power: -term.power })) };
    return tested(smaller, { ...cell('a', 10), statuses }, cell('b', 20));
  };

  it.each(['rss_mb', 'sockets_opened'])('lets no variant win on %s by getting less load', (metric) => {
    expect(halved(metric, 'users', []).outcome).toBe('pass');
    expect(halved(metric, 'users', flags).outcome).toBe('undecided');
    for (const model of ['rate', 'burst'] as const)
      expect(halved(metric, model, flags).outcome).toBe(flag === 'service-bound' ? 'pass' : 'undecided');
  });

  it('leaves the bytes of a request exact', () => {
    const result = halved('bytes_per_op', 'users', flags);
    expect(result).toMatchObject({ outcome: 'pass', ratio: near(2), bound: null });
    expect(result.reason).toBeUndefined();
  });

  it('on both sides decides nothing, and asks for no more pairs', () => {
    const result = tested(beats('a', 'b'), { ...AHEAD, statuses: flags }, { ...BASE, statuses: flags });
    expect(result).toMatchObject({ outcome: 'undecided', bound: 'both', ratio: null });
    expect(result.nextLook).toBeUndefined();
  });

  it.each([beats, equals])('never picks the result by dropping its pairs, case %#', (make) => {
    const cells = [
      rps('a', [100, 101, 102, 140, 150], ['ok', 'ok', 'ok', flag, flag]),
      rps('b', Array(5).fill(100)),
    ];
    const expected = { outcome: 'undecided', pairs: 5, bound: 'lower' };
    expect(tested(make('a', 'b'), ...cells)).toMatchObject(expected);
  });
});

it('a row above its ceiling may fail its variant, and never pass it', () => {
  const statuses: Status[] = ['ok', 'ok', 'above-ceiling'];
  expect(tested(beats('a', 'b'), { ...AHEAD, statuses }, BASE).outcome).toBe('undecided');
  expect(tested(beats('a', 'b'), rps('a', [50, 50, 50], statuses), BASE).outcome).toBe('fail');
});

describe('a bound', () => {
  const stuck = ms('a', [500, 510, 520], ['mean_ms']);
  const quick = ms('b', [1, 1, 1]);

  it.each([
    [valueTest('a', 'mean_ms', { min: 10 }), 'lower', 'pass'],
    [valueTest('a', 'mean_ms', { max: 10 }), 'lower', 'fail'],
    [valueTest('a', 'mean_ms', { max: 1000 }), 'lower', 'undecided'],
    [valueTest('a', 'mean_ms', { min: 1000 }), 'lower', 'undecided'],
    [beats('b', 'a', 'mean_ms'), 'lower', 'pass'],
    [beats('a', 'b', 'mean_ms'), 'upper', 'fail'],
    [equals('a', 'b', 'mean_ms'), 'upper', 'fail'],
  ])('decides only in its own direction, case %#', (test, bound, outcome) => {
    expect(tested(test, stuck, quick)).toMatchObject({ bound, outcome });
  });

  it('cannot show equality, and two of them show nothing', () => {
    const test = equals('a', 'b', 'mean_ms');
    expect(tested(test, stuck, ms('b', [500, 510, 520])).outcome).toBe('undecided');
    expect(tested(test, stuck, ms('b', [1, 1, 1], ['mean_ms']))).toMatchObject({
      bound: 'both',
      ratio: null,
      outcome: 'undecided',
    });
  });

  it('stands in for no completions: fewer than one in ten seconds', () => {
    const none = rps('a', [0, 0, 0]);
    expect(tested(beats('b', 'a'), none, BASE)).toMatchObject({
      ratio: near(1000),
      bound: 'lower',
      outcome: 'pass',
    });
    expect(tested(beats('a', 'b'), none, BASE)).toMatchObject({ bound: 'upper', outcome: 'fail' });
    expect(describeEffect(tested(valueTest('a', 'throughput_rps', { min: 1 }), none))).toBe(
      '≤ 0.1 req/s (0.1 to 0.1)',
    );
  });

  it("leaves the zeros of a study's own metric as they are", () => {
    const test = { ...valueTest('a', 'lost', {}), repeats: 0 };
    const cells = [{ variant: 'a', values: { ...AHEAD.values, lost: [0, 0, 0] } }, BASE];
    const claim = claimed([beats('a', 'b')], cells, [{ role: 'context', about: 'lost', tests: [test] }]);
    expect(claim.controls[0]).toMatchObject({ gap: null, tests: [{ ratio: 0, low: 0, high: 0 }] });
  });
});

describe('an overloaded cell', () => {
  const cell = (variant: string, mean: number, throughput: number, unfinished: number): CellSpec => ({
    variant,
    values: {
      mean_ms: [mean, mean, mean],
      throughput_rps: Array(3).fill(throughput),
      unfinished: Array(3).fill(unfinished),
    },
  });
  const [keepsUp, behind] = [cell('a', 2, 100, 0), cell('b', 900, 60, 400)];

  it('fell behind its rate, which neither slow replies nor few arrivals mean', () => {
    const cells = [keepsUp, behind, cell('slow', 900, 100, 90), { ...cell('few', 130, 4.6, 3), load: 5 }];
    expect(summarize(buildRun({ cells })).map(({ overloaded }) => overloaded)).toEqual([
      undefined,
      true,
      undefined,
      undefined,
    ]);
  });

  it('decides a test of latency by its direction, and gives it no size', () => {
    const result = tested(beats('a', 'b', 'mean_ms'), keepsUp, behind);
    expect([result.outcome, describeEffect(result)]).toEqual(['pass', 'above 1× (b overloaded)']);
    expect(describeEffect(tested(beats('a', 'b'), keepsUp, behind))).toBe('1.67× (1.67 to 1.67)');
  });
});

describe('a verdict', () => {
  const [pass, fail, absent] = [beats('a', 'b'), beats('b', 'a'), beats('a', 'nobody')];
  const open = { ...pass, min: 1.5 };

  it.each([
    [[pass, pass], 'holds'],
    [[pass, open, absent, fail], 'does-not-hold'],
    [[pass, open], 'inconclusive'],
    [[pass, absent], 'inconclusive'],
    [[absent], 'not-measured'],
  ])('follows its tests, case %#', (tests, verdict) => {
    expect(claimed(tests, [AHEAD, BASE]).verdict).toBe(verdict);
  });

  it.each([
    ['rival', [99, 100, 101], 'gone', 'holds-for-another-reason', []],
    ['rival', [140, 150, 160], 'remains', 'holds', []],
    ['rival', [100, 110, 120], 'undecided', 'holds', ['cause unconfirmed']],
    ['confirms', [99, 100, 101], 'gone', 'holds', ['cause confirmed']],
    [
      'confirms',
      [140, 150, 160],
      'remains',
      'holds-for-another-reason',
      ['the named cause does not explain it'],
    ],
    ['context', [99, 100, 101], null, 'holds', []],
  ] as const)('with a %s control at %j', (role, values, gap, verdict, notes) => {
    const control = { role, about: 'c', tests: [{ ...beats('c', 'b'), repeats: 0 }] };
    const claim = claimed([pass], [AHEAD, BASE, rps('c', [...values])], [control]);
    expect(claim).toMatchObject({ verdict, notes, controls: [{ gap }] });
  });

  it("leaves a gap undecided that overlaps the test's own, has too few pairs, or is a lower bound", () => {
    const rival: Control = { role: 'rival', about: 'c', tests: [{ ...beats('c', 'b'), repeats: 0 }] };
    const gapOf = (a: CellSpec, c: CellSpec): unknown =>
      claimed([pass], [a, BASE, c], [rival]).controls[0]?.gap;
    expect(gapOf(rps('a', [107, 107, 107]), rps('c', [106, 107, 106]))).toBe('undecided');
    expect(gapOf(AHEAD, rps('c', [100, 100, 100], ['noisy']))).toBe('undecided');
    expect(gapOf(AHEAD, rps('c', [100, 100, 100], Array(3).fill('generator-bound')))).toBe('undecided');
  });

  it('is withheld by smoke, by quick and by one repetition', () => {
    const once = sampleRun({ cells: [rps('fast', [200]), rps('slow', [100])] });
    const [smoke, quick] = [sampleRun({ profile: 'smoke' }), sampleRun({ profile: 'quick' })];
    for (const run of [smoke, quick, once]) {
      expect(judge(run)[0]).toMatchObject({
        verdict: 'not-measured',
        notes: [expect.stringContaining('gives no verdicts')],
        tests: [{ low: null, high: null }],
      });
    }
    expect([judge(smoke)[0]?.tests[0]?.ratio, judge(once)[0]?.tests[0]?.ratio]).toEqual([null, 2]);
  });
});

describe('a summary', () => {
  const summaryOf = (cell: CellSpec): unknown => summarize(buildRun({ cells: [cell] }))[0];

  it('leaves out flagged rows and agrees with a value test', () => {
    const cell = rps('a', [140, 150, 160, 1], ['ok', 'ok', 'ok', 'noisy']);
    const { ratio: value, low, high } = tested(valueTest('a', 'throughput_rps', { min: 100 }), cell);
    expect(summaryOf(cell)).toMatchObject({
      repetitions: 3,
      flags: ['noisy'],
      metrics: { throughput_rps: { value, low, high } },
    });
  });

  it("is the same whatever became of another cell's repetitions", () => {
    const [kotlin, webflux] = [rps('kotlin', [90, 100, 110, 120]), rps('webflux', [100, 110, 120, 130])];
    const others = [rps('jpa', [50, 50, 50, 50], ['not-warm', 'not-warm']), rps('short', [70, 70])];
    const figures = (...cells: CellSpec[]) => summarize(buildRun({ cells })).slice(0, 2);
    expect(figures(kotlin, webflux, ...others)).toEqual(figures(kotlin, webflux));
    expect(figures(kotlin, webflux).map(({ repetitions }) => repetitions)).toEqual([4, 4]);
  });

  it('keeps a row that was held back, since that follows from its result', () => {
    expect(summaryOf(rps('a', [100, 400], ['ok', 'service-bound']))).toMatchObject({
      flags: ['service-bound'],
      metrics: { throughput_rps: { value: near(200) } },
    });
  });

  it('falls back on flagged rows, and keeps a crashed cell', () => {
    expect(summaryOf(rps('a', [7], ['not-warm']))).toMatchObject({
      metrics: { throughput_rps: { value: 7 } },
    });
    expect(summaryOf(rps('a', [7], ['crashed']))).toMatchObject({ flags: ['crashed'], metrics: {} });
  });

  it('gives the longest stall of any repetition', () => {
    expect(summaryOf({ variant: 'a', values: { longest_stall_ms: [20, 900, 30] } })).toMatchObject({
      metrics: { longest_stall_ms: { value: 900 } },
    });
  });

  it('is arithmetic with a zero, and never negative', () => {
    expect(summaryOf(rps('a', [0, 0, 3]))).toMatchObject({
      metrics: { throughput_rps: { value: 1, low: 0 } },
    });
  });
});

describe('wording', () => {
  it('keeps three digits', () => {
    expect([12345, 0.012345, 1.5, 0, 999.9].map(formatNumber)).toEqual([
      '12,300',
      '0.0123',
      '1.5',
      '0',
      '1,000',
    ]);
  });

  it.each([
    [4.78, 4.4, 5.18, '4.8× (4.4 to 5.2)'],
    [1.052, 0.926, 1.194, '1.05× (0.93 to 1.19)'],
    [1.0012, 0.9982, 1.0043, '1× (0.998 to 1)'],
    [14.1, 9.04, 22.3, '14× (9 to 22)'],
    [3697, 3120, 4381, '3,700× (3,100 to 4,400)'],
  ])('prints %f with the digits that %f to %f supports', (ratio, low, high, printed) => {
    const effect = { kind: 'ratio', unit: '', ratio, low, high, bound: null } as const;
    expect(describeEffect(effect)).toBe(printed);
    expect(describeSize(effect)).toBe(printed.split(' ')[0]);
  });

  it('describes effects and thresholds', () => {
    expect(describeEffect(tested(beats('a', 'b'), AHEAD, BASE))).toBe('1.5× (1.2 to 1.8)');
    expect(
      [beats('a', 'b'), equals('a', 'b'), valueTest('a', 'mean_ms', { max: 1 })].map(describeThreshold),
    ).toEqual(['above 1.05×', 'between 0.909× and 1.1×', 'below 1 ms']);
  });
});

it("gives the original's effect only where it published every cell", () => {
  const cell = {
    scenario: 'steady',
    loadModel: 'rate',
    load: 100,
    metric: 'mean_ms',
    source: 'README',
  } as const;
  const figures: OriginalFigure[] = [
    { ...cell, variant: 'a', value: 2 },
    { ...cell, variant: 'b', value: 6 },
  ];
  expect(originalEffect(beats('a', 'b', 'mean_ms'), figures)).toBe(3);
  expect(originalEffect(beats('a', 'c', 'mean_ms'), figures)).toBeUndefined();
  expect(originalEffect(beats('a', 'b'), figures)).toBeUndefined();
});

it.each<[Status, boolean]>([
  ['ok', false],
  ['service-bound', true],
  ['generator-bound', true],
])('a capacity whose search was %s is a lower bound: %s', (status, lowerBound) => {
  const cells = [{ variant: 'a', values: { capacity_rps: [6400] }, statuses: [status] }];
  expect(summarize(buildRun({ cells }))[0]!.metrics.capacity_rps).toMatchObject({ value: 6400, lowerBound });
});
