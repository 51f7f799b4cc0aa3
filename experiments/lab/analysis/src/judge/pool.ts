/** Which runs are repetitions of one experiment, so that their pairs add up. Nobody picks among those. */
import type { Test } from '../format/plan.ts';
import { type Judged, byStart } from '../format/run.ts';

/** Equal where two tests measure the same thing against the same thresholds, however they are worded. */
export const testKey = ({ id, min, max }: Test): string => `${id} ${min} ${max}`;

export const areSameTests = (a: readonly Test[], b: readonly Test[]): boolean =>
  a.map(testKey).join() === b.map(testKey).join();

function hasTest({ info }: Judged, test: Test): boolean {
  return info.plan.claims.some((claim) =>
    [claim, ...claim.controls].some(({ tests }) =>
      tests.some((each) => each.id === test.id && testKey(each) === testKey(test)),
    ),
  );
}

function codeOf({ info: { plan, builds, outsideInputs, source, runner } }: Judged, { terms }: Test): string {
  // Such a run may be of a user's study, whose programs come from anywhere in their repository.
  const isOpaque = !outsideInputs && !source.study?.bundled && runner === 'local';
  const parts = terms.map((term) => {
    const scenario = plan.scenarios.find(({ name }) => name === term.scenario);
    const variants = [term.variant, scenario?.timesCapacityOf ?? []].flat().map((variant) => {
      const { hash, libraries } = plan.variants.find(({ name }) => name === variant) ?? {};
      return [hash, libraries, builds?.[variant], outsideInputs?.[variant]];
    });
    return [scenario?.hash, variants];
  });
  return JSON.stringify([parts, plan.shareProcesses, isOpaque && source.commit]);
}

/** One name, such as "AMD EPYC", can stand for several generations. */
export function cpuModelOf({ info: { machine } }: Judged): string {
  const { cpuModel, cpuFamily, cpuModelNumber } = machine;
  return cpuFamily === undefined ? cpuModel : `${cpuModel}, family ${cpuFamily} model ${cpuModelNumber}`;
}

/** How its CPUs were shared out, and those of its other hosts. */
function layoutOf({ info: { cpuSets, hosts = [] } }: Judged): string {
  const counts = [cpuSets.server, cpuSets.generator, cpuSets.services].map(({ length }) => length);
  return JSON.stringify([
    counts,
    cpuSets.sharedCores,
    hosts.map(({ roles, machine }) => [roles, machine.cpuModel]),
  ]);
}

function haveSameTools(a: Judged, b: Judged, { terms }: Test): boolean {
  return terms.every(({ variant }) => {
    const [first = {}, second = {}] = [a, b].map(({ info }) => info.variantVersions?.[variant]);
    const names = Object.keys(first);
    return names.length === Object.keys(second).length && names.every((name) => first[name] === second[name]);
  });
}

function whyAlone({ info: { profile, source } }: Judged): string | undefined {
  if (profile !== 'standard') return `the ${profile} profile`;
  return source.dirty ? 'uncommitted code' : undefined;
}

/** Undefined where `other` made the same test of the same code in the same way, on whatever machine. */
export function whyNotComparable(run: Judged, other: Judged, test: Test): string | undefined {
  if (other.info.plan.experiment !== run.info.plan.experiment) return 'another study';
  if (other.info.method !== run.info.method) return 'another method';
  const alone = whyAlone(other) ?? whyAlone(run);
  if (alone) return alone;
  if (!hasTest(other, test)) return 'another test';
  return codeOf(other, test) === codeOf(run, test) ? undefined : 'other code';
}

/** Undefined where the pairs that the two runs have of this test add up. */
export function whyNotPooled(run: Judged, other: Judged, test: Test): string | undefined {
  if (other.info.runner !== run.info.runner) return 'another runner class';
  const different = whyNotComparable(run, other, test);
  if (different) return different;
  if (cpuModelOf(other) !== cpuModelOf(run)) return 'another CPU model';
  if (layoutOf(other) !== layoutOf(run)) return 'another layout of CPUs';
  return haveSameTools(run, other, test) ? undefined : 'other tool versions';
}

/** `run` and those of `others` that add to it, oldest first. A run that is stored twice counts once. */
export function poolOf(run: Judged, others: readonly Judged[], test: Test): Judged[] {
  const joining = others.filter((other) => whyNotPooled(run, other, test) === undefined);
  return [...new Map([...joining, run].map((each) => [each.info.id, each])).values()].sort(byStart);
}

export function runsBefore<R extends Judged>(run: Judged, runs: readonly R[]): R[] {
  return runs.filter((other) => byStart(other, run) < 0);
}
