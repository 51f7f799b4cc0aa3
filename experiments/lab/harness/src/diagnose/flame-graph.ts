import type { Lab } from '../deploy/lab.ts';
import { Failure } from '../errors.ts';
import type { Target } from '../measure/target.ts';
import { underLoad } from '../measure/window.ts';
import { withProfiler } from './profiler.ts';

const SECONDS = 5;

/** A warm variant's stacks under a cell's load, folded. */
export function recordStacks(lab: Lab, target: Target): Promise<string> {
  const { cell, deployment } = target;
  const { windowS, drainS } = cell.timing;
  return deployment.whileThawed(() =>
    withProfiler(lab, deployment.servers[0]!, async (sampleDuring) => {
      await underLoad(
        lab,
        { ...target, cell: { ...cell, timing: { ...cell.timing, items: undefined } } },
        async (source) => {
          await source.open();
          await sampleDuring(() => source.hold(Math.min(SECONDS, 2 * windowS)));
          await source.close(drainS);
          const { ok, first_failure } = await source.result();
          if (ok === 0 && first_failure) throw new Failure(`No reply was right: ${first_failure}.`);
        },
      );
      await deployment.setFar(false);
    }),
  );
}
