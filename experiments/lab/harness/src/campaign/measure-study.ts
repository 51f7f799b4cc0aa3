/** Measures what a journal still lacks, round by round until no cell is due, and saves it after each load level. */
import { sum } from 'simple-statistics';
import { type Judged, MIN_PAIRS, cellKey, describeStanding, openTests } from '#analysis';
import type { Breaches } from '../deploy/contract.ts';
import { type Lab, isKeptAwake } from '../deploy/lab.ts';
import { Failure, LabFault, retryOn } from '../errors.ts';
import { requireLogins } from '../load/login.ts';
import { type Observer, measureLevel } from '../measure/level.ts';
import { type Measurement, failed } from '../measure/row.ts';
import { type Hung, Targets } from '../measure/target.ts';
import { LAB_ATTEMPTS, QUIET_WAIT_S } from '../method.ts';
import { Progress } from '../progress.ts';
import { type Cell, nameOf, restsOnWindow } from '../study/cell.ts';
import { isBundled } from '../study/identity.ts';
import type { Resolved } from '../study/resolve.ts';
import { privateCause, publicCause } from './causes.ts';
import { Explaining } from './explaining.ts';
import { Inspecting, openInspections } from './inspecting.ts';
import { type Journal, measurementsOf } from './journal.ts';
import { referenceSpeed, untilQuiet } from './machine-speed.ts';
import { Stopwatch } from './phases.ts';
import { type Planned, planTimes, secondsLeft } from './planned-time.ts';
import { type Round, levelsOf, roundOf, withCapacities } from './schedule.ts';

class Campaign {
  private readonly lab: Lab;
  readonly progress = new Progress(1);
  readonly inspecting: Inspecting;
  private readonly explaining: Explaining;
  private readonly stopwatch: Stopwatch;
  private readonly hung: Hung = new Map();
  private readonly breaches: Breaches = new Map();
  /** The last line said of each variant that failed, and of each claim. */
  private readonly told = new Map<string, string>();
  private quietBudgetS = QUIET_WAIT_S.run;
  /** Noise has cost the last load level a figure that counts. */
  private wasNoisy = false;

  constructor(
    lab: Lab,
    private readonly resolved: Resolved,
    private readonly journal: Journal,
    private readonly saveJournal: () => void,
    private readonly earlier: readonly Judged[],
  ) {
    this.stopwatch = new Stopwatch(lab.clock, (journal.phases ??= {}));
    this.lab = {
      ...lab,
      note: (message) => this.progress.note(message),
      enter: (phase) => this.stopwatch.enter(phase),
    };
    this.inspecting = new Inspecting(this.lab, journal, this.progress, isBundled(resolved.study));
    this.explaining = new Explaining(this.lab, resolved, journal, this.progress, earlier);
  }

  private save(): void {
    this.stopwatch.enter('other');
    this.saveJournal();
  }

  async run(): Promise<void> {
    const { resolved, journal } = this;
    journal.provenance.keptAwake = isKeptAwake(this.lab) && journal.provenance.keptAwake !== false;
    await requireLogins(
      this.lab,
      resolved.scenarios.flatMap(({ cells }) => cells),
    );
    await this.awaitQuiet();
    if (journal.selection.profile === 'standard')
      journal.provenance.referenceSpeed ??= await referenceSpeed(this.lab);
    for (let repetition = 1; ; repetition++) {
      const round = roundOf(resolved, journal, repetition, this.earlier);
      const done = measurementsOf(journal).filter(({ row }) => row.repetition === repetition);
      const isDue = (cell: Cell): boolean => !done.some(({ row }) => cellKey(row) === cellKey(cell));
      if (done.length === 0) this.tellStanding(round);
      if (round.groups.length === 0) break;
      if (done.length === 0 && this.isOutOfTime(round)) {
        journal.outOfTime = true;
        this.progress.note('The time limit is reached. Open claims get no more repetitions.');
        break;
      }
      this.progress.replan(...secondsLeft(round, isDue, openInspections(resolved, journal).length));
      for (const cells of round.groups) await this.measureGroup(repetition, cells, cells.filter(isDue));
    }
    for (const cell of this.explaining.toTime()) await this.diagnose(() => this.explaining.time(cell));
    for (const each of openInspections(resolved, journal))
      await this.diagnose(() => this.inspecting.inspect(each));
  }

  private get leftS(): number {
    const { phases = {}, selection } = this.journal;
    return (selection.timeLimitS ?? Infinity) - sum(Object.values(phases));
  }

  /** The limit ends only what the rule adds, so every cell has its least repetitions. */
  private isOutOfTime({ repetition, groups }: Round): boolean {
    return this.leftS <= 0 && groups.flat().every((cell) => cell.repetitions < repetition);
  }

  /** Each open claim's interval as it closes in, and its verdict once it has one. */
  private tellStanding({ claims, repetition }: Round): void {
    if (repetition <= MIN_PAIRS) return;
    for (const claim of claims) {
      const line = describeStanding(claim, openTests(claim));
      if (line !== this.told.get(`claim ${claim.claim}`)) this.progress.note(line);
      this.told.set(`claim ${claim.claim}`, line);
    }
  }

