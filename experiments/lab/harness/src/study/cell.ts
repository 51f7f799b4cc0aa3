/** One variant in one scenario at one load level, with all that it takes to measure it and nothing else. */
import type { CellName, LoadModel, PlanCell } from '#analysis';
import type { Timing } from './profiles.ts';
import type { Launch } from './programs.ts';
import type { Manifest } from './schema.ts';

export interface Cell extends Omit<PlanCell, 'settings'>, Launch {
  study: string;
  scenario: string;
  loadModel: LoadModel;
  timing: Timing;
  /** The level in the plan, where `load` is a rate that was found only during the run. */
  plannedLoad?: number;
  /** The capacity that an earlier repetition found. */
  earlierRps?: number;
  /** The study's own. */
  metrics: Manifest['metrics'];
  /** Its processes may serve the other scenarios of a repetition too. */
  sharesProcesses?: boolean;
  /** An open test may ask for more than its `repetitions`. */
  sequential?: boolean;
  /** Gets a flame graph. */
  profiled?: true;
  /** A claim tests its latency. */
  latencyClaimed?: true;
}

export const atRate = (cell: Cell, rate: number): Cell => ({
  ...cell,
  load: Number(rate.toPrecision(4)),
  plannedLoad: cell.plannedLoad ?? cell.load,
});

/** As the plan and the rows name it. */
export const nameOf = ({ scenario, variant, load, plannedLoad }: Cell): CellName => ({
  scenario,
  variant,
  load: plannedLoad ?? load,
});

/** False where its unfrozen window gives only latencies that are shown, and slices give all that is judged. */
export const restsOnWindow = ({ timing, latencyClaimed }: Cell): boolean =>
  !timing.sliceMs || !!latencyClaimed;

/** How long a request takes in a closed loop that sits at its ceiling; 0 where that is unknown. */
export function queueS({ loadModel, load, ceilingRps, timing }: Cell): number {
  return loadModel === 'users' && !timing.thinkS && ceilingRps ? load / ceilingRps : 0;
}
