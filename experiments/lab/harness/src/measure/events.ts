/** What a scenario makes happen during its window, and how long a server takes to get over it. */
import { type Timeline, valuesOverTime } from '#analysis';
import type { Clock } from '../clock.ts';
import type { Generator } from '../load/generator.ts';
import { RECOVERED_SHARE } from '../method.ts';
import type { Target } from './target.ts';

/** Their times count from now. */
export async function playEvents(
  clock: Clock,
  { cell: { timing, load }, deployment }: Target,
  generator: Generator,
): Promise<void> {
  const beganS = clock.nowS();
  for (const { atS, rateFactor, post } of timing.events ?? []) {
    await clock.sleep(beganS + atS - clock.nowS());
    if (rateFactor) await generator.setRate(load * rateFactor);
    if (post) await deployment.post(`the path of the event at ${atS} s`, post.path, post.service);
  }
}

/** From `fromS` to the end of the last second that went badly. If the window ended on one, that is a lower bound. */
export function recoveryOf(timeline: Timeline, fromS: number): { seconds: number; atLeast: boolean } {
  const [ok, failed, onTime] = ['client_ok', 'client_failed', 'client_on_time'].map((key) =>
    valuesOverTime(timeline, key).map(([, count], index, all) => count - (all[index - 1]?.[1] ?? count)),
  ) as [number[], number[], number[]];
  const wentBadly = (index: number): boolean =>
    index > 0 && onTime[index]! < RECOVERED_SHARE * Math.max(1, ok[index]! + failed[index]!);
  const last = timeline.time_s.findLastIndex((_, index) => wentBadly(index));
  return {
    seconds: Math.max(0, Math.round((timeline.time_s[last] ?? 0) - fromS)),
    atLeast: last === timeline.time_s.length - 1,
  };
}
