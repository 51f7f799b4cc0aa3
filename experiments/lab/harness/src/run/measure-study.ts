/** Measures the repetitions that a journal still lacks, saving it after each. */
import { sum } from 'simple-statistics';
import { problemOf } from '../errors.ts';
import { type Lab, whilePinned } from '../lab.ts';
import { recordStacks } from '../measure/flame-graph.ts';
import { type Observer, cellsOf, measureRepetition } from '../measure/repetition.ts';
import type { Repetition } from '../measure/subject.ts';
import { Subjects } from '../measure/subjects.ts';
import type { Cell, Resolved } from '../plan/resolve.ts';
import { Progress } from '../progress.ts';
import type { Journal } from '../store/journal.ts';
import { stacksFile } from '../store/stacks.ts';
import { PROFILING_S, type Planned, planTimes } from './planned-time.ts';

const keyOf = ({ scenario, number }: Repetition): string => `${scenario.name}/${number}`;
const fileOf = ({ scenario }: Repetition, cell: Cell): string =>
  stacksFile({ ...cell, scenario: scenario.name });

/**
 * Each group uses one set of processes. Repetitions are the outer loop, so that those of one cell are spread
 * over the whole run's drift.
 */
function groupsOf(lab: Lab, { study, scenarios }: Resolved): Repetition[][] {
  const most = Math.max(...scenarios.flatMap(({ cells }) => cells.map(({ repetitions }) => repetitions)));
  return Array.from({ length: most }, (_, index) => index + 1).flatMap((number) => {
    const all = scenarios
      .filter((each) => cellsOf(each, number).length > 0)
      .map((scenario) => ({ lab, study, scenario, number }));
    return study.manifest.shareProcesses ? [all] : all.map((each) => [each]);
  });
}

function observerOf(
  { study, scenario, number }: Repetition,
  planned: Map<Cell, Planned>,
  progress: Progress,
  told: Set<string>,
): Observer {
  const advance = (cell: Cell, part: keyof Planned): void => {
    progress.advance(planned.get(cell)![part]);
    planned.get(cell)![part] = 0;
  };
  return {
    measuring: ({ variant, load }) =>
      progress.begin(
        `${variant}, ${scenario.loadModel} ${load} (${study.name}, ${scenario.name}, repetition ${number})`,
      ),
    sawWhole: (cell) => advance(cell, 'wholeS'),
    measured: (cell, { problem }) => {
      advance(cell, 'wholeS');
      advance(cell, 'slicesS');
      if (problem === undefined || told.has(cell.variant)) return;
      told.add(cell.variant);
      progress.note(`Variant "${cell.variant}" failed in scenario "${scenario.name}". ${problem}`);
    },
  };
}

/** Gives the variants that could not be profiled. */
export async function measureStudy(
  lab: Lab,
  resolved: Resolved,
  journal: Journal,
  save: () => void,
): Promise<string[]> {
  const stacks = (journal.stacks ??= {});
  const isOpen = (repetition: Repetition): boolean => !(keyOf(repetition) in journal.finished);
  // A cell is profiled after its last repetition, once its processes have nothing left to measure.
  const work = groupsOf(lab, resolved).map((group) => ({
    toMeasure: group.filter(isOpen),
    planned: planTimes(group.filter(isOpen)),
    toProfile: group.flatMap((repetition) =>
      repetition.scenario.cells
        .filter((cell) => cell.profiled && cell.repetitions === repetition.number)
        .filter((cell) => !(fileOf(repetition, cell) in stacks))
        .map((cell) => ({ repetition, cell })),
    ),
  }));
  const progress = new Progress(
    sum(
      work.flatMap(({ planned, toProfile }) => [
        ...[...planned.values()].map(({ wholeS, slicesS }) => wholeS + slicesS),
        toProfile.length * PROFILING_S,
      ]),
    ),
  );
  const told = new Set<string>();
  const unprofiled: string[] = [];

  async function profile(repetition: Repetition, cell: Cell, subjects: Subjects): Promise<void> {
    const what = `"${cell.variant}" in scenario "${repetition.scenario.name}"`;
    progress.begin(`profiling ${what}`);
    try {
      const subject = await subjects.thawed(repetition, cell);
      stacks[fileOf(repetition, cell)] = await recordStacks(repetition, cell, subject);
      await subject.deployment.setFar(false);
      await subject.deployment.freeze();
    } catch (error) {
      progress.note(`There is no flame graph of ${what}. ${problemOf(error)}`);
      unprofiled.push(cell.variant);
      await subjects.discard(cell.variant);
    }
    progress.advance(PROFILING_S);
  }

  await whilePinned(lab, async () => {
    for (const { toMeasure, planned, toProfile } of work) {
      const subjects = new Subjects();
      try {
        for (const each of toMeasure) {
          journal.finished[keyOf(each)] = await measureRepetition(
            each,
            subjects,
            observerOf(each, planned, progress, told),
          );
          save();
        }
        for (const { repetition, cell } of toProfile) await profile(repetition, cell, subjects).then(save);
      } finally {
        await subjects.stop();
      }
    }
  }).finally(() => progress.end());
  return [...new Set(unprofiled)];
}
