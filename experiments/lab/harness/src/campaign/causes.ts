/** What a run keeps of why a variant failed. */
import { MAX_CAUSES, MAX_CAUSE_CHARS, type RowCause, isFailed } from '#analysis';
import { anonymous } from '../anonymous.ts';
import type { Measurement } from '../measure/row.ts';

const MOST_CHARS = { sentence: 500, logLine: 300 };
const STACK_FRAME = /^[\s|]*at \S/;

const clipped = (line: string, most: number): string =>
  line.length > most ? `${line.slice(0, most - 1)}…` : line;

/** Masked before it is cut, since half a secret is not recognized. A long log loses stack frames, then its start. */
export function storableCause(problem: string): string {
  const [first = '', ...rest] = anonymous(problem).split('\n');
  const log = rest.map((line) => clipped(line, MOST_CHARS.logLine));
  const whole = (): string => [clipped(first, MOST_CHARS.sentence), ...log].join('\n');
  while (whole().length > MAX_CAUSE_CHARS) {
    const frame = log.findLastIndex((line) => STACK_FRAME.test(line));
    log.splice(Math.max(0, frame), 1);
  }
  return whole();
}

/** If there are too many, those of later repetitions go. */
export function causesOf(measurements: Measurement[]): RowCause[] {
  return measurements
    .filter(({ row, problem }) => problem && isFailed(row.status))
    .sort((a, b) => a.row.repetition - b.row.repetition)
    .slice(0, MAX_CAUSES)
    .map(({ row: { scenario, variant, load, repetition }, problem }) => ({
      ...{ scenario, variant, load, repetition },
      cause: storableCause(problem!),
    }));
}
