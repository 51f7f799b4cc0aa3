import { expect, test } from 'vitest';
import { type Status, type Test, describeFound, judge, summarize } from '../src/index.ts';
import { type CellSpec, beats, buildRun, claimOf, equals, valueTest } from './fixtures.ts';

const cell = (variant: string, metric: string, values: number[], statuses: Status[] = []): CellSpec => ({
  variant,
  loadModel: 'users',
  values: { [metric]: values },
  statuses,
});
const rps = (variant: string, values: number[], statuses?: Status[]) =>
  cell(variant, 'throughput_rps', values, statuses);
const thrice = (value: number): number[] => [value, value, value];

function found(tested: Test, ...cells: CellSpec[]) {
  const run = buildRun({ cells, claims: [claimOf('claim', [tested])] });
  run.info.plan.variants[0]!.label = 'a cache';
  const { figures, change, remarks } = describeFound(judge(run)[0]!.tests[0]!, run, run.info.plan)!;
  return { figures: figures.replaceAll('\u00a0', ' '), ...change, remarks: remarks.join(' ') };
}

test('both figures come first', () => {
  expect(found(beats('a', 'b'), rps('a', [175, 176, 177]), rps('b', thrice(100)))).toEqual({
    figures: 'throughput was 176 req/s for a cache, against 100 req/s for b',
    words: '76% higher',
    interval: '+73% to +79%',
    remarks: '',
  });
});

test("a side has its chart's figure, and a remark has those that divide to the ratio", () => {
  const cells = [rps('a', [200, 200, 200, 300, 300, 300]), rps('b', thrice(100))];
  const { value } = summarize(buildRun({ cells }))[0]!.metrics.throughput_rps!;
  expect(value).toBeCloseTo(245, 0);
  expect(found(beats('a', 'b'), ...cells)).toMatchObject({
    figures: 'throughput was 240 req/s for a cache, against 100 req/s for b',
    words: '2 times as high',
    remarks: expect.stringMatching(/the 3 repetitions side by side: 200\sreq\/s against 100\sreq\/s\.$/),
  });
});

test('percentiles that do not divide to the ratio are not offered as its source', () => {
  const cells = [cell('a', 'p50_ms', [100, 100, 25, 100, 100]), cell('b', 'p50_ms', thrice(100))];
  expect(found(beats('a', 'b', 'p50_ms'), ...cells).remarks).toContain(
    'not quite that of these rounded figures',
  );
});

test('figures that divide to the ratio only before they are rounded say so too', () => {
  expect(found(beats('a', 'b'), rps('a', [460, 575.5, 720]), rps('b', [84, 104.9, 131]))).toMatchObject({
    figures: 'throughput was 580 req/s for a cache, against 100 req/s for b',
    words: '5.49 times as high',
    remarks: expect.stringContaining('not quite that of these rounded figures'),
  });
});

test.each([
  ['throughput_rps', 410, '4.1 times as high'],
  ['throughput_rps', 80, '20% lower'],
  ['throughput_rps', 100, 'the same'],
  ['mean_ms', 80, '20% lower'],
  ['mean_ms', 25, 'lower by a factor of 4'],
  ['mean_ms', 150, '50% higher'],
])('%s of %d against 100 is %s', (metric, value, words) => {
  expect(
    found(beats('a', 'b', metric), cell('a', metric, thrice(value)), cell('b', metric, thrice(100))).words,
  ).toBe(words);
});

test('a held-back subject gives a bound, and says what ran out', () => {
  const held = Array<Status>(3).fill('service-bound');
  expect(found(beats('a', 'b'), rps('a', thrice(80), held), rps('b', thrice(100)))).toMatchObject({
    words: 'at most 20% lower',
    isBound: true,
    remarks:
      'For a cache, the database or service behind the server was at its limit. So this machine could not decide it.',
  });
  expect(found(beats('a', 'b'), rps('a', thrice(150), held), rps('b', thrice(100))).words).toBe(
    'at least 50% higher',
  );
});

test('a full network link is named, like any other limit', () => {
  const held = Array<Status>(3).fill('link-bound');
  expect(found(beats('a', 'b'), rps('a', thrice(150), held), rps('b', thrice(100))).remarks).toBe(
    'For a cache, the network between two hosts was the limit.',
  );
});

test('two changes are each given, and then how far they differ', () => {
  const [first, second] = [beats('a', 'b'), beats('d', 'c')];
  const cells = Object.entries({ a: 90, b: 100, c: 30, d: 100 }).map(([name, value]) =>
    rps(name, thrice(value)),
  );
  const [d, c] = second.terms;
  expect(found({ ...first, terms: [...first.terms, c!, d!] }, ...cells)).toMatchObject({
    figures:
      'throughput went from 100 req/s for b to 90 req/s for a cache, and from 100 req/s for d to 30 req/s for c',
    words: 'the two changes differ by a factor of 3',
  });
});

test('a repetition of zero leaves both figures, and no ratio', () => {
  expect(found(beats('a', 'b'), rps('a', thrice(1000)), rps('b', [300, 0, 150]))).toEqual({
    figures: 'throughput was 1,000 req/s for a cache, against 150 req/s for b',
    remarks:
      'For b, this figure was zero in a repetition, so the size of the ratio means nothing. So the test could not decide it.',
  });
});

test('a test that does not pass says what the claim needs', () => {
  const base = rps('b', thrice(100));
  expect(found(beats('a', 'b'), rps('a', thrice(102)), base).remarks).toBe(
    'To hold, the claim needs a lead of over 5%.',
  );
  expect(found(equals('a', 'b'), rps('a', [90, 110, 130]), base).remarks).toBe(
    'The claim needs the two to be within 10%, and the measurements are too noisy to tell.',
  );
  expect(found(valueTest('a', 'mean_ms', { max: 1 }), cell('a', 'mean_ms', thrice(2)))).toEqual({
    figures: 'mean latency was 2 ms for a cache (interval: 2 to 2)',
    remarks: 'To hold, the claim needs it to be below 1 ms.',
  });
});
