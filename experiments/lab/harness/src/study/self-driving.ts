import type { ScenarioSpec, Settings } from './schema.ts';

/** Why a variant's way of getting its load does not fit a scenario, if it does not. Ends a sentence about it. */
export function selfDrivingMisfit(
  { load, bound, original, events }: ScenarioSpec,
  settings: Settings,
): string | undefined {
  if (!settings.selfDriving)
    return original?.items ? 'is a server, and "original.items" is for "selfDriving" programs.' : undefined;
  if (load.burst) return 'is self-driving, and takes "rate" or "users", not "burst".';
  if (load.capacity || load.timesCapacityOf || load.thinkS || events)
    return 'is self-driving, and takes no "capacity", "timesCapacityOf", "thinkS" or "events".';
  if (load.arrivals === 'poisson') return 'is self-driving, and spaces its own items. Remove "arrivals".';
  if (bound === 'cpu') return 'is self-driving, and cannot be interleaved. Use "bound: wait".';
  if ((settings.instances ?? 1) > 1) return 'is self-driving, and runs as one process. Remove "instances".';
  return undefined;
}
