/** What each profile makes of a scenario: its load levels, repetitions and times. */
import type { Profile } from '#analysis';
import { DEFAULT_WINDOW_S, SEQUENTIAL_SLICES_S, DEFAULT_SLICE_MS, IDLE_TO_IDLE_SLICE_MS } from '../method.ts';
import type { ScenarioSpec } from './schema.ts';
import { loadModelOf } from './settings.ts';

/** What a call asks for. */
export interface Selection {
  profile: Profile;
  variants?: string[];
  scenarios?: string[];
  /** Only what these claims need. "all" stands for every one. */
  claims?: string[];
  /** After so long, open tests get no more repetitions. */
  timeLimitS?: number;
  /** By default, in `standard` and `original`, for the cells that claims use. */
  flameGraphs?: boolean;
  /** By default, in `standard` and `original`. */
  passes?: boolean;
}

export interface Timing {
  windowS: number;
  /** Set where a self-driving program's window lasts until it has done this many. */
  items?: number;
  settleS: number;
  drainS: number;
  warm: boolean;
  /** The start is what is measured: a fresh process gets its load at once, and its compiler flags nothing. */
  cold?: true;
  /** Each variant has one unbroken window, sampled every second. */
  timeline?: true;
  /** Set where throughput comes from interleaved slices. */
  sliceMs?: number;
  /** The slices begin with the first request and end with the last reply. */
  idleToIdle?: boolean;
  /** The unfrozen window that gives latency to an interleaved scenario, where no claim rests on it. */
  latencyWindowS: number;
  arrivals: 'even' | 'poisson';
  burst: { everyMs: number; bursts: number; trains: number };
}

/** `sequential` is set where the rule decides how many repetitions the scenario gets. */
export function timingOf(scenario: ScenarioSpec, profile: Profile, sequential = false): Timing {
  const smoke = profile === 'smoke';
  const declaredS = scenario.windowS ?? DEFAULT_WINDOW_S;
  const { idleToIdle } = scenario;
  const cold = scenario.cold || undefined;
  const timeline = cold || scenario.timeline || undefined;
  const interleaved = !timeline && loadModelOf(scenario) === 'users' && scenario.bound === 'cpu';
  const windowS = {
    smoke: 0.5,
    quick: Math.min(declaredS, Math.max(2, declaredS / 2)),
    standard:
      scenario.windowS ?? (sequential && interleaved && !idleToIdle ? SEQUENTIAL_SLICES_S : declaredS),
    original: scenario.original?.windowS ?? declaredS,
  }[profile];
  const settleS = scenario.settleS ?? (cold ? 0 : 1);
  const { arrivals = 'even', everyMs = 10, bursts = 100, trains = 3 } = scenario.load;
  return {
    windowS,
    items: profile === 'original' ? scenario.original?.items : undefined,
    settleS: smoke ? 0.1 : settleS,
    drainS: smoke ? 0.5 : (scenario.drainS ?? 1),
    warm: !smoke && !cold,
    cold,
    timeline,
    sliceMs: interleaved
      ? (scenario.sliceMs ?? (idleToIdle ? IDLE_TO_IDLE_SLICE_MS : DEFAULT_SLICE_MS))
      : undefined,
    idleToIdle,
    latencyWindowS: Math.min(windowS, Math.max(3, 2 * settleS)),
    // A short Poisson window at a low rate could hold no request at all.
    arrivals: smoke ? 'even' : arrivals,
    burst: { everyMs, bursts: smoke ? Math.min(bursts, 10) : bursts, trains: smoke ? 1 : trains },
  };
}

/** `declared` rises; `claimed` are those of its levels that a claim uses. */
export function levelsOf(
  scenario: ScenarioSpec,
  profile: Profile,
  declared: number[],
  claimed: number[],
): number[] {
  if (profile === 'smoke') return [scenario.smoke?.level ?? declared[0]!];
  if (profile === 'original') return scenario.original?.levels ?? declared;
  if (profile === 'standard') return declared;
  const chosen = declared.filter((level) => scenario.quick?.levels?.includes(level));
  if (chosen.length > 0) return chosen;
  return declared.filter(
    (level, index) => index === 0 || index === declared.length - 1 || claimed.includes(level),
  );
}
