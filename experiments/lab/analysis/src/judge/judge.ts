/** Verdicts: a run's claims, judged against its own plan. */
import type { Claim, Control, Runner, Test } from '../format/plan.ts';
import { type Judged, byStart } from '../format/run.ts';
import { type TestResult, because, judgeTest, unmeasured } from './judge-test.ts';
import { CLEAR_LEAD, MIN_PAIRS, type Question } from './rule.ts';

/** Far more than the noise of one pair. */
const LARGE = 2;
const OUT_OF_TIME = 'the run reached its time limit first';

export type Verdict =
  'holds' | 'holds-for-another-reason' | 'does-not-hold' | 'inconclusive' | 'not-measured';
export type Gap = 'gone' | 'remains' | 'undecided';

export const isDecided = (verdict: Verdict): boolean =>
  verdict !== 'inconclusive' && verdict !== 'not-measured';

interface ControlResult {
  role: Control['role'];
  about: string;
  /** Null where it is only shown: for a context control, and for any of a claim that has failed. */
  gap: Gap | null;
  tests: TestResult[];
}

export interface ClaimResult {
  experiment: string;
  claim: string;
  runner: Runner;
  statement: string;
  original: string;
  verdict: Verdict;
  notes: string[];
  /** The runs whose pairs gave the verdict, oldest first, each with the most that it gave to one test. */
  restsOn: TestResult['runs'];
  /** The run reached its time limit while more pairs could still have decided it. */
  ranOutOfTime?: true;
  tests: TestResult[];
  controls: ControlResult[];
}

/** Why the run gives no verdicts, if it gives none. */
export function whyNoVerdicts({ info: { profile }, rows }: Judged): string | undefined {
  if (profile === 'smoke' || profile === 'quick') return `the ${profile} profile gives no verdicts`;
  return rows.some(({ repetition }) => repetition > 1) ? undefined : 'one repetition gives no verdicts';
}

/**
 * A control's test passes where the gap is gone, and fails where it remains. For a test that has not passed yet, its
 * threshold stands in for the gap that it will have proved.
 */
function gapQuestion(own: TestResult | undefined): Question {
  const proven = own?.outcome === 'pass' ? (own.low ?? CLEAR_LEAD) : (own?.min ?? 1);
  return {
    zones: [
      [-Infinity, Math.min(CLEAR_LEAD, proven)],
      [CLEAR_LEAD, Infinity],
    ],
  };
}

type Measure = (test: Test, question?: Question) => TestResult;

const hasFailed = (tests: TestResult[]): boolean => tests.some(({ outcome }) => outcome === 'fail');

/** Of a control that is only shown. A page can quote a large difference from one pair, and a small one needs an interval. */
function isWorthRepeating({ kind, outcome, ratio, repetitions, dropped }: TestResult): boolean {
  const isLarge =
    kind !== 'value' && ratio !== null && Math.max(ratio, 1 / ratio) >= LARGE && repetitions.length > 0;
  return outcome !== 'not-measured' && !isLarge && repetitions.length + dropped < MIN_PAIRS;
}

function judgeControl(
  { role, about, tests: declared }: Control,
  own: TestResult[],
  measure: Measure,
): ControlResult {
  const isOnlyShown = role === 'context' || hasFailed(own);
  const gaps = isOnlyShown ? [] : declared.map((test) => measure(test, gapQuestion(own[test.repeats])));
  const tests = declared.map((test, index): TestResult => {
    const measured = measure(test);
    const needsInterval = role === 'context' && !hasFailed(own) && isWorthRepeating(measured);
    const result = { ...measured, nextLook: needsInterval ? measured.pairs + 1 : gaps[index]?.nextLook };
    // A control is judged by its gap, and not by the thresholds that it has from its test.
    const isOfThresholds = ['too-close', 'too-noisy', 'no-lead'].includes(result.reasonKind ?? '');
    return isOfThresholds ? { ...result, reasonKind: undefined, reason: undefined } : result;
  });
  if (isOnlyShown) return { role, about, gap: null, tests };
  if (gaps.every(({ outcome }) => outcome === 'pass')) return { role, about, gap: 'gone', tests };
  return { role, about, gap: hasFailed(gaps) ? 'remains' : 'undecided', tests };
}

