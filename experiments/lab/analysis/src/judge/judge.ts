/** Verdicts: a run's claims, judged against its own plan. */
import type { Control, Runner, Test } from '../format/plan.ts';
import type { Run, RunInfo } from '../format/run.ts';
import { provesAbove, provesBelow } from './bound.ts';
import { MIN_PAIRS, because, judgeTest, unmeasured, type TestResult } from './judge-test.ts';
import { evidenceOf } from './pairs.ts';
import type { Zone } from './rule.ts';

/** A control's ratio below this no longer counts as a gap. */
const GAP = 1.1;
const OUT_OF_TIME = 'the run reached its time limit first';
const UNEXPLAINED = 'the named cause does not explain it';

export type Verdict =
  'holds' | 'holds-for-another-reason' | 'does-not-hold' | 'inconclusive' | 'not-measured';
export type Gap = 'gone' | 'remains' | 'undecided';

interface ControlResult {
  role: Control['role'];
  about: string;
  /** Null for a context control, which is only shown. */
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
  /** The run reached its time limit while more pairs could still have decided it. */
  ranOutOfTime?: true;
  tests: TestResult[];
  controls: ControlResult[];
}

/** As much of a run as judging needs, so that one in progress can be judged too. */
export type Judged = Pick<Run, 'rows'> & { info: Pick<RunInfo, 'plan' | 'runner' | 'profile' | 'outOfTime'> };

/** Why the run gives no verdicts, if it gives none. */
export function whyNoVerdicts({ info: { profile }, rows }: Judged): string | undefined {
  if (profile === 'smoke' || profile === 'quick') return `the ${profile} profile gives no verdicts`;
  return rows.some(({ repetition }) => repetition > 1) ? undefined : 'one repetition gives no verdicts';
}

function provenLow(test: TestResult | undefined): number {
  return test && test.pairs >= MIN_PAIRS && provesAbove(test.bound) ? (test.low ?? 0) : 0;
}

function provenHigh(test: TestResult): number {
  return test.pairs >= MIN_PAIRS && provesBelow(test.bound) ? (test.high ?? Infinity) : Infinity;
}

/**
 * The ranges of a control's ratio in which the gap is gone, and in which it remains. For a test that has not
 * passed yet, its threshold stands in for the gap that it will have proved.
 */
function gapZones(own: TestResult | undefined): Zone[] {
  const proven = own?.outcome === 'pass' ? provenLow(own) : (own?.min ?? 1);
  return [
    [-Infinity, Math.min(GAP, proven)],
    [GAP, Infinity],
  ];
}

function judgeControl(
  control: Control,
  own: TestResult[],
  measure: (test: Test, zones?: Zone[]) => TestResult,
): ControlResult {
  const { role, about } = control;
  const repeated = control.tests.map((test) => {
    const of = own[test.repeats];
    // A context control decides nothing, so it is not stopped at any look.
    const result = role === 'context' ? measure({ ...test, fixed: true }) : measure(test, gapZones(of));
    return { result, of };
  });
  // A control is judged by its gap, and not by the thresholds that it has from its test.
  const tests = repeated.map(({ result }) =>
    result.reasonKind === 'too-close' || result.reasonKind === 'too-noisy'
      ? { ...result, reasonKind: undefined, reason: undefined }
      : result,
  );
  if (role === 'context') return { role, about, gap: null, tests };
  if (repeated.every(({ result, of }) => provenHigh(result) < Math.min(GAP, provenLow(of)))) {
    return { role, about, gap: 'gone', tests };
  }
  return { role, about, gap: tests.some((test) => provenLow(test) > GAP) ? 'remains' : 'undecided', tests };
}

function conclude(
  tests: TestResult[],
  controls: ControlResult[],
  { plan, outOfTime }: Judged['info'],
): Pick<ClaimResult, 'verdict' | 'notes' | 'ranOutOfTime'> {
  if (tests.some(({ outcome }) => outcome === 'fail')) return { verdict: 'does-not-hold', notes: [] };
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
  // A run is judged by the rule that it recorded. Without one, this is only a note.
  if (plan.rule && has('confirms', 'remains'))
    return { verdict: 'holds-for-another-reason', notes: [UNEXPLAINED] };
  if (has('rival', 'undecided')) return { verdict: 'holds', notes: ['cause unconfirmed'] };
  if (has('confirms', 'remains')) return { verdict: 'holds', notes: [UNEXPLAINED] };
  return { verdict: 'holds', notes: has('confirms', 'gone') ? ['cause confirmed'] : [] };
}

export function judge(run: Judged): ClaimResult[] {
  const { plan, runner, profile } = run.info;
  const evidence = evidenceOf(plan, run.rows);
  const withheld = whyNoVerdicts(run);

  function measure(test: Test, zones?: Zone[]): TestResult {
    if (withheld === undefined) return judgeTest(test, evidence, zones);
    const reason = because('withheld', withheld);
    // A smoke run is cold and brief: even its point figures would mislead.
    if (profile === 'smoke') return unmeasured(test, evidence, reason);
    const figures = judgeTest({ ...test, fixed: true }, evidence);
    return { ...figures, low: null, high: null, outcome: 'not-measured', ...reason };
  }

  return plan.claims.map((claim): ClaimResult => {
    const tests = claim.tests.map((test) => measure(test));
    const controls = claim.controls.map((control) => judgeControl(control, tests, measure));
    const { name, statement, original } = claim;
    const about = { experiment: plan.experiment, claim: name, runner, statement, original };
    return { ...about, ...conclude(tests, controls, run.info), tests, controls };
  });
}

/** The tests, its controls' included, for which more pairs could change a claim's verdict or its notes. */
export function openTests({ tests, controls }: ClaimResult): TestResult[] {
  if (tests.some(({ outcome }) => outcome === 'fail')) return [];
  const mayPass = tests.every(({ outcome, nextLook }) => outcome === 'pass' || nextLook);
  const undecided = mayPass ? controls.filter(({ gap }) => gap === 'undecided') : [];
  return [...tests, ...undecided.flatMap((control) => control.tests)].filter(({ nextLook }) => nextLook);
}

/** It has no verdict because the measurement failed, was noisy or was cut short, and not because the truth lies close to a threshold. */
export function isUnsound({ verdict, tests }: ClaimResult): boolean {
  const isClose = ({ outcome, reasonKind }: TestResult): boolean =>
    outcome === 'pass' || reasonKind === 'too-close';
  return verdict === 'not-measured' || (verdict === 'inconclusive' && !tests.every(isClose));
}
