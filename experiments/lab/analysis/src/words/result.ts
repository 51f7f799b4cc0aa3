/** A test's figure in words, even where no pair was sound. */
import type { TestResult } from '../judge/judge-test.ts';
import { describeEffect } from './describe.ts';
import { STATUS_WORDS } from './status.ts';

/** "1.52× (1.41 to 1.63)", or "1.52× [noisy]". */
export function describeResult(test: TestResult, label = (variant: string): string => variant): string {
  const { disturbed } = test;
  const effect = { ...test, ...disturbed };
  const words = describeEffect({ ...effect, overloaded: effect.overloaded?.map(label) });
  return disturbed ? `${words} [${disturbed.flags.join(', ')}]` : words;
}

/** Whole sentences: what each mark means, and why a figure is missing. */
export function explainResults(tests: readonly TestResult[]): string[] {
  const sentences = tests.flatMap((test) => {
    const marks = test.disturbed?.flags.map(
      (flag) =>
        `[${flag}]: no pair was sound, as ${STATUS_WORDS[flag].reason}. Such a figure decides nothing.`,
    );
    return (
      marks ?? (test.ratio === null && test.reason ? [`No figure for ${test.label}: ${test.reason}.`] : [])
    );
  });
  return [...new Set(sentences)];
}
