/** Reads one metric out of a timeline. It imports no schema, which keeps zod out of a page's bundle. */
import type { Timeline } from '../format/timeline.ts';

export type Timed = [timeS: number, value: number];

export function valuesOverTime({ time_s, metrics }: Timeline, key: string): Timed[] {
  return (metrics[key] ?? []).flatMap((value, index): Timed[] =>
    value === null ? [] : [[time_s[index]!, value]],
  );
}

const riseOf = ([fromS, from]: Timed, [toS, to]: Timed): number => (to - from) / (toS - fromS);

/** A counter's rise per second, at the end of each interval. */
export function ratesOverTime(timeline: Timeline, key: string): Timed[] {
  const values = valuesOverTime(timeline, key);
  return values.slice(1).map((now, index) => [now[0], riseOf(values[index]!, now)]);
}

/** The same over the whole timeline. */
export function overallRate(timeline: Timeline, key: string): number | undefined {
  const values = valuesOverTime(timeline, key);
  return values.length > 1 ? riseOf(values[0]!, values.at(-1)!) : undefined;
}
