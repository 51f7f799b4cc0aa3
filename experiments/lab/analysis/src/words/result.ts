/** A test's figure in words, even where no pair was sound. */
import type { Plan } from '../format/plan.ts';
import type { Row } from '../format/row.ts';
import type { TestResult } from '../judge/judge-test.ts';
import { disturbedFigure } from '../summary/disturbed.ts';
import { describeEffect } from './describe.ts';
import { STATUS_WORDS } from './status.ts';

/** "1.52× (1.41 to 1.63)", or "1.52× [noisy]". */
export function describeResult(test: TestResult, plan: Plan, rows: readonly Row[]): string {
  const disturbed = disturbedFigure(test, plan, rows);
  if (!disturbed) return describeEffect(test);
  return `${describeEffect({ ...test, ...disturbed, low: null, high: null })} [${disturbed.flags.join(', ')}]`;
}

/** Whole sentences: what each mark means, and why a figure is missing. */
export function explainResults(tests: readonly TestResult[], plan: Plan, rows: readonly Row[]): string[] {
  const sentences = tests.flatMap((test) => {
    const marks = disturbedFigure(test, plan, rows)?.flags.map(
      (flag) =>
        `[${flag}]: no pair was sound, as ${STATUS_WORDS[flag].reason}. Such a figure decides nothing.`,
    );
    return (
      marks ?? (test.ratio === null && test.reason ? [`No figure for ${test.label}: ${test.reason}.`] : [])
    );
  });
  return [...new Set(sentences)];
}