function conclude(
  tests: TestResult[],
  controls: ControlResult[],
  outOfTime?: true,
): Pick<ClaimResult, 'verdict' | 'notes' | 'ranOutOfTime'> {
  if (hasFailed(tests)) return { verdict: 'does-not-hold', notes: [] };
  const open = tests.filter(({ outcome }) => outcome !== 'pass');
  if (open.length > 0) {
    const verdict = tests.every(({ outcome }) => outcome === 'not-measured')
      ? 'not-measured'
      : 'inconclusive';
    const notes = open.flatMap(({ reason, nextLook }) =>
      outOfTime && nextLook ? OUT_OF_TIME : (reason ?? []),
    );
    const ranOutOfTime = outOfTime && open.some(({ nextLook }) => nextLook);
    return { verdict, notes: [...new Set(notes)], ...(ranOutOfTime && { ranOutOfTime }) };
  }
  const has = (role: Control['role'], gap: Gap): boolean =>
    controls.some((control) => control.role === role && control.gap === gap);
  if (has('rival', 'gone')) return { verdict: 'holds-for-another-reason', notes: [] };
  if (has('confirms', 'remains'))
    return { verdict: 'holds-for-another-reason', notes: ['the named cause does not explain it'] };
  if (has('rival', 'undecided')) return { verdict: 'holds', notes: ['cause unconfirmed'] };
  return { verdict: 'holds', notes: has('confirms', 'gone') ? ['cause confirmed'] : [] };
}

/** As far as its pairs go, so that a run in progress can be judged too. */
export function judgeClaim(
  claim: Claim,
  run: Judged,
  others: readonly Judged[] = [],
  measure: Measure = (test, question) => judgeTest(test, run, others, question),
): ClaimResult {
  const tests = claim.tests.map((test) => measure(test));
  const controls = claim.controls.map((control) => judgeControl(control, tests, measure));
  const sources = [tests, ...controls.map((control) => (control.gap ? control.tests : []))]
    .flat()
    .flatMap(({ runs }) => runs)
    .sort((a, b) => a.pairs - b.pairs);
  const most = new Map(sources.map((source) => [source.run, source]));
  const used = [...new Map([...others, run].map((each) => [each.info.id, each])).values()]
    .filter(({ info }) => most.has(info.id))
    .sort(byStart);
  const { name, statement, original } = claim;
  const { plan, runner } = run.info;
  return {
    ...{ experiment: plan.experiment, claim: name, runner, statement, original },
    ...conclude(tests, controls, (used.at(-1) ?? run).info.outOfTime),
    restsOn: used.map(({ info }) => most.get(info.id)!),
    tests,
    controls,
  };
}

/** Those of `others` that repeat the run's tests add their pairs: see pool.ts. */
export function judge(run: Judged, others: readonly Judged[] = []): ClaimResult[] {
  const { plan, profile } = run.info;
  const withheld = whyNoVerdicts(run);
  if (withheld === undefined) return plan.claims.map((claim) => judgeClaim(claim, run, others));
  const reason = because('withheld', withheld);
  const figuresOnly: Measure = (test) =>
    // A smoke run is cold and brief: even its point figures would mislead.
    profile === 'smoke'
      ? unmeasured(test, run, reason)
      : {
          ...judgeTest(test, run),
          low: null,
          high: null,
          outcome: 'not-measured',
          nextLook: undefined,
          ...reason,
        };
  return plan.claims.map((claim) => judgeClaim(claim, run, [], figuresOnly));
}

/** The tests, its controls' included, for which more pairs could change a claim's verdict or its notes, or give a missing interval. */
export function openTests({ tests, controls }: ClaimResult): TestResult[] {
  if (hasFailed(tests)) return [];
  const mayPass = tests.every(({ outcome, nextLook }) => outcome === 'pass' || nextLook);
  const open = controls.filter(({ role, gap }) => role === 'context' || (mayPass && gap === 'undecided'));
  return [...tests, ...open.flatMap((control) => control.tests)].filter(({ nextLook }) => nextLook);
}

/** It has no verdict because the measurement failed, was noisy or was cut short, and not because the truth lies close to a threshold. */
export function isUnsound({ verdict, tests }: ClaimResult): boolean {
  const isClose = ({ outcome, reasonKind }: TestResult): boolean =>
    outcome === 'pass' || reasonKind === 'too-close';
  return verdict === 'not-measured' || (verdict === 'inconclusive' && !tests.every(isClose));
}
