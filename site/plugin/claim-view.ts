/** Claims, put into words by the analysis code. */
import {
  type Claim,
  type Found,
  type FullResult,
  type Metric,
  type OriginalFigure,
  type Outcome,
  type Plan,
  type Run,
  type Test,
  type TestResult,
  describeThreshold,
  describeDirection,
  describeEffect,
  describeFound,
  describeResult,
  describeSize,
  originalEffect,
  plainLabel,
  variantLabel,
} from '#analysis';
import type { ClaimView, TestView } from '../src/data/types.ts';
import { effectAmount, trim } from './amounts.ts';
import { dateOf } from './machine-view.ts';

export interface ClaimContext {
  metrics: Record<string, Metric>;
  original: OriginalFigure[];
  today: Plan;
}

interface Judgement {
  result: FullResult;
  /** The run whose figures the page shows. */
  run: Run;
  /** The study's, among which are those that the verdict rests on. */
  runs: readonly Run[];
  /** The run is of a kind that gives no verdicts. */
  withheld: boolean;
}

const OUTCOMES: Partial<Record<Outcome, TestView['outcome']>> = {
  pass: 'passes',
  fail: 'fails',
  undecided: 'undecided',
};

function declaredTest(test: Test, { metrics, original, today }: ClaimContext): TestView {
  const { id, name, kind, min, max } = test;
  const unit = metrics[test.metric]?.unit ?? '';
  const ratio = originalEffect(test, original);
  return {
    id,
    name,
    label: plainLabel(test, today),
    kind,
    min,
    max,
    threshold: describeThreshold({ ...test, unit }),
    originalValue: ratio && trim(ratio),
    originalEffect:
      ratio === undefined
        ? undefined
        : describeEffect({ kind, unit, ratio, low: null, high: null, bound: null }),
  };
}

function measuredTest(result: TestResult, withheld: boolean, today: Plan, found?: Found): Partial<TestView> {
  const { ratio, outcome, terms } = result;
  const judged = withheld ? {} : { outcome: OUTCOMES[outcome] };
  const label = (variant: string): string => variantLabel(today, terms[0]!.scenario, variant);
  if (result.disturbed) return { ...judged, effect: describeResult(result, label) };
  if (ratio === null)
    return outcome === 'undecided'
      ? { ...judged, effect: result.pairs === 0 ? 'no sound figures' : 'unknown' }
      : judged;
  return {
    ...judged,
    amount: effectAmount(result),
    bound: result.bound,
    effect: found?.hasZero
      ? `${describeDirection(result)} (one side was zero)`
      : describeResult(result, label),
    shortEffect: (result.overloaded || found?.hasZero ? describeDirection : describeSize)(result),
  };
}

function basisOf({
  result: { restsOn, otherCpus, confirmation, sizes },
  runs,
}: Judgement): Partial<ClaimView> {
  const dated = <T extends { run: string }>(source: T): T & { date: string } => ({
    ...source,
    date: dateOf(runs.find(({ info }) => info.id === source.run)!.info),
  });
  return { restsOn: restsOn.map(dated), otherCpus: otherCpus.map(dated), confirmation, sizes };
}

/** `claim` is as the judged run stored it, or as today's manifest has it where there is no `judgement`. */
export function claimView(claim: Claim, context: ClaimContext, judgement?: Judgement): ClaimView {
  const { result, run, withheld = false } = judgement ?? {};
  const scenarios = new Set(claim.tests.map(({ terms }) => terms[0]!.scenario));
  function view(test: Test, measured: TestResult | undefined): TestView {
    const found = measured && describeFound(measured, run!, context.today, scenarios.size > 1);
    return {
      ...declaredTest(test, context),
      ...(measured && measuredTest(measured, withheld, context.today, found)),
      found,
    };
  }
  // A control is not held to its test's threshold.
  const withoutThreshold = (measured?: TestResult) =>
    measured && { ...measured, min: undefined, max: undefined };
  const now = context.today.claims.find(({ name }) => name === claim.name);
  return {
    name: claim.name,
    // Today's label fits a run's claim as long as the statement is the same.
    label:
      (now?.statement === claim.statement ? now.label : undefined) ??
      claim.label ??
      now?.label ??
      claim.statement,
    statement: claim.statement,
    original: claim.original,
    verdict: result?.verdict ?? 'not-measured',
    withheld,
    ranOutOfTime: result?.ranOutOfTime,
    ...(judgement && !withheld && basisOf(judgement)),
    tests: claim.tests.map((test, index) => view(test, result?.tests[index])),
    controls: claim.controls.map(({ name, role, about, tests }, position) => {
      const judged = result?.controls[position];
      return {
        name,
        role,
        about,
        gap: withheld ? undefined : (judged?.gap ?? undefined),
        tests: tests.map((test, index) => ({
          ...view(test, withoutThreshold(judged?.tests[index])),
          repeats: test.repeats,
        })),
      };
    }),
  };
}
