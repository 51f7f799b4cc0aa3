import { expect, it } from 'vitest';
import { headline, headlines, type Run, type Status } from '../src/index.ts';
import { sampleRun, type CellSpec, type RunSpec } from './fixtures.ts';

function runOn(day: number, spec: Partial<RunSpec> = {}): Run {
  return sampleRun({ id: `day-${day}`, startedAt: `2026-01-0${day}T00:00:00Z`, ...spec });
}

function cell(variant: string, value: number, statuses: Status[] = []): CellSpec {
  return { variant, baseline: 'slow', values: { throughput_rps: Array(5).fill(value) }, statuses };
}

const crashing = (times: number): Partial<RunSpec> => ({
  cells: [cell('slow', 100), cell('fast', 200, Array(times).fill('crashed'))],
});

it('is the newest clean, whole, standard run', () => {
  expect(headline([runOn(1), runOn(3), runOn(2)])).toMatchObject({
    run: { info: { id: 'day-3' } },
    caveats: [],
  });
  expect(headline([])).toBeUndefined();
});

it.each<[Partial<RunSpec>, string]>([
  [{ dirty: true }, 'uncommitted changes'],
  [{ profile: 'quick' }, 'quick profile: provisional'],
  [{ profile: 'original' }, 'original profile'],
  [{ plan: { whole: false } }, 'partial'],
  [crashing(3), 'lost a claim to a crash'],
  [crashing(5), 'lost a claim to a crash'],
])(
  'passes over a newer run with a caveat, and labels it when it is all there is, case %#',
  (spec, caveat) => {
    const flawed = runOn(2, spec);
    expect(headline([runOn(1), flawed])?.run.info.id).toBe('day-1');
    expect(headline([flawed, runOn(3, { profile: 'smoke' })])).toMatchObject({
      run: flawed,
      caveats: [caveat],
    });
  },
);

it('accepts a crash that cost no claim', () => {
  expect(headline([runOn(1), runOn(2, crashing(2))])).toMatchObject({
    run: { info: { id: 'day-2' } },
    caveats: [],
  });
});

it('adds a missing variant from its newest partial run, beside its baseline', () => {
  const partial = { plan: { whole: false }, cells: [cell('slow', 100), cell('fast', 200), cell('new', 300)] };
  const runs = [runOn(1), runOn(2, partial), runOn(3, partial), runOn(4, { ...partial, profile: 'smoke' })];
  expect(headline(runs)?.supplements).toEqual([{ run: runs[2], variants: ['new', 'slow'] }]);
});

it('keeps studies and runners apart', () => {
  const runs = [runOn(1), runOn(2, { runner: '4-core' }), runOn(3, { plan: { experiment: 'another' } })];
  expect(headlines(runs).map(({ run }) => run.info.id)).toEqual(['day-3', 'day-1', 'day-2']);
});
