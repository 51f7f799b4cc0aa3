/** One repetition of one scenario: its load levels in rising order, and at each its variants in shuffled order. */
import { shuffle } from 'simple-statistics';
import { Failure, problemOf } from '../errors.ts';
import type { Cell, Scenario } from '../plan/resolve.ts';
import { measureSelfDriven } from '../self-driving/measure.ts';
import { type Measurement, crashed, measured } from './measurement.ts';
import { type Sliced, measureSlices } from './slices.ts';
import { type Repetition, type Subject, shedsBacklog } from './subject.ts';
import type { Subjects } from './subjects.ts';
import type { Observation } from './values.ts';
import { measureWindow, wholeWindowS } from './window.ts';

export interface Observer {
  measuring(cell: Cell): void;
  /** Its unfrozen window is over. Slices may follow. */
  sawWhole(cell: Cell): void;
  measured(cell: Cell, measurement: Measurement): void;
}

interface Seen {
  cell: Cell;
  subject: Subject;
  whole: Observation;
}

export function cellsOf(scenario: Scenario, repetition: number): Cell[] {
  return scenario.cells.filter(({ repetitions }) => repetitions >= repetition);
}

class Session {
  readonly measurements: Measurement[] = [];

  constructor(
    private readonly repetition: Repetition,
    private readonly subjects: Subjects,
    private readonly observer: Observer,
  ) {}

  async measureLevel(cells: Cell[]): Promise<void> {
    const { scenario } = this.repetition;
    const waiting: Seen[] = [];
    for (const cell of shuffle(cells)) {
      this.observer.measuring(cell);
      try {
        if (cell.settings.selfDriving) {
          await this.record(cell, await measureSelfDriven(this.repetition, cell), false);
          continue;
        }
        const subject = await this.subjects.thawed(this.repetition, cell);
        const whole = await measureWindow(this.repetition, cell, subject, wholeWindowS(scenario, cell));
        await subject.deployment.freeze();
        this.observer.sawWhole(cell);
        if (scenario.timing.sliceMs) waiting.push({ cell, subject, whole });
        else await this.conclude({ cell, subject, whole });
      } catch (error) {
        await this.record(cell, crashed(this.repetition, cell, problemOf(error)), false);
      }
    }
    if (waiting.length === 0) return;

    const entrants = waiting.map(({ cell, subject }): [Cell, Subject] => [cell, subject]);
    const sliced = await measureSlices(this.repetition, entrants);
    for (const [index, seen] of waiting.entries()) await this.conclude(seen, sliced[index]);
  }

  private async conclude({ cell, subject, whole }: Seen, sliced?: Sliced): Promise<void> {
    const { deployment } = subject;
    const { result } = sliced ?? whole;
    const measurement = measured(this.repetition, cell, subject, whole, sliced);
    let fault: 'crashed' | 'wrong-replies' = 'crashed';
    try {
      if (sliced?.problem) throw new Failure(sliced.problem);
      deployment.thaw();
      deployment.assertAlive();
      await deployment.setFar(false);
      fault = 'wrong-replies';
      await deployment.check(result.ok);
    } catch (error) {
      measurement.row.status = fault;
      measurement.problem = problemOf(error);
    }
    // A backlog would spill into the next window, and can take minutes to clear: restart instead.
    const reusable =
      !measurement.problem &&
      (result.abandoned + result.timeouts === 0 || (await shedsBacklog(this.repetition, deployment)));
    await deployment.freeze();
    await this.record(cell, measurement, reusable);
  }

  private async record(cell: Cell, measurement: Measurement, reusable: boolean): Promise<void> {
    this.measurements.push(measurement);
    this.observer.measured(cell, measurement);
    if (!reusable) await this.subjects.discard(cell.variant);
  }
}

/** Gives a measurement for every cell, a crashed one where the variant failed. */
export async function measureRepetition(
  repetition: Repetition,
  subjects: Subjects,
  observer: Observer,
): Promise<Measurement[]> {
  const cells = cellsOf(repetition.scenario, repetition.number);
  const session = new Session(repetition, subjects, observer);
  for (const load of [...new Set(cells.map((cell) => cell.load))].sort((a, b) => a - b)) {
    await session.measureLevel(cells.filter((cell) => cell.load === load));
  }
  return session.measurements;
}
