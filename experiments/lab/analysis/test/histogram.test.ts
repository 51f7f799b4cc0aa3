import { expect, test } from 'vitest';
import type { Histogram } from '../src/format/histogram.ts';
import { latencyBands } from '../src/summary/bands.ts';
import { pooledQuantile } from '../src/summary/pooled-quantile.ts';

const steady: Histogram = [[1, 1000]];
const stalled: Histogram = [
  [1, 900],
  [500, 100],
];

test("one process's stall shows in the pooled p99, where an average of percentiles would blur it", () => {
  const { value, low, high } = pooledQuantile([steady, steady, steady, steady, stalled], 0.99);
  expect(value).toBe(500);
  expect(low).toBeLessThan(1);
  expect(high).toBeGreaterThan(500);
});

test('a process counts by its requests', () => {
  expect(pooledQuantile([[[1, 10]], [[2, 10]], [[9, 100]]], 0.5).value).toBe(9);
});

test('processes that agree give an interval of no width', () => {
  expect(pooledQuantile([stalled, stalled, stalled], 0.95)).toEqual({ value: 500, low: 500, high: 500 });
});

test('latency bands count every request once, and an edge belongs to the slower band', () => {
  expect(latencyBands([[[799, 5]], [[800, 2]], [[1199, 2]], [[1200, 1]]])).toEqual([50, 40, 10]);
  expect(latencyBands([[]])).toBeUndefined();
});
