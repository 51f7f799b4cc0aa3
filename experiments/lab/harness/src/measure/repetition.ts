/** One repetition of one scenario: its load levels in rising order, and at each its variants in shuffled order. */
import { shuffle } from 'simple-statistics';
import { Failure } from '../errors.ts';
import type { Cell, Scenario } from '../plan/resolve.ts';
import { type Measurement, crashed, measured } from './measurement.ts';
import { type Sliced, measureSlices } from './slices.ts';
import { type Repetition, type Subject, startSubject } from './subject.ts';
import type { Observation } from './values.ts';
import { measureWindow } from './window.ts';

export interface Observer {
  measuring(cell: Cell): void;
  measured(cell: Cell, measurement: Measurement): void;
}

export function cellsOf(scenario: Scenario, repetition: number): Cell[] {
  return scenario.cells.filter(({ repetitions }) => repetitions >= repetition);
}

function problemOf(error: unknown): string {
  if (error instanceof Failure) return error.message;
  throw error;
}

class Session {
  readonly measurements: Measurement[] = [];
  /** Alive, and frozen except while being measured. */
  private readonly subjects = new Map<string, Subject>();
  private readonly cannotStart = new Map<string, string>();

  constructor(
    private readonly repetition: Repetition,
    private readonly observer: Observer,
  ) {}

  async measureLevel(cells: Cell[]): Promise<void> {
    const { sliceMs, windowS, latencyWindowS } = this.repetition.scenario.timing;
    const wholes = new Map<Cell, Observation>();
    for (const cell of shuffle(cells)) {
      this.observer.measuring(cell);
      try {
        const subject = await this.thawed(cell);
        const whole = await measureWindow(this.repetition, cell, subject, sliceMs ? latencyWindowS : windowS);
        subject.deployment.freeze();
        if (sliceMs) wholes.set(cell, whole);
        else await this.conclude(cell, whole);
      } catch (error) {
        await this.record(cell, crashed(this.repetition, cell, problemOf(error)), false);
      }
    }
    if (wholes.size === 0) return;

    const entrants = [...wholes.keys()].map((cell): [Cell, Subject] => [
      cell,
      this.subjects.get(cell.variant)!,
    ]);
    const sliced = await measureSlices(this.repetition, entrants);
    for (const [index, [cell]] of entrants.entries())
      await this.conclude(cell, wholes.get(cell)!, sliced[index]);
  }

  private async thawed(cell: Cell): Promise<Subject> {
    const known = this.cannotStart.get(cell.variant);
    if (known) throw new Failure(known);
    try {
      const subject = this.subjects.get(cell.variant) ?? (await startSubject(this.repetition, cell));
      this.subjects.set(cell.variant, subject);
      subject.deployment.thaw();
      return subject;
    } catch (error) {
      this.cannotStart.set(cell.variant, problemOf(error));
      throw error;
    }
  }

  private async conclude(cell: Cell, whole: Observation, sliced?: Sliced): Promise<void> {
    const subject = this.subjects.get(cell.variant)!;
    const { deployment } = subject;
    const { result } = sliced ?? whole;
    const measurement = measured(this.repetition, cell, subject, whole, sliced);
    let fault: 'crashed' | 'wrong-replies' = 'crashed';
    try {
      deployment.assertAlive();
      fault = 'wrong-replies';
      deployment.thaw();
      await deployment.check(result.ok);
    } catch (error) {
      measurement.row.status = fault;
      measurement.problem = problemOf(error);
    }
    deployment.freeze();
    // A backlog would spill into the next window, and can take minutes to clear: restart instead.
    await this.record(cell, measurement, !measurement.problem && result.abandoned + result.timeouts === 0);
  }

  private async record(cell: Cell, measurement: Measurement, reusable: boolean): Promise<void> {
    this.measurements.push(measurement);
    this.observer.measured(cell, measurement);
    if (reusable) return;
    await this.subjects.get(cell.variant)?.deployment.stop();
    this.subjects.delete(cell.variant);
  }

  async stop(): Promise<void> {
    await Promise.all([...this.subjects.values()].map(({ deployment }) => deployment.stop()));
  }
}

/** Gives a measurement for every cell, a crashed one where the variant failed. */
export async function measureRepetition(repetition: Repetition, observer: Observer): Promise<Measurement[]> {
  const cells = cellsOf(repetition.scenario, repetition.number);
  const session = new Session(repetition, observer);
  try {
    for (const load of [...new Set(cells.map((cell) => cell.load))].sort((a, b) => a - b)) {
      await session.measureLevel(cells.filter((cell) => cell.load === load));
    }
    return session.measurements;
  } finally {
    await session.stop();
  }
}
