/** One variant in one scenario at one load level, with all that it takes to measure it and nothing else. */
import type { CellName, LoadModel, PlanCell } from '#analysis';
import { PROFILED_REPETITIONS, PROFILE_S } from '../method.ts';
import { type Timing, timingOf } from './profiles.ts';
import type { Launch } from './programs.ts';
import type { Manifest } from './schema.ts';

/** experiments/lab/README.md follows a measurement through each. */
export type Way = 'window' | 'slices' | 'turns' | 'search' | 'self-driving';

export interface Cell extends Omit<PlanCell, 'settings'>, Launch {
  study: string;
  scenario: string;
  loadModel: LoadModel;
  timing: Timing;
  way: Way;
  /** The level in the plan, where `load` is a rate that was found only during the run. */
  plannedLoad?: number;
  /** Where a search begins, and whether that is near a capacity that was found before. */
  searchFrom?: { rate: number; isNear?: boolean };
  /** The study's own. */
  metrics: Manifest['metrics'];
  /** Its processes may serve the other scenarios of a repetition too. */
  sharesProcesses?: boolean;
  /** An open test may ask for more than its `repetitions`. */
  sequential?: boolean;
  /** The variants at its level that it is compared with. Their processes must have served the same load before. */
  peers?: string[];
  /** Is profiled, whatever its claims come to. */
  profiled?: true;
  /** A claim tests its latency, or its garbage collector. */
  latencyClaimed?: true;
}

/** `level` holds the cells that are measured side by side, this one among them. */
export function wayOf({ settings, timing }: Omit<Cell, 'way'>, level: Omit<Cell, 'way'>[]): Way {
  if (settings.selfDriving) return 'self-driving';
  if (timing.search) return 'search';
  if (timing.sliceMs) return 'slices';
  const canTakeTurns = ({ loadModel, settings }: Omit<Cell, 'way'>): boolean =>
    loadModel !== 'users' && !timing.timeline && !settings.selfDriving && !settings.snapshotPath;
  return level.length > 1 && level.every(canTakeTurns) ? 'turns' : 'window';
}

/** For a cell of slices whose level turns out not to allow them. Turns need no freezing. */
export function withoutSlices(cell: Cell, level: Cell[]): Cell {
  if (cell.way !== 'slices') return cell;
  return { ...cell, way: level.some(({ settings }) => settings.snapshotPath) ? 'window' : 'turns' };
}

export type LoadLevel = [model: LoadModel, load: number];

/** A cell of `load` or `calibrate`, which no manifest declares. Unless `timing` says `warm`, it is measured only once. */
export function adHocCell(
  variant: string,
  launch: Launch,
  [loadModel, load]: LoadLevel,
  way: Way,
  timing: Partial<Timing>,
): Cell {
  const usual = timingOf({ about: '', load: { [loadModel]: [load] } }, 'standard');
  return {
    ...launch,
    ...{ study: 'load', scenario: 'load', variant, loadModel, load, way, repetitions: 1, metrics: {} },
    timing: { ...usual, warm: false, ...timing },
  };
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
export const restsOnWindow = ({ way, latencyClaimed }: Cell): boolean => way !== 'slices' || !!latencyClaimed;

/** How long one of its processes is profiled. A cell that is profiled only because it failed a gate has one. */
export function profileS({ profiled, repetitions, timing }: Cell): number {
  const processes = profiled ? Math.min(repetitions, PROFILED_REPETITIONS) : 1;
  return Math.min(PROFILE_S.process, Math.min(PROFILE_S.cell, 4 * timing.windowS) / processes);
}

/** How long a request takes in a closed loop that sits at its ceiling; 0 where that is unknown. */
export function queueS({ loadModel, load, ceilingRps, timing }: Cell): number {
  return loadModel === 'users' && !timing.thinkS && ceilingRps ? load / ceilingRps : 0;
}
