/** Runs that add up, and those that never do. */
import { describe, expect, it } from 'vitest';
import { type Run, currentVerdicts, headline, historyOf, trackRecord, verdictsOf } from '../src/index.ts';
import { type RunSpec, beats, claimOf, sampleRun } from './fixtures.ts';

/** A lead of about 20%, which three such pairs cannot show, and six can. */
const NOISY = [112, 120, 128];
const [AHEAD, BEHIND] = [
  [150, 151, 149],
  [50, 51, 49],
];
const { machine, source } = sampleRun().info;
const XEON = { machine: { ...machine, cpuModel: 'Xeon' } };

function runOn(day: number, fast: number[], spec: Partial<RunSpec> = {}): Run {
  const cells = [
    { variant: 'slow', values: { throughput_rps: fast.map(() => 100) } },
    { variant: 'fast', values: { throughput_rps: fast } },
  ];
  return sampleRun({ id: `day-${day}`, startedAt: `2026-01-0${day}T00:00:00Z`, cells, ...spec });
}
const retest = (day: number, fast: number[], spec: Partial<RunSpec> = {}) =>
  runOn(day, fast, { plan: { whole: false, onlyClaims: true }, ...spec });

const asOf = (run: Run, runs: Run[]) => verdictsOf(run, { runs, original: [] })[0]!;
const today = (runs: Run[]) => currentVerdicts(headline(runs)!, { runs, original: [] })[0]!;

describe('runs add up', () => {
  it('so that a re-test settles the headline, whose own verdict stays', () => {
    const runs = [runOn(1, NOISY), retest(2, NOISY)];
    expect(headline(runs)!.run).toBe(runs[0]);
    expect(asOf(runs[0]!, runs)).toMatchObject({ verdict: 'inconclusive', restsOn: [{ run: 'day-1' }] });
    expect(today(runs)).toMatchObject({
      verdict: 'holds',
      restsOn: [
        { run: 'day-1', pairs: 3 },
        { run: 'day-2', pairs: 3 },
      ],
    });
    const { ratio, low, high } = asOf(runs[1]!, runs).tests[0]!;
    expect(today(runs).tests[0]).toMatchObject({ ratio, low, high });
  });

  it('also where the headline lost the claim to a crash', () => {
    const crashed = runOn(1, AHEAD);
    for (const row of crashed.rows.slice(3)) Object.assign(row, { status: 'crashed', values: {} });
    const runs = [crashed, retest(2, AHEAD)];
    expect([asOf(crashed, runs).verdict, today(runs).verdict]).toEqual(['not-measured', 'holds']);
  });

  it('whatever they say', () => {
    const runs = [runOn(1, AHEAD), retest(2, BEHIND)];
    expect(today(runs).verdict).toBe('inconclusive');
  });

  it('up to the newest 40 pairs, and a run that is stored twice counts once', () => {
    const many = (day: number, value: number) => runOn(day, Array<number>(18).fill(value));
    const runs = [many(1, 50), many(2, 150), many(3, 150), many(3, 150)];
    expect(today(runs).restsOn.map(({ pairs }) => pairs)).toEqual([4, 18, 18]);
  });

  const edited = (edit: (run: Run) => unknown) => () => {
    const run = runOn(1, BEHIND);
    edit(run);
    return run;
  };
  const differing = (spec: Partial<RunSpec>) => () => runOn(1, BEHIND, spec);

  it.each([
    ['another CPU model', differing(XEON)],
    ['another CPU model', differing({ machine: { ...machine, cpuFamily: 25, cpuModelNumber: 17 } })],
    ['another runner class', differing({ runner: '4-core' })],
    ['another layout of CPUs', differing({ cpuSets: { server: [0, 1], generator: [2], services: [3] } })],
    ['another method', differing({ method: 2 })],
    ['the original profile', differing({ profile: 'original' })],
    ['uncommitted code', differing({ dirty: true })],
    ['another study', differing({ plan: { experiment: 'other' } })],
    ['another test', differing({ claims: [claimOf('fast-wins', [{ ...beats('fast', 'slow'), min: 1.2 }])] })],
    ['other code', edited(({ info }) => (info.plan.variants[0]!.hash = 'edited'))],
    ['other code', edited(({ info }) => (info.plan.variants[1]!.libraries = { netty: '5' }))],
    ['other code', edited(({ info }) => (info.plan.scenarios[0]!.hash = 'edited'))],
    ['other code', edited(({ info }) => (info.builds = { slow: 'rebuilt' }))],
    ['other code', edited(({ info }) => (info.outsideInputs = { slow: 'another base' }))],
    ['other tool versions', edited(({ info }) => (info.variantVersions = { fast: { jdk: '26' } }))],
  ])('but not with %s, which is named', (why, make) => {
    const runs = [make(), runOn(2, AHEAD)];
    const result = asOf(runs[1]!, runs);
    expect(result).toMatchObject({ verdict: 'holds', restsOn: [{ run: 'day-2', pairs: 3 }] });
    const record = trackRecord(historyOf(runs), 'fast-wins', { shown: { run: runs[1]!, result } });
    expect(record.map(({ leftOut }) => leftOut)).toEqual([why, undefined]);
  });

  it('across commits, unless a local run does not say what it was built from', () => {
    const pooled = (runner: 'local' | '2-vcpu') =>
      today([1, 2].map((day) => runOn(day, NOISY, { runner, source: { ...source, commit: `c${day}` } })))
        .restsOn;
    expect([pooled('2-vcpu').length, pooled('local').length]).toEqual([2, 1]);
  });
});

describe('another CPU model', () => {
  const ARM = { machine: { ...machine, cpuModel: 'Neoverse' } };

  it.each([
    [[retest(2, AHEAD, XEON)], 'confirmed on 2 CPU models'],
    [[retest(2, AHEAD, XEON), retest(3, AHEAD, XEON), retest(4, AHEAD, ARM)], 'confirmed on 3 CPU models'],
    [[retest(2, NOISY, XEON), retest(3, NOISY, XEON)], 'confirmed on 2 CPU models'],
    [[retest(2, AHEAD, XEON), retest(3, BEHIND, ARM)], 'depends on the machine'],
    [[retest(2, NOISY, XEON)], undefined],
    [[retest(2, AHEAD)], undefined],
    [[retest(2, BEHIND, { ...XEON, method: 2 })], undefined],
    [[retest(2, BEHIND, { ...XEON, dirty: true })], undefined],
  ])('case %#', (others, confirmation) => {
    const notes = confirmation ? [confirmation] : [];
    expect(today([runOn(1, AHEAD), ...others])).toMatchObject({ verdict: 'holds', confirmation, notes });
  });
});

it.each([
  [1600, ['1.5×, against 16× in the original']],
  [70, ['1.5×, against 0.7× in the original']],
  [290, []],
])("a note gives the size against an original's %d to 100", (value, notes) => {
  const cell = {
    scenario: 'steady',
    loadModel: 'rate',
    load: 100,
    metric: 'throughput_rps',
    source: '',
  } as const;
  const original = [
    { ...cell, variant: 'fast', value },
    { ...cell, variant: 'slow', value: 100 },
  ];
  expect(verdictsOf(runOn(1, AHEAD), { runs: [], original })[0]!.notes).toEqual(notes);
});
