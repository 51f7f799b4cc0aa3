/** A claim as one mark on a scale that all claims share. */
import type { Amount, ClaimView, TestView } from './types.ts';

const [LEAST, MOST] = [0.1, 100];
export const TICKS = [0.1, 1, 10, 100];

export interface Mark {
  /** The test that it stands for. */
  test: TestView;
  ours?: Amount;
  original?: number;
  /** The claim needs a ratio between these. */
  min?: number;
  max?: number;
}

/** From 0 to 100, on a log scale that stops at its ends. Rounded, so that a browser draws what the build did. */
export function placeOf(ratio: number): number {
  const place = Math.log(Math.min(Math.max(ratio, LEAST), MOST) / LEAST) / Math.log(MOST / LEAST);
  return Math.round(1000 * place) / 10;
}

/** A value, such as a latency, becomes the factor by which it lies inside its limit. */
function againstLimit({ amount, originalValue, min, max }: TestView): Omit<Mark, 'test'> {
  const turn = (value?: number): number | undefined =>
    value === undefined ? undefined : max === undefined ? value / min! : max / value;
  const ends = [turn(amount?.low), turn(amount?.high)];
  const [low, high] = max === undefined ? ends : ends.toReversed();
  return {
    ours: amount && { value: turn(amount.value)!, low, high },
    original: turn(originalValue),
    min: 1,
    max: min && max && max / min,
  };
}

/** Of the test that settles the verdict: the first that fails, or else the first left open, or else the first. */
export function markOf({ tests }: ClaimView): Mark {
  const having = (outcome: TestView['outcome']) => tests.find((each) => each.outcome === outcome);
  const test = having('fails') ?? having('undecided') ?? tests[0]!;
  const { kind, amount, originalValue, min, max } = test;
  return { test, ...(kind === 'value' ? againstLimit(test) : { ours: amount, original: originalValue, min, max }) };
}
