/** A load level in words. */
import type { PlanScenario } from '../format/plan.ts';

export type LoadKind = Pick<PlanScenario, 'loadModel' | 'require' | 'timesCapacityOf'>;

/** Follows "at": "400 users", "500/s", "capacity". */
export function describeLoad({ loadModel, require, timesCapacityOf }: LoadKind, load: number): string {
  const level = load.toLocaleString('en-US');
  if (require) return 'capacity';
  if (timesCapacityOf) return `${level}× the capacity of ${timesCapacityOf}`;
  return { users: `${level} users`, rate: `${level}/s`, burst: `bursts of ${level}` }[loadModel];
}
