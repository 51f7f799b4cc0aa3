/**
 * What accounts for the difference in CPU between two cells, in microseconds for a request. Shares would mislead: when
 * one function grows, the share of every other falls.
 */
import { sampleVariance, sum } from 'simple-statistics';
import type { Costs } from '../format/profiles.ts';
import { RUNTIME, commonNames } from './profile.ts';

/** Among 200 names that do not differ, chance takes one past this many standard errors once in 20 comparisons. */
const STANDARD_ERRORS = 3.7;
/** Of the dearer side's CPU. Two processes of one program compile differently, which moves that much between names. */
const LEAST_SHARE = 0.02;
/** The relative error in CPU between two processes of one program, for where too few pairs show it. */
export const USUAL_CPU_ERROR = 0.03;

export interface Profiled {
  cpuUs: number;
  /** One for each process. */
  profiles: Costs[];
}

export interface CostDifference {
  name: string;
  baseUs: number;
  subjectUs: number;
  /** How far sampling may have moved their difference. */
  errorUs: number;
}

type Kind = 'functions' | 'libraries' | 'kinds';

/**
 * Whether each side spends most of its time in libraries that the other lacks. Every name would then differ, so only
 * kinds of work can be compared.
 */
export function areOtherStacks(a: Profiled, b: Profiled): boolean {
  const librariesOf = ({ profiles }: Profiled): Costs['libraries'] =>
    profiles.flatMap(({ libraries }) => libraries).filter(([name]) => name !== RUNTIME);
  const isMostlyOwn = (side: Profiled, other: Profiled): boolean => {
    const known = new Set(librariesOf(other).map(([name]) => name));
    return sum(librariesOf(side).map(([name, count]) => (known.has(name) ? -count : count))) > 0;
  };
  return [...a.profiles, ...b.profiles].every(({ kinds }) => kinds) && isMostlyOwn(a, b) && isMostlyOwn(b, a);
}

function countsOf(
  { profiles }: Profiled,
  kind: Kind,
  rename: (name: string) => string,
): Map<string, number[]> {
  const counts = new Map<string, number[]>();
  for (const [index, profile] of profiles.entries()) {
    for (const [stored, count] of profile[kind] ?? []) {
      const name = rename(stored);
      if (!counts.has(name))
        counts.set(
          name,
          profiles.map(() => 0),
        );
      counts.get(name)![index]! += count;
    }
  }
  return counts;
}

/** Its variance is that of sampling, or that between the processes where they differ by more. */
function costOf({ cpuUs, profiles }: Profiled, counts: number[] = []): { us: number; variance: number } {
  const samples = sum(profiles.map((each) => each.samples));
  const share = sum(counts) / samples;
  const shares = counts.map((count, index) => count / profiles[index]!.samples);
  const between = shares.length > 1 ? sampleVariance(shares) / shares.length : 0;
  // A name without a sample may still have cost a little.
  const sampling = (share * (1 - share) + 1 / samples) / samples;
  return { us: share * cpuUs, variance: Math.max(sampling, between) * cpuUs ** 2 };
}

/**
 * The names whose difference is larger than its error. Those that go the way of the total come first, and
 * among them the one that is surely largest.
 * `scaleError` is the relative standard error of the two sides' ratio in CPU.
 */
export function costDifferences(
  kind: Kind,
  subject: Profiled,
  base: Profiled,
  scaleError = USUAL_CPU_ERROR,
): CostDifference[] {
  const namesIn = ({ profiles }: Profiled): string[] =>
    profiles.flatMap((each) => (each[kind] ?? []).map(([name]) => name));
  const rename = commonNames(namesIn(subject), namesIn(base));
  const [ours, theirs] = [countsOf(subject, kind, rename), countsOf(base, kind, rename)];
  const leastUs = LEAST_SHARE * Math.max(subject.cpuUs, base.cpuUs);
  const direction = Math.sign(subject.cpuUs - base.cpuUs);
  const isAlong = ({ subjectUs, baseUs }: CostDifference): number =>
    Number(direction * (subjectUs - baseUs) > 0);
  const sizeUs = ({ subjectUs, baseUs }: CostDifference): number => Math.abs(subjectUs - baseUs);
  return [...new Set([...ours.keys(), ...theirs.keys()])]
    .map((name) => {
      const [a, b] = [costOf(subject, ours.get(name)), costOf(base, theirs.get(name))];
      const variance = a.variance + b.variance + (scaleError * Math.min(a.us, b.us)) ** 2;
      return { name, subjectUs: a.us, baseUs: b.us, errorUs: STANDARD_ERRORS * Math.sqrt(variance) };
    })
    .filter((each) => sizeUs(each) > Math.max(each.errorUs, leastUs))
    .sort((a, b) => isAlong(b) - isAlong(a) || sizeUs(b) - b.errorUs - (sizeUs(a) - a.errorUs));
}
