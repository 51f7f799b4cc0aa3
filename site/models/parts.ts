/** What several mechanisms are built from. */
import type { System } from '../src/model/system.ts';

/** Every request holds one place of one pool, for the same time. */
export function onePool(load: System['load'], label: string, size: number, ms: number): System {
  return { load, pools: [{ label, size }], kinds: [{ steps: [{ pool: 0, ms }] }] };
}

/** The whole numbers from 0 to `most`. */
export const upTo = (most: number): number[] => Array.from({ length: most + 1 }, (_, ms) => ms);
