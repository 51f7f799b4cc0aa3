/** What a chart draws. */
import type { Amount, RunOrigin, Status } from '../../data/types.ts';

export interface LinePoint {
  /** Its place along the horizontal axis. */
  load: number;
  /** Absent where the cell gave no value, as after a crash. */
  amount?: Amount;
  flags: Status[];
  collectingPct?: number;
  ceilingRps?: number;
  /** Where it was measured by us. Such a point can be opened. */
  cell?: { scenario: string; variant: string; load: number };
  /** Where its amount is a cell's own figure. */
  figure?: string;
  /** The scenario and load behind it, whoever measured it and whatever its axis. */
  work?: { scenario: string; load: number };
  /** Where each point of a line is from another run. */
  runId?: string;
  /** Only points of one stretch are joined. */
  stretch?: number;
  note?: string;
}

export interface ChartLine {
  key: string;
  /** Lines of one name are switched on and off together. */
  variant: string;
  /** What a reader sees. By default, the name. */
  label?: string;
  slot: number;
  kind: 'ours' | 'supplement' | 'original' | 'yours';
  /** Says where the line comes from, when that is not simply the run shown. */
  note?: string;
  run?: RunOrigin;
  points: LinePoint[];
}

export interface Axes {
  unit: string;
  valueTitle: string;
  loadTitle: string;
  /** By default, the load's axis is logarithmic where the loads span a wide range. */
  logLoad?: boolean;
  /** For places that are not quantities, such as runs. Each then gets a tick. */
  loadNames?: Record<number, string>;
  /** Values to draw a rule at. */
  rules?: number[];
  /** Places along the horizontal axis to mark. */
  moments?: { at: number; about: string }[];
  /** Stands above bars, in place of the load's title and level. */
  loadWords?: string;
}

export function loadsOf(lines: ChartLine[]): number[] {
  return [...new Set(lines.flatMap((line) => line.points.map((point) => point.load)))].sort((a, b) => a - b);
}

export function valuesOf(lines: ChartLine[]): number[] {
  return lines.flatMap((line) => line.points.flatMap(({ amount }) => (amount ? [amount.value] : [])));
}

export function pointAt(line: ChartLine, load: number): LinePoint | undefined {
  return line.points.find((point) => point.load === load);
}

/** Lines along another axis: each stop gives its points at `load` a new place. */
export function linesAcross(stops: { place: number; lines: ChartLine[] }[], load: number): ChartLine[] {
  const joined = new Map<string, ChartLine>();
  for (const { place, lines } of stops) {
    for (const line of lines) {
      const point = pointAt(line, load);
      if (!point) continue;
      if (!joined.has(line.key)) joined.set(line.key, { ...line, points: [] });
      joined.get(line.key)!.points.push({ ...point, load: place });
    }
  }
  return [...joined.values()];
}
