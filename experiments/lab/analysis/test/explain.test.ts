import { xoroshiro128plus } from 'pure-rand';
import { describe, expect, test } from 'vitest';
import {
  type Costs,
  type Run,
  costDifferences,
  describeExplanation,
  describeFound,
  explanationsOf,
  judge,
  summarize,
} from '../src/index.ts';
import { type CellSpec, beats, buildRun, claimOf } from './fixtures.ts';

/** What a profiler would give, on average, of functions with these costs. */
function profileOf(costsUs: Record<string, number>, samples = 1500): Costs & { cpuUs: number } {
  const cpuUs = Object.values(costsUs).reduce((a, b) => a + b);
  const functions = Object.entries(costsUs).map(([name, us]): [string, number] => [
    name,
    (samples * us) / cpuUs,
  ]);
  return { cpuUs, samples, functions, libraries: [] };
}

const differences = (subject: ReturnType<typeof profileOf>, base: typeof subject) =>
  costDifferences('functions', { ...subject, profiles: [subject] }, { ...base, profiles: [base] }).map(
    ({ name, subjectUs, baseUs }) => [name, Math.round(subjectUs - baseUs)],
  );

describe('the difference of two profiles', () => {
  test('is in microseconds, so a function whose share fell is not named', () => {
    expect(differences(profileOf({ old: 100, added: 100 }), profileOf({ old: 100 }))).toEqual([
      ['added', 100],
    ]);
  });

  test('puts what explains the total before what offsets it', () => {
    const [subject, base] = [profileOf({ rest: 50, a: 30, b: 25 }), profileOf({ rest: 50, gone: 40 })];
    expect(differences(subject, base)).toEqual([
      ['a', 30],
      ['b', 25],
      ['gone', -40],
    ]);
    expect(differences(base, subject)).toEqual([
      ['a', -30],
      ['b', -25],
      ['gone', 40],
    ]);
  });

  test('takes a function that moved to another file for the same', () => {
    const subject = profileOf({ 'render (b.js) [the app]': 100, 'added (b.js) [the app]': 20 });
    expect(differences(subject, profileOf({ 'render (a.js) [the app]': 100 }))).toEqual([
      ['added (b.js) [the app]', 20],
    ]);
  });

  test('names nothing that only one of several processes spent', () => {
    const usual = profileOf({ rest: 100 });
    const subject = { cpuUs: 105, profiles: [usual, usual, profileOf({ rest: 100, fluke: 15 })] };
    expect(costDifferences('functions', subject, { cpuUs: 100, profiles: [usual, usual, usual] })).toEqual(
      [],
    );
  });

  test('with sampling noise, names a planted tenth first, and next to never anything between equals', () => {
    const generator = xoroshiro128plus(1);
    const random = () => (generator.unsafeNext() >>> 0) / 2 ** 32;
    const usual = Array.from({ length: 200 }, (_, rank) => 17 / (rank + 1));
    const sampled = (costs: number[]) => {
      const cpuUs = costs.reduce((a, b) => a + b);
      const counts = costs.map(() => 0);
      for (let sample = 0; sample < 1500; sample++) {
        let at = random() * cpuUs;
        counts[costs.findIndex((us) => (at -= us) < 0)]!++;
      }
      const functions = counts.map((count, index): [string, number] => [`f${index}`, count]);
      return { cpuUs: cpuUs * (0.97 + 0.06 * random()), samples: 1500, functions, libraries: [] };
    };
    const trials = Array.from({ length: 100 }, () => sampled(usual));
    expect(trials.filter((base) => differences(sampled(usual), base).length > 0).length).toBeLessThanOrEqual(
      5,
    );
    for (const base of trials) {
      const [name, us] = differences(sampled([...usual, 10]), base)[0]!;
      expect(name).toBe('f200');
      expect(Math.abs(Number(us) - 10)).toBeLessThanOrEqual(10 / 3);
    }
  });
});

const thrice = (values: Record<string, number>) =>
  Object.fromEntries(
    Object.entries(values).map(([name, value]) => [name, [value, 1.01 * value, value / 1.01]]),
  );
const pairOf = (before: Record<string, number>, after: Record<string, number>): CellSpec[] => [
  { variant: 'before', values: thrice(before) },
  { variant: 'after', baseline: 'before', values: thrice(after) },
];
const said = (run: Run): string[] =>
  explanationsOf(run).map((each) => describeExplanation(each, run.info.plan, 3).sentences.join(' '));

