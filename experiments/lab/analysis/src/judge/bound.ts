/** Censored figures: those that are known only from one side, as a lower or an upper bound. */
import type { Row } from '../format/row.ts';

/** `lower`: the truth is at least the figure. `upper`: at most. `both`: bounds pull both ways, so it is unknown. */
export type Bound = 'lower' | 'upper' | 'both' | null;

export interface Reading {
  value: number;
  bound: Bound;
}

export function combine(a: Bound, b: Bound): Bound {
  return a === null || b === null || a === b ? (a ?? b) : 'both';
}

export function invert(bound: Bound): Bound {
  if (bound === 'lower') return 'upper';
  return bound === 'upper' ? 'lower' : bound;
}

export const provesAbove = (bound: Bound): boolean => bound === null || bound === 'lower';
export const provesBelow = (bound: Bound): boolean => bound === null || bound === 'upper';

export function reading(row: Row, metric: string): Reading | undefined {
  const value = row.values[metric];
  return value === undefined
    ? undefined
    : { value, bound: row.lowerBounds.includes(metric) ? 'lower' : null };
}

/** A reading that has a logarithm: zero becomes "fewer than one in the window". */
export function positiveReading(row: Row, metric: string, unit: string): Reading | undefined {
  const read = reading(row, metric);
  if (read?.value !== 0) return read;
  const window = unit.endsWith('/s') ? row.values.duration_s : 1;
  return window ? { value: 1 / window, bound: combine(read.bound, 'upper') } : undefined;
}
