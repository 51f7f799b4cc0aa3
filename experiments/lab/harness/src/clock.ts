/** The time that the engine goes by. Tests pass in a simulated one. */
import { setTimeout as sleep } from 'node:timers/promises';

export interface Clock {
  nowS(): number;
  /** Rounded up to a millisecond, and never less than one. */
  sleep(seconds: number): Promise<void>;
}

export const REAL_CLOCK: Clock = {
  nowS: () => performance.now() / 1000,
  sleep: (seconds) => sleep(Math.max(1, Math.ceil(1000 * seconds))),
};

/** Asks every `everyS` until the answer is true. False if `patienceS` ran out first. */
export async function until(
  clock: Clock,
  { everyS, patienceS }: { everyS: number; patienceS: number },
  isTrue: () => Promise<boolean>,
): Promise<boolean> {
  const deadlineS = clock.nowS() + patienceS;
  while (clock.nowS() < deadlineS) {
    if (await isTrue()) return true;
    await clock.sleep(Math.min(everyS, deadlineS - clock.nowS()));
  }
  return false;
}
