/** The work of a run that gives no rows: flame graphs and passes. A failure loses only its own part. */
import { type Finding, type PassResult, printable } from '#analysis';
import { stacksFile } from '#store';
import { anonymous } from '../anonymous.ts';
import type { Lab } from '../deploy/lab.ts';
import { recordStacks } from '../diagnose/flame-graph.ts';
import { inspect } from '../diagnose/inspect.ts';
import { problemOf } from '../errors.ts';
import type { Targets } from '../measure/target.ts';
import type { Progress } from '../progress.ts';
import type { Cell } from '../study/cell.ts';
import type { Inspection } from '../study/passes.ts';
import type { Resolved } from '../study/resolve.ts';
import type { Journal } from './journal.ts';
import { INSPECTING_S, PROFILING_S } from './planned-time.ts';

/** A cell is profiled after its last repetition, once its processes have nothing left to measure. */
export function openProfilings(cells: Cell[], repetition: number, { stacks = {} }: Journal): Cell[] {
  return cells.filter(
    (cell) => cell.profiled && cell.repetitions === repetition && !(stacksFile(cell) in stacks),
  );
}

export function openInspections({ inspections }: Resolved, { passes = [] }: Journal): Inspection[] {
  return inspections.filter(
    ({ pass, variant }) => !passes.some((done) => done.pass === pass && done.variant === variant),
  );
}

function anonymousFinding({ what, count, stack }: Finding): Finding {
  return { what: anonymous(what), count, stack: stack.map(anonymous) };
}

export class Unmeasured {
  /** Such as "mvc (my-study, flame graph)". */
  readonly failed = new Set<string>();

  constructor(
    private readonly lab: Lab,
    private readonly journal: Journal,
    private readonly progress: Progress,
    private readonly isPublic: boolean,
  ) {}

  async profile(cell: Cell, targets: Targets): Promise<void> {
    const what = `"${cell.variant}" in scenario "${cell.scenario}"`;
    this.progress.begin(`profiling ${what}`);
    try {
      const stacks = await recordStacks(this.lab, await targets.get(cell));
      (this.journal.stacks ??= {})[stacksFile(cell)] = stacks;
      if (cell.way === 'self-driving') await targets.discard(cell.variant);
    } catch (error) {
      this.progress.note(`There is no flame graph of ${what}. ${problemOf(error)}`);
      this.failed.add(`${cell.variant} (${this.journal.study}, flame graph)`);
      await targets.discard(cell.variant);
    }
    this.progress.advance(PROFILING_S);
  }

  /** Findings are a program's output, so a private study's go to the terminal, and the run keeps their counts. */
  private shownOnce({ pass, variant, findings }: PassResult): Finding[] {
    return findings.map(({ what, count, stack }, index) => {
      const name = `Finding ${index + 1}`;
      const said = [`${name} of "${variant}" in pass "${pass}", ${count} times: ${what}`, ...stack];
      this.progress.note(printable(said.join('\n  ')));
      return { what: name, count, stack: [] };
    });
  }

  async inspect(inspection: Inspection): Promise<void> {
    const { pass, variant } = inspection;
    this.progress.begin(`${variant} in pass "${pass}"`);
    try {
      const found = await inspect(this.lab, inspection);
      const findings = this.isPublic ? found.findings.map(anonymousFinding) : this.shownOnce(found);
      (this.journal.passes ??= []).push({ ...found, findings });
    } catch (error) {
      this.progress.note(`Variant "${variant}" failed in pass "${pass}". ${problemOf(error)}`);
      this.failed.add(`${variant} (${this.journal.study}, pass ${pass})`);
    }
    this.progress.advance(INSPECTING_S);
  }
}
