import { expect, it } from 'vitest';
import { type CellSpec, beats, claimOf, filesOf, sampleRun } from '../../analysis/test/fixtures.ts';
import { report, type ReportOptions } from '../src/cli/report.ts';
import { UsageError } from '../src/errors.ts';
import { dataFolder, printed } from './data-folder.ts';

const FILES = filesOf(sampleRun());
const ORIGINAL = {
  'original/demo.csv': `scenario,variant,load_model,load,metric,value,source
steady,fast,rate,100,throughput_rps,600,README
steady,slow,rate,100,throughput_rps,200,README
`,
};

function output(data: string, format: ReportOptions['format'] = 'text', study?: string): string {
  const { status, stdout } = printed(() => report(study, { data, format }, []));
  expect(status).toBe(0);
  return stdout;
}

it("prints figures, verdicts and the original's effect", () => {
  const text = output(dataFolder(FILES, ORIGINAL));
  expect(text).toMatch(/fast +100 +5 +1,500 /);
  expect(text).toContain('fast-wins: Holds');
  expect(text).toContain('1.5× (1.48 to 1.52); needs above 1.05×; n = 5; the original, on its hardware: 3×');
  expect(output(dataFolder(FILES), 'markdown')).toContain('| fast | 100 | 5 | 1,500 |');
});

it('prints one JSON object for each claim', () => {
  const figures = { ratio: expect.closeTo(1.5), low: expect.closeTo(1.48), high: expect.closeTo(1.52) };
  expect(JSON.parse(output(dataFolder(FILES), 'json'))).toMatchObject([
    { experiment: 'demo', claim: 'fast-wins', runner: '2-vcpu', verdict: 'holds', tests: [figures] },
  ]);
});

it('marks a quick run, its bounds and its supplements, and gives no verdict', () => {
  const cells = [{ variant: 'new', values: { mean_ms: [900] }, lowerBounds: ['mean_ms'] }];
  const partial = sampleRun({ id: 'run-2', profile: 'quick', cells, plan: { whole: false } });
  const text = output(dataFolder(filesOf(sampleRun({ profile: 'quick' })), filesOf(partial)));
  expect(text).toMatch(/provisional.*not judged.*From another run: new.*partial.*≥900/s);
  expect(text).not.toContain('Holds');
});

it("is not stopped by another study's damaged run", () => {
  expect(output(dataFolder(FILES, { 'runs/other/local/x/run.json': '{' }), 'text', 'demo')).toContain(
    'Holds',
  );
});

it('says so when a known study has no runs', () => {
  const result = printed(() => report('other', { data: dataFolder(FILES), format: 'json' }, ['other']));
  expect(result).toMatchObject({
    status: 0,
    stdout: '[]',
    stderr: expect.stringContaining('No runs of other'),
  });
});

it('refuses an unknown study or folder with the nearest name', () => {
  const data = dataFolder(FILES);
  expect(() => report('dmeo', { data, format: 'text' }, ['other'])).toThrow('Did you mean "demo"?');
  expect(() => report(undefined, { data: `${data}/run`, format: 'text' }, [])).toThrow(UsageError);
});

it('gives each claim its track record, and says that a headline has an older method', () => {
  const { machine } = sampleRun().info;
  const retest = sampleRun({
    ...{ id: 'run-2', startedAt: '2026-02-01T00:00:00Z', method: 6, plan: { whole: false } },
    machine: { ...machine, cpuModel: 'Other CPU', cpuFamily: 25, cpuModelNumber: 17 },
    cells: ['fast', 'slow'].map((variant) => ({ variant, values: { throughput_rps: [100, 100, 100] } })),
  });
  const quick = sampleRun({ id: 'run-3', profile: 'quick' });
  const data = dataFolder({ ...FILES, ...filesOf(retest), ...filesOf(quick) });
  const [headline, record] = output(data).split('Track record');
  expect(headline).toMatch(/Run run-1 [^]*Measured by an older method: version 1,/);
  expect(
    record!
      .trim()
      .split('\n')
      .slice(1)
      .map((line) => line.trim().split(/ {2,}/)),
  ).toEqual([
    ['fast-wins', 'run-1', '2-vcpu', 'Test CPU', '1', '1.5× (1.48 to 1.52)', 'Holds', 'yes'],
    [
      'fast-wins',
      'run-2',
      '2-vcpu',
      'Other CPU, family 25 model 17',
      '6',
      '1× (1 to 1)',
      'Does not hold',
      'no: another method',
    ],
  ]);
});

const pair = (fast: number, more: Partial<CellSpec> = {}, variant = 'fast'): CellSpec[] => [
  { variant: 'slow', values: { throughput_rps: [100, 100, 100] } },
  { variant, baseline: 'slow', values: { throughput_rps: [fast, fast, fast] }, ...more },
];

it('gives the figures of a run whose every pair is noisy, marked, and no verdict from them', () => {
  const run = sampleRun({ cells: pair(200, { statuses: ['noisy', 'noisy', 'noisy'] }) });
  run.info.variantsAsked = ['fast'];
  const data = dataFolder(filesOf(run));
  const text = output(data);
  expect(text).toMatch(/fast \/ slow +steady +100 +2× \[noisy\] +1× \[noisy\] +1× \[noisy\] +0$/m);
  expect(text).toContain('[noisy]: no pair was sound, as the machine was noisy.');
  expect(text).toMatch(/fast-wins: Inconclusive[^]*fast beats slow: 2× \[noisy\]/);
  expect(JSON.parse(output(data, 'json'))).toMatchObject([
    {
      verdict: 'inconclusive',
      tests: [{ ratio: null, disturbed: { ratio: expect.closeTo(2), flags: ['noisy'] } }],
    },
  ]);
});

it('says why a ratio has no figure', () => {
  const cells = pair(200, { statuses: ['crashed', 'crashed', 'crashed'] });
  expect(output(dataFolder(filesOf(sampleRun({ cells, claims: [] }))))).toContain(
    'No figure for fast / slow: "fast" in "steady" at load 100 crashed.',
  );
});

it('gives the ratios of a quick run, whose claims give none', () => {
  const run = sampleRun({ cells: pair(200), profile: 'quick' });
  expect(output(dataFolder(filesOf(run)))).toMatch(/fast \/ slow +steady +100 +2×/);
});

it('leads with a changed build, and keeps the figures and verdicts of the rest', () => {
  const claims = ['fast', 'third'].map((name) => claimOf(`${name}-wins`, [beats(name, 'slow')]));
  const whole = sampleRun({ runner: 'local', claims, cells: [...pair(200), pair(300, {}, 'third')[1]!] });
  const again = sampleRun({
    ...{ id: 'run-2', startedAt: '2026-02-01T00:00:00Z', runner: 'local', profile: 'quick' },
    ...{ claims, cells: pair(50), plan: { whole: false } },
  });
  again.info.plan.variants[1]!.hash = 'changed';
  const data = dataFolder(filesOf(whole), filesOf(again));
  const text = output(data).split('Track record')[0]!;
  expect([...text.matchAll(/(\w+ \/ slow) +steady +100 +(\S+)/g)].map((match) => match.slice(1))).toEqual([
    ['fast / slow', '0.5×'],
    ['third / slow', '3×'],
  ]);
  expect(text.match(/\S+: Holds/g)).toEqual(['third-wins: Holds']);
  expect(JSON.parse(output(data, 'json'))).toMatchObject([
    { claim: 'fast-wins', run: 'run-2', verdict: 'not-measured' },
    { claim: 'third-wins', run: 'run-1', verdict: 'holds' },
  ]);
});
