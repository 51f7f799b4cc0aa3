export interface Axis {
  scale: 'linear' | 'log';
  domain: [number, number];
  ticks: number[];
}

/** Past this ratio between the largest and the smallest value, a linear axis flattens the small ones. */
const WIDE_RATIO = 25;

export function spansWidely(values: number[]): boolean {
  const positive = values.filter((value) => value > 0);
  return positive.length > 0 && Math.max(...positive) / Math.min(...positive) > WIDE_RATIO;
}

/** Removes the binary noise of 3 × 0.1. */
function tidy(value: number): number {
  return Number(value.toPrecision(12));
}

/** From zero, so that the height of a point is its size. */
function linearAxis(values: number[]): Axis {
  const top = Math.max(0, ...values) || 1;
  const magnitude = 10 ** Math.floor(Math.log10(top / 5));
  const step = magnitude * ([1, 2, 5].find((factor) => top / (factor * magnitude) <= 6) ?? 10);
  const steps = Math.ceil(tidy(top / step));
  const ticks = Array.from({ length: steps + 1 }, (_, index) => tidy(index * step));
  return { scale: 'linear', domain: [0, tidy(steps * step)], ticks };
}

function logAxis(values: number[]): Axis {
  const [least, most] = [Math.min(...values), Math.max(...values)];
  const first = Math.floor(Math.log10(least)) - 1;
  const decades = Array.from(
    { length: Math.ceil(Math.log10(most)) - first + 2 },
    (_, index) => first + index,
  );
  const round = decades.flatMap((power) => [1, 2, 5].map((factor) => tidy(factor * 10 ** power)));
  const low = round.findLast((tick) => tick <= least && tick < most) ?? least;
  const high = round.find((tick) => tick >= most && tick > least) ?? most;
  const ticks = high / low > 500 ? decades.map((power) => tidy(10 ** power)) : round;
  return { scale: 'log', domain: [low, high], ticks: ticks.filter((tick) => tick >= low && tick <= high) };
}

/** A log axis has no place for zero, and falls back to a linear one when there is nothing else. */
export function axisFor(values: number[], log: boolean): Axis {
  const positive = values.filter((value) => value > 0);
  return log && positive.length > 0 ? logAxis(positive) : linearAxis(values);
}

/** A tick for each place, and no room beyond them. */
export function namedAxis(places: number[], log: boolean): Axis {
  const [first, last] = [Math.min(...places), Math.max(...places)];
  return {
    scale: log ? 'log' : 'linear',
    domain: first < last ? [first, last] : [first / 2, first * 1.5],
    ticks: places,
  };
}

const compact = new Intl.NumberFormat('en-US', { notation: 'compact', maximumSignificantDigits: 4 });

export function tickLabel(value: number): string {
  return compact.format(value).replace('K', 'k');
}
