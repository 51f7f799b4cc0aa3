/** The most that a service can do when its requests wait: Little's law. */

/** One thing that requests wait for: a database, or another service. */
export interface Stage {
  /** Here and in a service, a size that is absent sets no limit. */
  poolSize?: number;
  /** The position of an earlier stage whose pool it uses, in place of one of its own. */
  poolOf?: number;
  roundTrips: number;
  latencyMs: number;
  /** Of all requests, from 0 to 1. */
  share: number;
  /** Its connection is kept through the later stages, as a transaction around them keeps it. */
  isHeld?: boolean;
}

export interface Service {
  threads?: number;
  users?: number;
  /** One after another. Where shares differ, the requests of the smaller are taken to be among those of the larger. */
  stages: Stage[];
  cpus?: number;
  cpuMs?: number;
}

export interface Limit {
  /** A pool goes by its stage's position. */
  what: 'threads' | 'users' | 'cpus' | number;
  atOnce: number;
  /** The mean over all requests, with those that skip it. */
  heldMs: number;
  ceilingRps: number;
}

/** For how long the average request has a connection of this stage's pool. */
function poolHeldMs(stages: Stage[], pool: number): number {
  let [totalMs, keptShare] = [0, 0];
  for (const [at, { poolOf = at, share, roundTrips, latencyMs, isHeld }] of stages.entries()) {
    const usesPool = poolOf === pool;
    totalMs += (usesPool ? share : Math.min(share, keptShare)) * roundTrips * latencyMs;
    if (usesPool && isHeld) keptShare = Math.max(keptShare, share);
  }
  return totalMs;
}

/** Everything that limits a service's throughput, the lowest first. */
export function limitsOf({ threads, users, cpus, cpuMs = 0, stages }: Service): Limit[] {
  const requestMs = stages.reduce(
    (sum, { share, roundTrips, latencyMs }) => sum + share * roundTrips * latencyMs,
    cpuMs,
  );
  const limit = (what: Limit['what'], atOnce: number | undefined, heldMs: number): Limit[] =>
    atOnce === undefined || heldMs === 0
      ? []
      : [{ what, atOnce, heldMs, ceilingRps: (atOnce * 1000) / heldMs }];
  return [
    ...limit('threads', threads, requestMs),
    ...stages.flatMap(({ poolSize }, at) => limit(at, poolSize, poolHeldMs(stages, at))),
    ...limit('users', users, requestMs),
    ...limit('cpus', cpus, cpuMs),
  ].sort((a, b) => a.ceilingRps - b.ceilingRps);
}