  private async measureGroup(repetition: number, group: Cell[], cells: Cell[]): Promise<void> {
    const targets = new Targets(this.lab, repetition, this.hung, this.breaches);
    const observer = this.observerOf(repetition, planTimes(cells));
    try {
      for (const level of levelsOf(cells)) {
        if (this.wasNoisy) await this.awaitQuiet();
        this.wasNoisy = false;
        const measured = await this.measureOrFail(level, targets, observer);
        (this.journal.finished[`${level[0]!.scenario}/${repetition}`] ??= []).push(
          ...measured.map((each) => this.storable(each)),
        );
        this.save();
      }
      for (const cell of this.explaining.toProfile(group, repetition))
        await this.diagnose(() => this.explaining.profile(cell, targets), targets);
    } finally {
      await targets.stop();
    }
  }

  private storable({ problem, ...measurement }: Measurement): Measurement {
    const causeOf = isBundled(this.resolved.study) ? publicCause : privateCause;
    return { ...measurement, problem: problem && causeOf(problem) };
  }

  private async measureOrFail(level: Cell[], targets: Targets, observer: Observer): Promise<Measurement[]> {
    const rows = measurementsOf(this.journal).map(({ row }) => row);
    const cells = level.flatMap((cell) => withCapacities(cell, rows) ?? []);
    if (cells.length > 0) {
      const results = await this.retrying(() => measureLevel(this.lab, cells, targets, observer), targets);
      return results.map(({ measurement }) => measurement);
    }
    return level.map((cell) => {
      const cause = `Its rate is a multiple of the capacity of "${cell.timing.anchor!.variant}", which was not found.`;
      const measurement = failed(cell, targets.repetition, new Failure(cause));
      observer.measured?.(cell, measurement);
      return measurement;
    });
  }

  private async diagnose(work: () => Promise<void>, targets?: Targets): Promise<void> {
    await this.stopwatch.during('diagnose', () => this.retrying(work, targets));
    this.save();
  }

  /** Pairs measured in a noisy spell would be lost, so a run that gives verdicts waits for it to end, within limits. */
  private async awaitQuiet(): Promise<void> {
    if (this.journal.selection.profile !== 'standard') return;
    this.stopwatch.enter('wait');
    const mostS = Math.min(QUIET_WAIT_S.spell, this.quietBudgetS, this.leftS);
    const tell = (cause: string): void =>
      this.progress.note(`The machine is noisy: ${cause}. Waiting up to ${Math.ceil(mostS)} s for quiet.`);
    this.quietBudgetS -= await untilQuiet(this.lab, mostS, tell);
  }

  /** A fault of the lab is no variant's. The work is done again, on fresh processes. */
  private retrying<T>(work: () => Promise<T>, targets?: Targets): Promise<T> {
    return retryOn(LabFault, LAB_ATTEMPTS, work, async ({ message }) => {
      this.progress.note(`The lab failed, and tries again. ${message}`);
      await targets?.stop();
    });
  }

  private observerOf(repetition: number, times: Map<Cell, Planned>): Observer {
    const planned = new Map([...times].map(([cell, parts]) => [cellKey(cell), parts]));
    const advance = (cell: Cell, part: keyof Planned): void => {
      const parts = planned.get(cellKey(nameOf(cell)))!;
      this.progress.advance(parts[part]);
      parts[part] = 0;
    };
    return {
      measuring: ({ study, scenario, variant, loadModel, load }) =>
        this.progress.begin(
          `${variant}, ${loadModel} ${load} (${study}, ${scenario}, repetition ${repetition})`,
        ),
      readied: (cell) => advance(cell, 'readyS'),
      sawWindow: (cell) => advance(cell, 'wholeS'),
      measured: (cell, measurement) => {
        advance(cell, 'wholeS');
        advance(cell, 'slicesS');
        this.tellProblem(cell, measurement);
        const { status, slicesStatus } = measurement.row;
        if ((restsOnWindow(cell) ? status : (slicesStatus ?? status)) === 'noisy') this.wasNoisy = true;
      },
      awaitQuiet: () => this.awaitQuiet(),
    };
  }

  private tellProblem({ variant, scenario }: Cell, { problem }: Measurement): void {
    // A private study's log is shown nowhere else, so each scenario gets its own.
    const key = `variant ${variant} ${scenario}`;
    if (problem === undefined || this.told.has(key) || this.told.get(`variant ${variant}`) === problem)
      return;
    this.told.set(key, problem).set(`variant ${variant}`, problem);
    this.progress.note(`Variant "${variant}" failed in scenario "${scenario}". ${problem}`);
  }
}

/** Takes the lab that `whileMeasuring` gives, and the study's earlier runs. Gives the passes that failed. */
export async function measureStudy(
  lab: Lab,
  resolved: Resolved,
  journal: Journal,
  save: () => void,
  earlier: readonly Judged[] = [],
): Promise<string[]> {
  const campaign = new Campaign(lab, resolved, journal, save, earlier);
  await campaign.run().finally(() => campaign.progress.end());
  return [...campaign.inspecting.failed];
}