describe('waiting', () => {
  const metrics = ['browse', 'pay'].flatMap((request) =>
    ['mean_ms', 'throughput_rps'].map((of) => ({
      name: `${request}_${of}`,
      about: '',
      unit: '',
      better: 'lower' as const,
      request,
      of,
    })),
  );
  const mix = { server_cpu_pct: 20, browse_throughput_rps: 90, pay_throughput_rps: 10 };
  const cells = pairOf(
    { ...mix, mean_ms: 2, browse_mean_ms: 2, pay_mean_ms: 2 },
    { ...mix, mean_ms: 7, browse_mean_ms: 2, pay_mean_ms: 52 },
  );
  const timed = (afterMs: number): Run => ({
    ...buildRun({ cells, plan: { metrics } }),
    waits: [0.1, afterMs].map((waitMs, side) => ({
      ...{ scenario: 'steady', variant: cells[side]!.variant, load: 100 },
      services: [
        { name: 'db', roundTrips: 1, waitMs: 1 },
        { name: 'bank', roundTrips: 0.1, waitMs },
      ],
    })),
  });

  test('is named with its request and its service, where the CPU is the same', () => {
    expect(said(timed(5.1))).toEqual([
      expect.stringMatching(
        /^after has a mean latency of 7 ms, against 2 ms for before\. Their CPU is the same, so the time went to waiting\. The request "pay" adds the most: it takes 52 ms, against 2 ms\. A request waits for the service "bank" for 5\.1 ms, against 0\.1 ms\./,
      ),
    ]);
  });

  test('is not blamed where the quicker side refused more requests', () => {
    const refusing = (failed: number) =>
      buildRun({
        cells: pairOf(
          { mean_ms: 2, cpu_us_per_op: 100, offered: 1000, failed },
          { mean_ms: 7, cpu_us_per_op: 100, offered: 1000, failed: 0 },
        ),
      });
    expect(said(refusing(0))).toEqual([expect.stringContaining('the time went to waiting')]);
    expect(said(refusing(300))).toEqual([]);
  });

  test.each([
    ['mean_ms', 'p99_ms', ['c']],
    ['pay_throughput_rps', 'p99_ms', ['c']],
    ['rss_mb', 'p99_ms', undefined],
    ['heap_mb', 'p99_ms', undefined],
    ['heap_mb', 'cpu_us_per_op', ['c']],
  ])('explains a claim about %s with a control about %s: %j', (metric, controlled, claims) => {
    const own = [
      { name: 'heap_mb', about: 'Heap', unit: 'MB', better: 'lower' as const },
      { name: 'pay_throughput_rps', about: 'Payments', unit: 'req/s', better: 'higher' as const },
    ];
    const tests = [{ ...beats('before', 'after', controlled), repeats: 0 }];
    const claim = claimOf('c', [beats('before', 'after', metric)], [{ role: 'context', about: '-', tests }]);
    const run = buildRun({ cells, claims: [claim], plan: { metrics: own } });
    expect(explanationsOf(run)[0]?.claims).toEqual(claims);
  });

  test('blames no service that does not account for it', () => {
    expect(said(timed(0.5))[0]).toContain('None of its services accounts for that.');
  });

  test.each([
    { mean_ms: 2.8, cpu_us_per_op: 120, server_cpu_pct: 80 },
    { mean_ms: 1000, cpu_us_per_op: 250, server_cpu_pct: 96 },
    { mean_ms: 3, cpu_us_per_op: 100, server_cpu_pct: 99 },
  ])('is not the cause where requests queue for the CPU: %j', (after) => {
    const before = { mean_ms: 2, cpu_us_per_op: 100, server_cpu_pct: 67 };
    expect(said(buildRun({ cells: pairOf(before, after) }))).toEqual([]);
  });

  test('is not the cause where a burst queues behind its own work', () => {
    const cells = pairOf(
      { mean_ms: 5, cpu_us_per_op: 100, server_cpu_pct: 10 },
      { mean_ms: 10, cpu_us_per_op: 200, server_cpu_pct: 20 },
    );
    expect(said(buildRun({ cells }))).toEqual([expect.stringContaining('waiting')]);
    expect(said(buildRun({ cells: cells.map((cell) => ({ ...cell, loadModel: 'burst' })) }))).toEqual([]);
  });
});

test.each([
  [[5, 10, 19], undefined],
  [[5, 5, 60], 60],
  [[40, 40, 40], 40],
])('windows with %j percent in collections are marked with %s', (jvm_gc_pct, expected) => {
  const cells = [
    { variant: 'full', values: { jvm_gc_pct, throughput_rps: [10, 10, 10] } },
    { variant: 'roomy', values: { throughput_rps: [90, 90, 90] } },
  ];
  const claim = { name: 'c', statement: '', original: '', tests: [beats('roomy', 'full')], controls: [] };
  const run = buildRun({ cells, claims: [claim] });
  expect(summarize(run)[0]!.collectingPct).toBe(expected);
  expect(describeFound(judge(run)[0]!.tests[0]!, run, run.info.plan)!.remarks).toEqual(
    expected ? [`For full, garbage collection paused it ${expected}% of the time.`] : [],
  );
});

test.each<[string, Costs['libraries'], string]>([
  ['another stack is compared by kind of work', [['tomcat', 3000]], 'HTTP'],
  [
    'a library that was added is named, however dear',
    [
      ['netty', 1000],
      ['bcrypt', 2000],
    ],
    'bcrypt',
  ],
])('%s', (_, libraries, named) => {
  const cells = [
    { variant: 'before', values: { cpu_us_per_op: [100, 100, 100] } },
    { variant: 'after', baseline: 'before', values: { cpu_us_per_op: [300, 300, 300] } },
  ];
  const profiles = cells.map(({ variant }, side) => ({
    ...{ scenario: 'steady', variant, load: 100, repetition: 1, samples: 3000, functions: [] },
    libraries: side ? libraries : ([['netty', 3000]] as Costs['libraries']),
    kinds: [['HTTP', 3000]] as Costs['kinds'],
  }));
  const run = { ...buildRun({ cells }), profiles };
  expect(explanationsOf(run)[0]!.isByKind).toBe(named === 'HTTP' || undefined);
  expect(describeExplanation(explanationsOf(run)[0]!, run.info.plan, 3).headline).toBe(
    `after spends 200 µs more in ${named}`,
  );
});
