/** A service of one thread, such as Redis, can be full while its other CPUs idle. */
import type { Deployment } from '../deploy/deployment.ts';

type ThreadTimes = Record<string, number>;

/** Empty where the services have one CPU, whose use says as much. */
export async function serviceThreads({ cpuSets, held }: Deployment): Promise<ThreadTimes> {
  const services = cpuSets.services.length > 1 ? held.services : [];
  return Object.assign({}, ...(await Promise.all(services.map((each) => each.threadCpuS()))));
}

export function busiestThreadS(before: ThreadTimes, after: ThreadTimes): number {
  return Math.max(0, ...Object.entries(after).map(([thread, cpuS]) => cpuS - (before[thread] ?? 0)));
}
