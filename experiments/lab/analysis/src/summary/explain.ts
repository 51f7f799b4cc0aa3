/** Why two cells of a run differ: by their profiles, their collectors and their waits. */
import { sampleStandardDeviation } from 'simple-statistics';
import { type CellName, cellKey, metricsOf } from '../format/cell.ts';
import type { Test } from '../format/plan.ts';
import type { Run } from '../format/run.ts';
import { type Pair, pairUp, rowsOf } from '../judge/pairs.ts';
import { geometricInterval } from '../judge/statistics.ts';
import { baselinesOf } from './baselines.ts';
import {
  type CostDifference,
  type Profiled,
  USUAL_CPU_ERROR,
  areOtherStacks,
  costDifferences,
} from './profile-difference.ts';
import { figureOf } from './summarize.ts';
import { type Waiting, waitingOf } from './waiting.ts';

/** A latency differs by this factor, with an interval that leaves out 1. From one pair, it takes the square. */
const NOTABLE_LATENCY = 1.1;
const LATENCY = /^(mean|p\d+)_ms$/;
/** A profile can explain a latency, a rate or a use of CPU. It says nothing of memory, a count or a start's seconds. */
const UNIT_OF_TIME = /^(ms|µs|us|%)$|\/s$/;

/** Two cells that a claim's test compares, or a variant and its baseline. */
interface Compared {
  subject: CellName;
  base: CellName;
  /** Those whose own tests compare them, and those tests' metrics. */
  claims: string[];
  metrics: string[];
  isBaseline?: true;
}

export interface Explanation extends Compared {
  /** Each holds the subject's figure, and then the base's. */
  cpuUs: [number, number];
  gcPct?: [number, number];
  /** Absent unless both have a profile. */
  functions?: CostDifference[];
  libraries?: CostDifference[];
  /** They are two stacks with little code in common. `libraries` are then kinds of work, and no function is named. */
  isByKind?: true;
  /** Why one has none. */
  unprofiled?: { variant: string; cause: string };
  waiting?: Waiting;
}

const nameOf = ({ scenario, variant, load }: CellName): CellName => ({ scenario, variant, load });

function comparedIn(run: Run): Compared[] {
  const all = new Map<string, Compared>();
  const entryOf = (subject: CellName, base: CellName): Compared => {
    const key = [subject, base].map(cellKey).sort().join();
    if (!all.has(key))
      all.set(key, { subject: nameOf(subject), base: nameOf(base), claims: [], metrics: [] });
    return all.get(key)!;
  };
  for (const { baseline, ...cell } of baselinesOf(run))
    entryOf(cell, { ...cell, variant: baseline }).isBaseline = true;
  const { plan } = run.info;
  for (const { name, tests, controls } of plan.claims) {
    const asksAboutCpu = controls
      .flatMap((each) => each.tests)
      .some(({ metric }) => metric === 'cpu_us_per_op');
    for (const { terms, metric } of tests.filter((test) => test.terms.length === 2)) {
      if (!asksAboutCpu && !UNIT_OF_TIME.test(metricsOf(plan)[metric]?.unit ?? '')) continue;
      const entry = entryOf(terms[0]!, terms[1]!);
      entry.claims = [...new Set([...entry.claims, name])];
      entry.metrics.push(metric);
    }
  }
  return [...all.values()];
}

function pairsOf(run: Run, { subject, base }: Compared, metric: string): Pair[] {
  const terms = [
    { ...subject, power: 1 },
    { ...base, power: -1 },
  ];
  const test: Test = { id: '', label: '', kind: 'ratio', metric, terms };
  return pairUp(test, run).sound;
}

/** With how far the cells' own figures lie from their pairs', as when one was repeated more often than the other. */
function scaleErrorOf(pairs: Pair[], [subjectUs, baseUs]: [number, number]): number {
  const ratios = pairs.map(({ value }) => value);
  if (ratios.length === 0) return USUAL_CPU_ERROR;
  const spread = ratios.length > 2 ? sampleStandardDeviation(ratios.map(Math.log)) : USUAL_CPU_ERROR;
  return Math.hypot(
    spread / Math.sqrt(ratios.length),
    Math.log(subjectUs / baseUs / geometricInterval(ratios).value),
  );
}

function waitingIn(run: Run, compared: Compared): Waiting | undefined {
  const { subject, base, metrics } = compared;
  // Another load or other work has another latency as a matter of course.
  if (subject.scenario !== base.scenario || subject.load !== base.load) return undefined;
  for (const metric of ['mean_ms', ...metrics.filter((name) => LATENCY.test(name))]) {
    const ratios = pairsOf(run, compared, metric).map(({ value }) => value);
    if (ratios.length === 0) continue;
    const {
      value,
      low = value / NOTABLE_LATENCY ** 2,
      high = value * NOTABLE_LATENCY ** 2,
    } = geometricInterval(ratios);
    if (value > NOTABLE_LATENCY && low > 1) return waitingOf(run, subject, base, metric);
    if (value < 1 / NOTABLE_LATENCY && high < 1) return waitingOf(run, base, subject, metric);
  }
  return undefined;
}

function explain(run: Run, compared: Compared): Explanation | undefined {
  const cells = [compared.subject, compared.base];
  const both = (metric: string): [number, number] | undefined => {
    const [first, second] = cells.map((cell) => figureOf(run, metric, rowsOf(run, cell))?.value);
    return first === undefined || second === undefined ? undefined : [first, second];
  };
  const cpuUs = both('cpu_us_per_op');
  if (!cpuUs) return undefined;
  const stored = cells.map((cell) => run.profiles?.filter((each) => cellKey(each) === cellKey(cell)) ?? []);
  const [subject, base] = stored.map((own, index): Profiled => ({
    cpuUs: cpuUs[index]!,
    profiles: own.filter((each) => 'samples' in each),
  })) as [Profiled, Profiled];
  const known = { ...compared, cpuUs, gcPct: both('jvm_gc_pct'), waiting: waitingIn(run, compared) };
  if (subject.profiles.length === 0 || base.profiles.length === 0) {
    const failed = stored.flat().find((each) => 'cause' in each);
    return { ...known, unprofiled: failed && { variant: failed.variant, cause: failed.cause } };
  }
  const scaleError = scaleErrorOf(pairsOf(run, compared, 'cpu_us_per_op'), cpuUs);
  if (areOtherStacks(subject, base))
    return {
      ...known,
      isByKind: true,
      functions: [],
      libraries: costDifferences('kinds', subject, base, scaleError),
    };
  return {
    ...known,
    functions: costDifferences('functions', subject, base, scaleError),
    libraries: costDifferences('libraries', subject, base, scaleError),
  };
}

/** Those that have something to say. A variant and its baseline may differ at many loads, and only one is profiled. */
export function explanationsOf(run: Run): Explanation[] {
  if (run.info.profile === 'smoke' && !run.profiles?.length) return [];
  return comparedIn(run)
    .flatMap((compared) => explain(run, compared) ?? [])
    .filter(
      ({ functions, unprofiled, waiting, claims }) =>
        functions ?? unprofiled ?? (waiting && (claims.length > 0 || run.info.plan.claims.length === 0)),
    );
}
