/**
 * The engine's one entrance: cells in, a row for each out. The cells are one repetition of one scenario at one load
 * level, and each names the way in which it is measured.
 */
import { shuffle } from 'simple-statistics';
import { isDisturbed, isFailed } from '#analysis';
import type { Deployment } from '../deploy/deployment.ts';
import type { Lab } from '../deploy/lab.ts';
import { Failure, asFailure, problemOf } from '../errors.ts';
import { MAX_CONTROL_MS, MOST_WINDOWS } from '../method.ts';
import { type Cell, type Way, restsOnWindow, withoutSlices } from '../study/cell.ts';
import type { Observation } from './observe.ts';
import { type Attempt, retakeIfDisturbed } from './rounds.ts';
import { type Measurement, failed, measured } from './row.ts';
import { type Search, type SearchObserver, measurementOf, searchCapacities } from './search.ts';
import { measureSlices, slicesMislead } from './slices.ts';
import { isNoisy } from './status.ts';
import { type Target, type Targets, leftBacklog, shedsBacklog } from './target.ts';
import { measureTurns } from './turns.ts';
import { warmTogether } from './warm-up.ts';
import { measureWindow } from './window.ts';

const BACKLOG_PATIENCE_S = 3;

export interface Observer extends SearchObserver {
  readied?(cell: Cell): void;
  /** Its unfrozen window is over. Slices may follow. */
  sawWindow?(cell: Cell): void;
  measured?(cell: Cell, measurement: Measurement): void;
}

export interface Measured {
  measurement: Measurement;
  /** What the row was made from. Neither is there where the variant gave no figures. */
  seen?: Observation;
  search?: Search;
}

interface Taken extends Attempt {
  target: Target;
  seen: Observation | Failure;
}

function attemptOf(target: Target, seen: Observation | Failure): Taken {
  if (seen instanceof Failure) return { target, seen, canRetake: false };
  const { status } = measured(target, seen).row;
  const hasFault = status === 'above-ceiling' || isFailed(status) || seen.result.broken;
  const { warm, items } = target.cell.timing;
  return {
    target,
    seen,
    disturbance: !isDisturbed(status) ? undefined : isNoisy(seen.noise) ? 'noise' : 'other',
    canRetake: warm && target.warmUp.warm && !items && !hasFault && !leftBacklog(seen.result),
    isInterleaved: !!seen.slices || (seen.gauges.turns_taken ?? 0) > 1,
  };
}

/** Shuffled, with those whose latencies a claim compares next to each other. */
function inWindowOrder(cells: Cell[]): Cell[] {
  return shuffle(cells).sort((a, b) => Number(!!a.latencyClaimed) - Number(!!b.latencyClaimed));
}

class Level {
  readonly results = new Map<Cell, Measured>();

  constructor(
    private readonly lab: Lab,
    private readonly targets: Targets,
    private readonly observer: Observer,
  ) {}

  async inWindows(cells: Cell[]): Promise<void> {
    for (const cell of inWindowOrder(cells)) {
      const target = await this.targetOf(cell);
      if (target) await this.conclude(await this.window(target));
    }
  }

  /** Latency comes from an unfrozen window for each, and throughput from slices of them all. */
  async inSlices(cells: Cell[]): Promise<void> {
    const windows = new Map<Target, { seen: Observation; attempts: number }>();
    for (const cell of inWindowOrder(cells)) {
      const target = await this.targetOf(cell);
      if (!target) continue;
      const { seen, attempts } = await this.window(target);
      if (seen instanceof Failure) await this.fail(cell, seen);
      else windows.set(target, { seen, attempts });
    }
    if (windows.size === 0) return;

    for (const taken of await this.undisturbed([...windows.keys()], measureSlices)) {
      const { target } = taken;
      const [window, sliced] = [windows.get(target)!, taken.seen as Observation];
      const isSound = !sliced.crash && sliced.result.failed + window.seen.result.failed === 0;
      if (!(target.cell.timing.warm && isSound && slicesMislead(target.cell, window.seen, sliced))) {
        await this.conclude({ target, ...window }, sliced);
        continue;
      }
      // A new window, since the one that showed the need was short, and was picked by its result.
      const { seen, attempts } = await this.window({ ...target, cell: { ...target.cell, way: 'window' } });
      if (!(seen instanceof Failure)) seen.gauges.turns_taken = 1;
      await this.conclude({ target, seen, attempts: window.attempts + attempts });
    }
  }

  async inTurns(cells: Cell[]): Promise<void> {
    const targets: Target[] = [];
    for (const cell of cells) {
      const target = await this.targetOf(cell);
      if (target) targets.push(target);
    }
    for (const taken of await this.undisturbed(targets, measureTurns)) await this.conclude(taken);
  }

  async bySearch(cells: Cell[]): Promise<void> {
    for (const search of await searchCapacities(this.lab, cells, this.targets, this.observer)) {
      const { cell, failure } = search;
      const target = failure ? await this.fail(cell, failure) : await this.targetOf(cell);
      if (!target) continue;
      const measurement = measurementOf(search);
      await target.deployment.whileThawed(() => checkAfter(target, measurement, measurement.row.values.ok));
      await this.record(cell, { measurement, search }, !measurement.problem);
    }
  }

