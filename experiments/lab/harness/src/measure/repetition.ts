/** One repetition of one scenario at one load level, with its variants in shuffled order. */
import { shuffle } from 'simple-statistics';
import type { Lab } from '../deploy/lab.ts';
import { Failure, problemOf } from '../errors.ts';
import { MOST_WINDOWS } from '../method.ts';
import { type Cell, restsOnWindow } from '../study/cell.ts';
import { leftBacklog, shedsBacklog } from './backlog.ts';
import { searchCapacities } from './capacity.ts';
import type { Observation } from './observe.ts';
import { measureTurns } from './open-turns.ts';
import { type Measurement, failed, measured } from './row.ts';
import { type Sliced, measureSlices, slicesMislead } from './slices.ts';
import { isNoisy } from './status.ts';
import type { Subject, Subjects } from './subject.ts';
import { warmTogether } from './warm-up.ts';
import { measureWindow } from './window.ts';

const BACKLOG_S = 3;

export interface Observer {
  measuring(cell: Cell): void;
  readied(cell: Cell): void;
  /** Its unfrozen window is over. Slices may follow. */
  sawWhole(cell: Cell): void;
  measured(cell: Cell, measurement: Measurement): void;
  /** The machine disturbed what these cells are about to take again. It may wait for that to end. */
  sawNoise(cells: Cell[]): Promise<void>;
}

interface Seen {
  cell: Cell;
  subject: Subject;
  whole: Observation;
}

/** Shuffled, with those whose latencies a claim compares next to each other. */
function inTurn(cells: Cell[]): Cell[] {
  return shuffle(cells).sort((a, b) => Number(!!a.latencyClaimed) - Number(!!b.latencyClaimed));
}

const canRetake = ({ cell, subject }: Seen, { result }: Observation): boolean =>
  subject.warmUp.warm && cell.timing.warm && !cell.timing.items && !leftBacklog(result);

/** Neither flag depends on the result, so measuring again favours none. */
function mayRetake(seen: Seen): boolean {
  const { status } = measured(seen.cell, seen.subject, seen.whole).row;
  return (status === 'noisy' || status === 'not-warm') && canRetake(seen, seen.whole);
}

const canTakeTurns = (cells: Cell[]): boolean =>
  cells.length > 1 &&
  cells.every(
    ({ loadModel, settings, timing }) =>
      loadModel !== 'users' && !settings.selfDriving && !settings.snapshotPath && !timing.timeline,
  );

/** A fault that slices found must not be lost with them. */
const isSound = ({ whole }: Seen, { result, problem }: Sliced): boolean =>
  !problem && result.failed + whole.result.failed === 0;

/** Marks the measurement if its variant has died. Given `ok`, its right replies, the study's own check runs too. */
async function checkAfter(
  deployment: Subject['deployment'],
  measurement: Measurement,
  { ok, crash }: { ok?: number; crash?: string },
): Promise<void> {
  let fault: 'crashed' | 'wrong-replies' = 'crashed';
  try {
    if (crash) throw new Failure(crash);
    deployment.assertAlive();
    await deployment.setFar(false);
    fault = 'wrong-replies';
    if (ok !== undefined) await deployment.check(ok);
  } catch (error) {
    measurement.row.status = fault;
    measurement.problem = problemOf(error);
  }
}

class Session {
  readonly measurements: Measurement[] = [];
  private readonly windowsTaken = new Map<Cell, number>();

  constructor(
    private readonly lab: Lab,
    private readonly subjects: Subjects,
    private readonly observer: Observer,
  ) {}

  /**
   * All servers are warmed before any is measured, so that the host has little time to drift between their
   * windows. One that fails is reported in its turn.
   */
  private readyAll(cells: Cell[]): Promise<void> {
    return warmTogether(this.lab, cells, async (cell) => {
      this.observer.measuring(cell);
      if (!cell.settings.selfDriving) await this.subjects.get(cell).catch(problemOf);
      this.observer.readied(cell);
    });
  }

  async measureLevel(cells: Cell[]): Promise<void> {
    const waiting: Seen[] = [];
    await this.readyAll(shuffle(cells));
    if (cells[0]!.timing.search) return this.measureCapacities(cells);
    if (canTakeTurns(cells)) return this.measureByTurns(cells);
    for (const cell of inTurn(cells)) {
      this.observer.measuring(cell);
      try {
        const seen = await this.calmWindow(cell, await this.subjects.get(cell));
        this.observer.sawWhole(cell);
        if (cell.timing.sliceMs) waiting.push(seen);
        else await this.conclude(seen);
      } catch (error) {
        await this.fail(cell, error);
      }
    }
    if (waiting.length === 0) return;

    const sliced = await this.calmSlices(waiting);
    for (const [index, seen] of waiting.entries()) {
      const { cell, whole } = seen;
      if (cell.timing.warm && isSound(seen, sliced[index]!) && slicesMislead(cell, whole, sliced[index]!))
        await this.measureUnsliced(seen);
      else await this.conclude(seen, sliced[index]);
    }
  }

