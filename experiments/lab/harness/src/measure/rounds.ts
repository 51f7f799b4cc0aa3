/** The two loops that every way of measuring is made of: taking turns, and measuring again after a disturbance. */
import { shuffle } from 'simple-statistics';
import { JIT_QUIET_PCT, MOST_WINDOWS } from '../method.ts';

/** Round after round, each lane that is not done gets a turn, in shuffled order. The host's drift so falls on all alike. */
export async function interleave<Lane>(
  lanes: Lane[],
  isDone: (lane: Lane) => boolean,
  giveTurn: (lane: Lane, round: Lane[]) => Promise<unknown>,
): Promise<void> {
  for (let round; (round = lanes.filter((lane) => !isDone(lane))).length > 0;)
    for (const lane of shuffle(round)) await giveTurn(lane, round);
}

export const isCompiling = (jitS: number, wallS: number): boolean => (100 * jitS) / wallS >= JIT_QUIET_PCT;

export interface Attempt {
  /** What got in the way. It is told from the machine and never from the result, so a retake favours no result. */
  disturbance?: 'noise' | 'other';
  /** False where a retake would hide a fault, or would meet a backlog. */
  canRetake: boolean;
  /** It took turns with the others, so its figures belong with theirs. */
  isInterleaved?: boolean;
}

/**
 * Measures `items` together. While one is disturbed, all that can be are measured again, and the last attempt counts.
 * `awaitQuiet` is called before a retake that noise caused.
 */
export async function retakeIfDisturbed<Item, Taken extends Attempt>(
  items: Item[],
  take: (items: Item[]) => Promise<Taken[]>,
  awaitQuiet?: () => Promise<void>,
  mostAttempts = MOST_WINDOWS,
): Promise<(Taken & { attempts: number })[]> {
  const latest = new Map<Item, Taken & { attempts: number }>();
  for (let attempts = 1, due = items; ; attempts++) {
    for (const [index, taken] of (await take(due)).entries()) latest.set(due[index]!, { ...taken, attempts });
    const all = items.map((item) => latest.get(item)!);
    due = items.filter((item) => latest.get(item)!.canRetake);
    const causes = all.flatMap(({ canRetake, disturbance }) => (canRetake && disturbance) || []);
    const wouldSplitPairs = all.some((each) => each.isInterleaved && !each.canRetake && !each.disturbance);
    if (causes.length === 0 || wouldSplitPairs || attempts === mostAttempts) return all;
    if (causes.includes('noise')) await awaitQuiet?.();
  }
}
