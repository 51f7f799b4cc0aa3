/** Verdicts as a reader gets them: from all the runs that add up, beside other CPU models and the original. */
import { type OriginalFigure, originalEffect } from '../format/original.ts';
import type { Claim, Runner } from '../format/plan.ts';
import { type Run, byStart } from '../format/run.ts';
import { provesAbove, provesBelow } from '../judge/bound.ts';
import type { Headline } from '../judge/headline.ts';
import type { TestResult } from '../judge/judge-test.ts';
import { type ClaimResult, type Verdict, isDecided, judge, judgeClaim } from '../judge/judge.ts';
import { cpuModelOf, runsBefore, whyNotComparable } from '../judge/pool.ts';
import { describeSize } from './describe.ts';
import { plainLabel } from './labels.ts';

/** A verdict's note gives both sizes where ours and the original's differ by more than this factor. */
const OTHER_SIZE = 2;

/** All that is stored of one study. */
export interface StudyRecord {
  runs: readonly Run[];
  original: readonly OriginalFigure[];
}

export const NO_RECORD: StudyRecord = { runs: [], original: [] };

export interface OtherCpu {
  cpu: string;
  runner: Runner;
  /** The newest there. */
  run: string;
  verdict: Verdict;
}

export interface FullResult extends ClaimResult {
  /** The verdicts that the same test of the same code got on other CPU models. They are never pooled. */
  otherCpus: OtherCpu[];
  /** "confirmed on 2 CPU models", or "depends on the machine". Like `sizes`, it is among the notes too. */
  confirmation?: string;
  /** Such as "4.9×, against 49× in the original". */
  sizes: string[];
}

function otherCpusOf(claim: Claim, run: Run, runs: readonly Run[]): OtherCpu[] {
  const found = new Map<string, OtherCpu>();
  for (const other of runs.toSorted(byStart).reverse()) {
    const [cpu, { id, runner, plan }] = [cpuModelOf(other), other.info];
    const theirs = plan.claims.find(({ name }) => name === claim.name);
    if (cpu === cpuModelOf(run) || found.has(cpu + runner) || theirs?.tests.length !== claim.tests.length)
      continue;
    if (claim.tests.some((test) => whyNotComparable(run, other, test))) continue;
    const { verdict } = judgeClaim(theirs, other, runsBefore(other, runs));
    if (verdict !== 'not-measured') found.set(cpu + runner, { cpu, runner, run: id, verdict });
  }
  return [...found.values()];
}

function confirmationOf(own: Verdict, others: OtherCpu[]): string | undefined {
  if (!isDecided(own)) return undefined;
  const isOpposite = ({ verdict }: OtherCpu): boolean =>
    isDecided(verdict) && (verdict === 'does-not-hold') !== (own === 'does-not-hold');
  if (others.some(isOpposite)) return 'depends on the machine';
  const agreeing = new Set(others.filter(({ verdict }) => verdict === own).map(({ cpu }) => cpu));
  return agreeing.size > 0 ? `confirmed on ${agreeing.size + 1} CPU models` : undefined;
}

function sizesOf(tests: TestResult[], original: readonly OriginalFigure[], { info }: Run): string[] {
  return tests.flatMap((test) => {
    const { ratio, bound, overloaded } = test;
    const theirs = originalEffect(test, original);
    if (ratio === null || theirs === undefined || overloaded) return [];
    const differs =
      (provesAbove(bound) && ratio > theirs * OTHER_SIZE) ||
      (provesBelow(bound) && ratio < theirs / OTHER_SIZE);
    const published = describeSize({ ...test, ratio: theirs, low: null, high: null, bound: null });
    return differs
      ? `${tests.length > 1 ? `${plainLabel(test, info.plan)}: ` : ''}${describeSize(test)}, against ${published} in the original`
      : [];
  });
}

function judgeInFull(run: Run, pool: readonly Run[], { runs, original }: StudyRecord): FullResult[] {
  return judge(run, pool).map((result, index) => {
    const { verdict, tests } = result;
    const otherCpus = verdict === 'not-measured' ? [] : otherCpusOf(run.info.plan.claims[index]!, run, runs);
    const confirmation = confirmationOf(verdict, otherCpus);
    const sizes = isDecided(verdict) ? sizesOf(tests, original, run) : [];
    const notes = [...result.notes, ...sizes, ...(confirmation ? [confirmation] : [])];
    return { ...result, notes, otherCpus, confirmation, sizes };
  });
}

/** From its own pairs and those of earlier runs. No later run changes a verdict, though it may confirm one. */
export function verdictsOf(run: Run, record: StudyRecord): FullResult[] {
  return judgeInFull(run, runsBefore(run, record.runs), record);
}

/** A headline's claims with the pairs of later runs too, so that a re-test can settle one. */
export function currentVerdicts(
  { run, standing }: Pick<Headline, 'run' | 'standing'>,
  record: StudyRecord,
): FullResult[] {
  const stands = ({ claim }: ClaimResult): boolean => standing?.claims.includes(claim) ?? false;
  return [
    ...judgeInFull(run, record.runs, record).filter((result) => !stands(result)),
    ...(standing ? judgeInFull(standing.run, record.runs, record).filter(stands) : []),
  ];
}

/** The run from whose plan a headline has this claim. */
export function sourceOf<R extends Run>(
  { run, standing }: Pick<Headline<R>, 'run' | 'standing'>,
  claim: string,
): R {
  return standing?.claims.includes(claim) ? standing.run : run;
}
