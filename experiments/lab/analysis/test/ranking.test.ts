/** Ranks from runs whose true order is known. */
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { type Run, describeRank, describeRatio, headline, rankingOf } from '../src/index.ts';
import { type CellSpec, type RunSpec, buildRun } from './fixtures.ts';

const ranking = { baseline: 'base', columns: [{ scenario: 'steady', load: 100, metric: 'cpu_us_per_op' }] };
/** The host's speed in each repetition, which all variants share. */
const DRIFT = [1, 1.4, 0.8, 1.2, 0.9];
const JITTER = [0.01, -0.02, 0.02, 0, -0.01];

const costing = (variant: string, us: number, turn = 0, more: Partial<CellSpec> = {}): CellSpec => ({
  variant,
  baseline: variant === 'base' ? undefined : 'base',
  ...more,
  values: {
    cpu_us_per_op: DRIFT.map((speed, at) => us * speed * (1 + JITTER[(at + turn) % 5]!)),
    ...more.values,
  },
});
const runOf = (cells: CellSpec[], { plan, ...spec }: Partial<RunSpec> = {}) =>
  buildRun({ cells, ...spec, plan: { ranking, ...plan } });
const later = (cells: CellSpec[], spec: Partial<RunSpec> = {}) =>
  runOf(cells, { id: 'run-2', startedAt: '2026-02-01T00:00:00Z', plan: { whole: false }, ...spec });

function tableOf(...runs: Run[]) {
  const { variants } = rankingOf(headline(runs)!, runs)!;
  return variants.map(
    ({ variant, cells: [cell] }) =>
      `${variant} ${describeRank(variants, 0, cell!) || describeRatio(cell!, false)}`,
  );
}

const MAIN = runOf([
  costing('base', 100),
  costing('dear', 120, 1),
  costing('twin', 100.5, 2),
  costing('cheap', 50, 3),
]);

test('a drift that is larger than the gaps hides none of them, and twins share a rank', () => {
  expect(tableOf(MAIN)).toEqual(['cheap 1', 'base =2', 'twin =2', 'dear 4']);
  const { ratio } = rankingOf({ run: MAIN, supplements: [] })!.variants.at(-1)!.cells[0]!;
  expect([ratio!.low! > 1.1, ratio!.value, ratio!.high! < 1.3]).toEqual([true, expect.closeTo(1.2, 2), true]);
});

test('where more is better, the largest comes first', () => {
  const rate = (variant: string, rps: number) => ({
    variant,
    loadModel: 'users' as const,
    values: { throughput_rps: DRIFT.map((speed) => rps * speed) },
  });
  const columns = [{ ...ranking.columns[0]!, metric: 'throughput_rps' }];
  expect(
    tableOf(runOf([rate('base', 100), rate('quick', 300)], { plan: { ranking: { ...ranking, columns } } })),
  ).toEqual(['quick 1', 'base 2']);
});

test('a variant from a machine that is three times as slow joins by its ratio to the baseline', () => {
  const machine = { ...MAIN.info.machine, cpuModel: 'Slow CPU' };
  const added = later([costing('base', 300), costing('new', 225, 1)], { machine });
  expect(tableOf(MAIN, added)).toEqual(['cheap 1', 'new 2', 'base =3', 'twin =3', 'dear 5']);
  expect(rankingOf(headline([MAIN, added])!)!.variants[1]!.joined).toEqual({
    run: 'run-2',
    cpuModel: 'Slow CPU',
  });
});

test('one pair gives a place in the order, and no rank', () => {
  const once = (variant: string, us: number) => ({
    variant,
    baseline: 'base',
    values: { cpu_us_per_op: [us] },
  });
  expect(
    tableOf(MAIN, later([once('base', 100), once('new', 75)], { profile: 'quick' })).slice(0, 3),
  ).toEqual(['cheap 1', 'new 0.75×', 'base =2']);
});

const each = (value: number) => DRIFT.map(() => value);

test.each<[string, Partial<CellSpec>]>([
  ['failed', { statuses: ['ok', 'wrong-replies'] }],
  ['failed', { statuses: ['ok', 'ok', 'crashed'] }],
  ['overloaded', { values: { throughput_rps: each(50), unfinished: each(500) } }],
  ['failed more requests', { values: { throughput_rps: each(50), failed: each(500) } }],
])('a variant that is cheap and %s comes last, and takes no rank from another', (words, fault) => {
  expect(tableOf(runOf([costing('bad', 10, 1, fault), costing('base', 100)]))).toEqual([
    'base 1',
    `bad ${words}`,
  ]);
});

test('a gap of under 1% makes no rank, however steady it is', () => {
  expect(tableOf(runOf([costing('base', 100), costing('near', 100.5), costing('off', 102)]))).toEqual([
    'base =1',
    'near =1',
    'off 3',
  ]);
});

test('a variant that falls behind after its start is still ranked by its first reply', () => {
  const columns = [{ ...ranking.columns[0]!, metric: 'first_reply_s' }];
  const metrics = [{ name: 'first_reply_s', about: 'First reply', unit: 's', better: 'lower' as const }];
  const values = { first_reply_s: each(7), throughput_rps: each(50), unfinished: each(500) };
  const cells = [
    costing('base', 1, 0, { values: { first_reply_s: DRIFT } }),
    costing('slow', 1, 0, { values }),
  ];
  expect(tableOf(runOf(cells, { plan: { metrics, ranking: { ...ranking, columns } } }))).toEqual([
    'base 1',
    'slow 2',
  ]);
});

test('a variant that never started in a later run is shown as failed', () => {
  const added = later([
    costing('base', 100),
    costing('new', 1, 1, { statuses: DRIFT.map(() => 'crashed' as const) }),
  ]);
  expect(tableOf(MAIN, added).at(-1)).toBe('new failed');
});

test('a bound beats nothing on the side that it leaves open', () => {
  const atLeast = costing('unsure', 50, 1, { lowerBounds: ['cpu_us_per_op'] });
  expect(tableOf(runOf([costing('base', 100), atLeast]))).toEqual(['unsure =1', 'base =1']);
});

test('a variant that is dearer in every repetition never has the better rank', () => {
  fc.assert(
    fc.property(fc.array(fc.integer({ min: 50, max: 200 }), { minLength: 2, maxLength: 5 }), (costs) => {
      const run = runOf([costing('base', 100, 1), ...costs.map((us, index) => costing(`v${index}`, us))]);
      const ranks = rankingOf({ run, supplements: [] })!
        .variants.filter(({ variant }) => variant !== 'base')
        .map(({ cells }) => cells[0]!.rank!);
      expect(ranks).toEqual(ranks.toSorted());
    }),
    { seed: 1, numRuns: 30 },
  );
});
