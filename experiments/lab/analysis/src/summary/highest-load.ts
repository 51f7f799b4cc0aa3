/** How much load a variant takes before a metric, such as p95 latency, passes a threshold. */

interface Level {
  load: number;
  /** Absent where the level gave none. */
  value?: number;
  /** The true value may be higher. */
  atLeast?: boolean;
}

export interface HighestLoad {
  /** This level and all lower ones stayed under the threshold. Absent if the lowest did not. */
  met?: number;
  /** The first level that was not seen to. Absent if all were. */
  missed?: number;
}

export function highestLoad(levels: readonly Level[], threshold: number): HighestLoad {
  const rising = levels.toSorted((a, b) => a.load - b.load);
  const first = rising.findIndex(({ value = Infinity, atLeast }) => atLeast || value >= threshold);
  if (first < 0) return { met: rising.at(-1)?.load };
  return { met: rising[first - 1]?.load, missed: rising[first]!.load };
}
