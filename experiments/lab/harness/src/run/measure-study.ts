/** Measures the repetitions that a journal still lacks, saving it after each. */
import { sum } from 'simple-statistics';
import { type Lab, whilePinned } from '../lab.ts';
import { type Observer, cellsOf, measureRepetition } from '../measure/repetition.ts';
import type { Repetition } from '../measure/subject.ts';
import type { Cell, Resolved, Scenario } from '../plan/resolve.ts';
import { Progress } from '../progress.ts';
import type { Journal } from '../store/journal.ts';

/** Rough: the progress bar corrects it by the pace that it sees. */
function plannedS({ loadModel, timing }: Scenario, { settings }: Cell): number {
  const { windowS, settleS, sliceMs, latencyWindowS, burst, warm } = timing;
  const startS = settings.maven && warm ? 15 : 0.4;
  if (loadModel === 'burst') return startS + ((burst.trains + 1) * burst.bursts * burst.everyMs) / 1000;
  return startS + settleS + windowS + (sliceMs ? settleS + latencyWindowS : 0);
}

const keyOf = ({ scenario, number }: Repetition): string => `${scenario.name}/${number}`;

/** Repetitions are the outer loop, so that those of one cell are spread over the whole run's drift. */
function repetitionsOf(lab: Lab, { study, scenarios }: Resolved): Repetition[] {
  const most = Math.max(...scenarios.flatMap(({ cells }) => cells.map(({ repetitions }) => repetitions)));
  return Array.from({ length: most }, (_, index) => index + 1).flatMap((number) =>
    scenarios
      .filter((each) => cellsOf(each, number).length > 0)
      .map((scenario) => ({ lab, study, scenario, number })),
  );
}

export async function measureStudy(
  lab: Lab,
  resolved: Resolved,
  journal: Journal,
  save: () => void,
): Promise<void> {
  const pending = repetitionsOf(lab, resolved).filter((each) => !(keyOf(each) in journal.finished));
  const progress = new Progress(
    sum(
      pending.flatMap(({ scenario, number }) =>
        cellsOf(scenario, number).map((cell) => plannedS(scenario, cell)),
      ),
    ),
  );
  const told = new Set<string>();
  const observerOf = ({ study, scenario, number }: Repetition): Observer => ({
    measuring: ({ variant, load }) =>
      progress.begin(
        `${variant}, ${scenario.loadModel} ${load} (${study.name}, ${scenario.name}, repetition ${number})`,
      ),
    measured: (cell, { problem }) => {
      progress.advance(plannedS(scenario, cell));
      if (problem === undefined || told.has(cell.variant)) return;
      told.add(cell.variant);
      progress.note(`Variant "${cell.variant}" failed in scenario "${scenario.name}". ${problem}`);
    },
  });

  await whilePinned(lab, async () => {
    for (const repetition of pending) {
      journal.finished[keyOf(repetition)] = await measureRepetition(repetition, observerOf(repetition));
      save();
    }
  }).finally(() => progress.end());
}
