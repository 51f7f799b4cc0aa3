/** What a test measured where noise or an unfinished warm-up cost it every pair. It is shown, and never judged. */
import { cellKey } from '../format/cell.ts';
import type { Plan } from '../format/plan.ts';
import type { Row, Status } from '../format/row.ts';
import { isDisturbed, statusFor } from '../judge/flags.ts';
import { type TestResult, judgeTest } from '../judge/judge-test.ts';
import { evidenceOf } from '../judge/pairs.ts';

/** It has no interval, which a reader would hold against a threshold. */
export interface DisturbedFigure extends Pick<TestResult, 'ratio' | 'bound' | 'overloaded' | 'pairs'> {
  flags: Status[];
}

export function disturbedFigure(
  test: TestResult,
  plan: Plan,
  rows: readonly Row[],
): DisturbedFigure | undefined {
  if (test.pairs > 0 || test.dropped === 0) return undefined;
  const own = rows.filter((row) => test.terms.some((term) => cellKey(term) === cellKey(row)));
  const isSpoilt = (row: Row): boolean => isDisturbed(statusFor(row, test.metric));
  const unflagged = own.map((row): Row => (isSpoilt(row) ? { ...row, status: 'ok' } : row));
  const { ratio, bound, overloaded, pairs } = judgeTest(
    { ...test, fixed: true },
    evidenceOf(plan, unflagged),
  );
  const flags = [...new Set(own.filter(isSpoilt).map((row) => statusFor(row, test.metric)))];
  return ratio === null ? undefined : { ratio, bound, overloaded, pairs, flags };
}