  /** Undefined for a variant that does not start or answer, which is then its result. */
  private targetOf(cell: Cell): Promise<Target | undefined> {
    this.observer.measuring?.(cell);
    return this.targets.get(cell).catch((error: unknown) => this.fail(cell, error));
  }

  private undisturbed(
    targets: Target[],
    measure: (lab: Lab, targets: Target[]) => Promise<(Observation | Failure)[]>,
    { waits = true, mostAttempts = MOST_WINDOWS } = {},
  ): Promise<(Taken & { attempts: number })[]> {
    const take = async (due: Target[]): Promise<Taken[]> =>
      (await measure(this.lab, due)).map((seen, index) => attemptOf(due[index]!, seen));
    return retakeIfDisturbed(targets, take, waits ? this.observer.awaitQuiet : undefined, mostAttempts);
  }

  private async window(target: Target): Promise<Taken & { attempts: number }> {
    const waits = restsOnWindow(target.cell);
    // Latencies that no claim rests on get their retakes in one repetition, so that every curve has them.
    const mostAttempts = waits || this.targets.repetition === 1 ? MOST_WINDOWS : 1;
    const measure = async () => [await measureWindow(this.lab, target).catch(asFailure)];
    const [taken] = await this.undisturbed([target], measure, { waits, mostAttempts });
    this.observer.sawWindow?.(target.cell);
    return taken!;
  }

  private async conclude(
    { target, seen, attempts }: Pick<Taken, 'target' | 'seen'> & { attempts: number },
    sliced?: Observation,
  ): Promise<void> {
    const { cell, deployment } = target;
    if (seen instanceof Failure) return this.fail(cell, seen);
    const { result } = sliced ?? seen;
    const measurement = measured(target, seen, sliced);
    measurement.row.values.windows_taken = attempts;
    const isReusable = await deployment.whileThawed(async () => {
      if (!sliced?.crash) await checkAfter(target, measurement, seen.result.problem ? undefined : result.ok);
      // A self-driving program warms up at its real load, so each row has a fresh one.
      if (measurement.problem || cell.way === 'self-driving') return false;
      // A backlog would spill into the next window, and can take minutes to clear: restart instead. Where
      // processes are shared, a restart costs most, so there it gets a moment.
      if (!leftBacklog(result)) return true;
      return !!cell.sharesProcesses && shedsBacklog(this.lab, target, BACKLOG_PATIENCE_S);
    });
    await this.record(cell, { measurement, seen: sliced ?? seen }, isReusable);
  }

  private async fail(cell: Cell, error: unknown): Promise<undefined> {
    await this.record(cell, { measurement: failed(cell, this.targets.repetition, error) }, false);
  }

  private async record(cell: Cell, result: Measured, isReusable: boolean): Promise<void> {
    this.results.set(cell, result);
    this.observer.measured?.(cell, result.measurement);
    if (isReusable) this.targets.noteServed(cell);
    else await this.targets.discard(cell.variant);
  }
}

/** Marks the row if its variant has died. Given the count of its right replies, the study's own check runs too. */
async function checkAfter({ deployment }: Target, measurement: Measurement, ok?: number): Promise<void> {
  let fault: 'crashed' | 'wrong-replies' = 'crashed';
  try {
    deployment.assertAlive();
    await deployment.setFar(false);
    fault = 'wrong-replies';
    if (ok !== undefined) await deployment.check(ok);
  } catch (error) {
    measurement.row.status = fault;
    measurement.problem = problemOf(error);
  }
}

const WAYS = {
  window: 'inWindows',
  'self-driving': 'inWindows',
  slices: 'inSlices',
  turns: 'inTurns',
  search: 'bySearch',
} as const satisfies Record<Way, keyof Level>;

const isNear = ({ spread = [] }: Lab): boolean =>
  spread.every(({ controlMs = 0 }) => controlMs <= MAX_CONTROL_MS);

/** Only running processes show whether they can be pinned and frozen. All of a level are then measured alike. */
async function onEqualTerms(lab: Lab, cells: Cell[], running: Deployment[]): Promise<Cell[]> {
  const ours = running.filter(({ isOurs }) => isOurs);
  if (ours.some(({ held }) => held.servers.length === 0)) for (const each of ours) await each.release();
  const canSlice = isNear(lab) && running.every(({ held }) => held.canFreeze);
  return canSlice ? cells : cells.map((cell) => withoutSlices(cell, cells));
}

/** A variant's own failure is its result, and costs the others nothing. */
export async function measureLevel(
  lab: Lab,
  planned: Cell[],
  targets: Targets,
  observer: Observer = {},
): Promise<Measured[]> {
  await targets.evenOut(planned);
  const running: Deployment[] = [];
  // All servers are warmed before any is measured, so that the host has little time to drift between their windows.
  await warmTogether(lab, shuffle(planned), async (cell) => {
    observer.measuring?.(cell);
    if (cell.way !== 'self-driving')
      await targets.get(cell).then(({ deployment }) => running.push(deployment), problemOf);
    observer.readied?.(cell);
  });
  const cells = await onEqualTerms(lab, planned, running);
  const level = new Level(lab, targets, observer);
  await level[WAYS[cells[0]!.way]](cells);
  return cells.map((cell) => level.results.get(cell)!);
}