  /** Noise flags the slices of every variant at once, so all take them again. */
  private async calmSlices(waiting: Seen[]): Promise<Sliced[]> {
    for (let attempt = 1; ; attempt++) {
      this.lab.enter('settle');
      const sliced = await measureSlices(this.lab, waiting);
      const again =
        sliced.some(({ noise }) => isNoisy(noise)) &&
        sliced.every((each, index) => isSound(waiting[index]!, each) && canRetake(waiting[index]!, each));
      if (attempt === MOST_WINDOWS || !again) return sliced;
      await this.observer.sawNoise(waiting.map(({ cell }) => cell));
    }
  }

  /** In a new window, since the one that showed the need was short, and was picked by its result. */
  private async measureUnsliced({ cell, subject }: Seen): Promise<void> {
    try {
      const timing = { ...cell.timing, sliceMs: undefined };
      const { whole } = await this.calmWindow({ ...cell, timing }, subject);
      whole.gauges.turns_taken = 1;
      await this.conclude({ cell, subject, whole });
    } catch (error) {
      await this.fail(cell, error);
    }
  }

  private async measureByTurns(cells: Cell[], interleaving = 1): Promise<void> {
    const entrants: Omit<Seen, 'whole'>[] = [];
    for (const cell of cells) {
      this.observer.measuring(cell);
      await this.subjects.get(cell).then(
        (subject) => entrants.push({ cell, subject }),
        (error) => this.fail(cell, error),
      );
    }
    const disturbed: Seen[] = [];
    for (const [index, whole] of (await measureTurns(this.lab, entrants)).entries()) {
      const { cell, subject } = entrants[index]!;
      this.windowsTaken.set(cell, interleaving);
      if (whole instanceof Failure) await this.fail(cell, whole);
      else if (interleaving < MOST_WINDOWS && mayRetake({ cell, subject, whole }))
        disturbed.push({ cell, subject, whole });
      else {
        this.observer.sawWhole(cell);
        await this.conclude({ cell, subject, whole });
      }
    }
    if (disturbed.length === 0) return;
    const again = disturbed.map(({ cell }) => cell);
    if (disturbed.some(({ whole }) => isNoisy(whole.noise))) await this.observer.sawNoise(again);
    await this.measureByTurns(again, interleaving + 1);
  }

  private async measureCapacities(cells: Cell[]): Promise<void> {
    for (const [index, found] of (
      await searchCapacities(this.lab, cells, this.subjects, this.observer)
    ).entries()) {
      const cell = cells[index]!;
      try {
        if (found instanceof Failure) throw found;
        const { deployment } = await this.subjects.get(cell);
        await deployment.whileThawed(() => checkAfter(deployment, found, { ok: found.row.values.ok! }));
        await this.record(cell, found, !found.problem);
      } catch (error) {
        await this.fail(cell, error);
      }
    }
  }

  private fail(cell: Cell, error: unknown): Promise<void> {
    return this.record(cell, failed(cell, this.subjects.repetition, error), false);
  }

  private async calmWindow(cell: Cell, subject: Subject): Promise<Seen> {
    // Latencies that no claim rests on get their tries in one repetition, so that every curve has them.
    const attempts = restsOnWindow(cell) || this.subjects.repetition === 1 ? MOST_WINDOWS : 1;
    for (let attempt = 1; ; attempt++) {
      const seen = { cell, subject, whole: await measureWindow(this.lab, cell, subject) };
      this.windowsTaken.set(cell, (this.windowsTaken.get(cell) ?? 0) + 1);
      if (attempt === attempts || !mayRetake(seen)) return seen;
      if (isNoisy(seen.whole.noise) && restsOnWindow(cell)) await this.observer.sawNoise([cell]);
    }
  }

  private async conclude({ cell, subject, whole }: Seen, sliced?: Sliced): Promise<void> {
    const { deployment, program } = subject;
    const { result } = sliced ?? whole;
    const measurement = measured(cell, subject, whole, sliced);
    measurement.row.values.windows_taken = this.windowsTaken.get(cell);
    const reusable = await deployment.whileThawed(async () => {
      const ok = whole.result.problem ? undefined : result.ok;
      await checkAfter(deployment, measurement, { ok, crash: sliced?.problem });
      // A self-driving program warms up at its real load, so each row has a fresh one.
      if (measurement.problem || program) return false;
      // A backlog would spill into the next window, and can take minutes to clear: restart instead. Where
      // processes are shared, a restart costs most, so there it gets a moment.
      return (
        !leftBacklog(result) ||
        (!!cell.sharesProcesses && shedsBacklog(this.lab, cell, deployment, BACKLOG_S))
      );
    });
    await this.record(cell, measurement, reusable);
  }

  private async record(cell: Cell, measurement: Measurement, reusable: boolean): Promise<void> {
    this.measurements.push(measurement);
    this.observer.measured(cell, measurement);
    if (!reusable) await this.subjects.discard(cell.variant);
  }
}

/** Takes cells of one scenario and load, and gives a measurement for each: one without figures where the variant failed. */
export async function measureRepetition(
  lab: Lab,
  cells: Cell[],
  subjects: Subjects,
  observer: Observer,
): Promise<Measurement[]> {
  const session = new Session(lab, subjects, observer);
  await session.measureLevel(cells);
  return session.measurements;
}
