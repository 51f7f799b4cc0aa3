import { expect, it } from 'vitest';
import { compareRuns, type Run } from '../src/index.ts';
import { buildRun, sampleRun, type CellSpec } from './fixtures.ts';

const cell = (variant: string, values: number[]): CellSpec => ({
  variant,
  values: { throughput_rps: values },
});
const runOf = (values: number[], others: CellSpec[] = []): Run =>
  buildRun({ cells: [cell('a', values), ...others] });
const changeOf = (a: Run, b: Run): string | undefined => compareRuns(a, b).metrics[0]?.change;
const STEADY = [999, 1000, 1001, 1000, 1000];

it.each([
  [[1199, 1200, 1201, 1200, 1200], 'better'],
  [[799, 800, 801, 800, 800], 'worse'],
  [[0, 0, 0, 0, 0], 'worse'],
  [[1029, 1030, 1031, 1030, 1030], 'within-noise'],
  [[700, 1900, 1200, 900, 1500], 'within-noise'],
  [[5000], 'too-few'],
])('calls %j against 1,000 %s', (values, change) => {
  expect(changeOf(runOf(STEADY), runOf(values))).toBe(change);
});

it('asks for more evidence when more cells are compared', () => {
  const moved = [1060, 1080, 1100, 1120, 1140];
  const many = Array.from({ length: 40 }, (_, index) => cell(`other-${index}`, STEADY));
  expect(changeOf(runOf(STEADY), runOf(moved))).toBe('better');
  expect(changeOf(runOf(STEADY, many), runOf(moved, many))).toBe('within-noise');
});

it('lists flipped verdicts, lone and flagged cells, and differences of environment', () => {
  const later = sampleRun({
    cells: [cell('slow', STEADY), cell('fast', STEADY), cell('new', STEADY)],
    versions: { node: '22' },
  });
  later.info.plan.variants[0]!.hash = 'edited';
  expect(compareRuns(sampleRun(), later)).toMatchObject({
    flips: [{ claim: 'fast-wins', a: 'holds', b: 'does-not-hold' }],
    onlyInA: [],
    onlyInB: [{ variant: 'new' }],
    environment: [
      { what: 'version of node', a: '20.19.0', b: '22' },
      { what: 'inputs of variant slow', a: 'hash-slow', b: 'edited' },
    ],
  });
  const crashed = buildRun({ cells: [{ ...cell('a', [1]), statuses: ['crashed'] }] });
  expect(compareRuns(runOf(STEADY), crashed)).toMatchObject({
    metrics: [],
    flagged: [{ a: 'ok', b: 'crashed' }],
  });
});
