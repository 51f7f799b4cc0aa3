/** The most that a service can do when its requests wait: Little's law. */

/** One thing that requests wait for: a database, or another service. */
export interface Stage {
  /** Here and in a service, a size that is absent sets no limit. */
  poolSize?: number;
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
  /** One after another. A request that skips one skips those after it too, or else a held connection counts too long. */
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

/** Everything that limits a service's throughput, the lowest first. */
export function limitsOf({ threads, users, cpus, cpuMs = 0, stages }: Service): Limit[] {
  const waitMs = (some: Stage[]): number =>
    some.reduce((sum, { share, roundTrips, latencyMs }) => sum + share * roundTrips * latencyMs, 0);
  const limit = (what: Limit['what'], atOnce: number | undefined, heldMs: number): Limit[] =>
    atOnce === undefined || heldMs === 0
      ? []
      : [{ what, atOnce, heldMs, ceilingRps: (atOnce * 1000) / heldMs }];
  return [
    ...limit('threads', threads, waitMs(stages) + cpuMs),
    ...stages.flatMap(({ poolSize, isHeld }, at) =>
      limit(at, poolSize, waitMs(stages.slice(at, isHeld ? undefined : at + 1))),
    ),
    ...limit('users', users, waitMs(stages) + cpuMs),
    ...limit('cpus', cpus, cpuMs),
  ].sort((a, b) => a.ceilingRps - b.ceilingRps);
}
