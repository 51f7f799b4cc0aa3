/** Claims, put into words by the analysis code. */
import {
  type Claim,
  type ClaimResult,
  type Metric,
  type OriginalFigure,
  type Outcome,
  type Test,
  type TestResult,
  describeBounds,
  describeEffect,
  describeSize,
  originalEffect,
} from '#analysis';
import type { ClaimView, TestView } from '../src/data/types.ts';
import { effectAmount, trim } from './amounts.ts';

export interface ClaimContext {
  metrics: Record<string, Metric>;
  original: OriginalFigure[];
}

const OUTCOMES: Partial<Record<Outcome, string>> = { pass: 'passes', fail: 'fails', undecided: 'undecided' };

function sentence(text: string): string {
  return `${text.charAt(0).toUpperCase()}${text.slice(1)}.`;
}

function declaredTest(test: Test, { metrics, original }: ClaimContext): TestView {
  const { id, name, label, kind, min, max } = test;
  const unit = metrics[test.metric]?.unit ?? '';
  const ratio = originalEffect(test, original);
  return {
    id,
    name,
    label,
    min,
    max,
    bounds: describeBounds({ ...test, unit }),
    originalValue: ratio && trim(ratio),
    originalEffect:
      ratio === undefined
        ? undefined
        : describeEffect({ kind, unit, ratio, low: null, high: null, bound: null }),
  };
}

function measuredTest(result: TestResult, withheld: boolean): Partial<TestView> {
  const { ratio, outcome, reason } = result;
  const judged = withheld ? {} : { outcome: OUTCOMES[outcome], reason: reason && sentence(reason) };
  if (ratio === null)
    return outcome === 'undecided'
      ? { ...judged, effect: result.pairs === 0 ? 'no usable pair' : 'unknown' }
      : judged;
  return {
    ...judged,
    amount: effectAmount(result),
    bound: result.bound,
    effect: describeEffect(result),
    shortEffect: describeSize(result),
  };
}

/** `claim` is as the judged run stored it, or as today's manifest has it where there is no `result`. */
export function claimView(
  claim: Claim,
  context: ClaimContext,
  result?: ClaimResult,
  withheld = false,
): ClaimView {
  const view = (test: Test, measured: TestResult | undefined): TestView => ({
    ...declaredTest(test, context),
    ...(measured && measuredTest(measured, withheld)),
  });
  return {
    name: claim.name,
    statement: claim.statement,
    original: claim.original,
    verdict: result?.verdict ?? 'not-measured',
    withheld,
    notes: result?.notes.map(sentence) ?? [],
    tests: claim.tests.map((test, index) => view(test, result?.tests[index])),
    controls: claim.controls.map(({ name, role, about, tests }, position) => {
      const judged = result?.controls[position];
      return {
        name,
        role,
        about,
        gap: withheld ? undefined : (judged?.gap ?? undefined),
        tests: tests.map((test, index) => ({ ...view(test, judged?.tests[index]), repeats: test.repeats })),
      };
    }),
  };
}
