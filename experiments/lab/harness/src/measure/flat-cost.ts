/** Tells when a runtime has warmed up from the one thing that any process shows: its CPU for a request. */
import type { Clock } from '../clock.ts';
import { TICK_S } from '../host/procfs.ts';

/** The cost is still falling while the last stretch is cheaper than the one before by more than this share. */
const STILL_FALLING = 0.03;
/** Readings within the shortest warm-up, which is two stretches. */
const READINGS = 6;
const LONGEST_GAP_S = 0.5;
/** A server that uses less in a stretch mostly waits. Its cost would be rounding, and moves no figure. */
const LEAST_CPU_S = 10 * TICK_S;

/** Since the load began. */
export interface Totals {
  cpuS: number;
  requests: number;
}

/** A stretch is a third of the time so far, so that a long warm-up sees a slow fall through the noise. */
function isFalling(readings: Totals[]): boolean {
  const stretch = Math.max(READINGS / 2, Math.floor(readings.length / 3));
  const [first, middle, last] = [2, 1, 0].map((back) => readings.at(-1 - back * stretch)!);
  const cost = (from: Totals, to: Totals): number => (to.cpuS - from.cpuS) / (to.requests - from.requests);
  return (
    middle!.cpuS - first!.cpuS >= LEAST_CPU_S &&
    cost(middle!, last!) < (1 - STILL_FALLING) * cost(first!, middle!)
  );
}

/** Waits, while load runs, for at least `minS`, and until the cost has not fallen twice running. False past `maxS`, or twice `minS` where that is no less. */
export async function untilCostIsFlat(
  clock: Clock,
  read: () => Promise<Totals>,
  minS: number,
  maxS: number,
): Promise<boolean> {
  const gapS = Math.min(LONGEST_GAP_S, minS / READINGS);
  const beganS = clock.nowS();
  const readings = [await read()];
  for (let flat = 0; flat < 2 || clock.nowS() - beganS < minS;) {
    if (clock.nowS() - beganS > (maxS > minS ? maxS : 2 * minS)) return false;
    await clock.sleep(gapS);
    readings.push(await read());
    flat = readings.length <= READINGS || isFalling(readings) ? 0 : flat + 1;
  }
  return true;
}
