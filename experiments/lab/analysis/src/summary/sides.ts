/** The absolute figures behind a test's ratio. */
import { type CellName, cellKey } from '../format/cell.ts';
import type { Row, Status } from '../format/row.ts';
import { boundOf, statusFor } from '../judge/flags.ts';
import type { TestResult } from '../judge/judge-test.ts';
import { typicalInterval } from '../judge/statistics.ts';

export interface Side extends CellName {
  value: number;
  /** Some requests had not finished. */
  atLeast: boolean;
  /** In some repetition. The value is then the plain mean. */
  hasZero: boolean;
  /** The flag that makes this side only a lower or an upper bound. */
  flag?: Status;
}

/**
 * One for each of the test's terms, or none where it has no pair. Each is the geometric mean of the repetitions
 * that the test was judged on, so the figures divide to its ratio. A cell's summary may hold more repetitions.
 */
export function sidesOf({ terms, metric, repetitions }: TestResult, rows: readonly Row[]): Side[] {
  if (repetitions.length === 0) return [];
  return terms.map(({ scenario, variant, load }) => {
    const cell = { scenario, variant, load };
    const own = rows.filter((row) => repetitions.includes(row.repetition) && cellKey(row) === cellKey(cell));
    const values = own.flatMap((row) => row.values[metric] ?? []);
    const flagged = own.find((row) => boundOf(row, metric, 'higher') !== null);
    return {
      ...cell,
      value: values.length > 0 ? typicalInterval(values).value : NaN,
      atLeast: own.some(({ lowerBounds }) => lowerBounds.includes(metric)),
      hasZero: values.includes(0),
      flag: flagged && statusFor(flagged, metric),
    };
  });
}
