/** `run --fail-on`: a run's verdicts as an exit status. */
import { InvalidArgumentError } from 'commander';
import {
  type ClaimResult,
  VERDICT_LABELS,
  type Verdict,
  describeThreshold,
  describeEffect,
  didYouMean,
  isUnsound,
} from '#analysis';
import { EXIT_STATUSES, type Outcome, worstOf } from './load-judge.ts';
import { names } from './options.ts';

export const GATED_VERDICTS: Verdict[] = ['does-not-hold', 'inconclusive', 'holds-for-another-reason'];

export function verdicts(text: string, earlier: Verdict[] = []): Verdict[] {
  const given = names(text).map((name) => {
    const verdict = GATED_VERDICTS.find((each) => each === name);
    if (!verdict) throw new InvalidArgumentError(didYouMean(name, GATED_VERDICTS));
    return verdict;
  });
  return [...earlier, ...given];
}

function explain({ claim, verdict, tests }: ClaimResult): string {
  const details = tests
    .filter(({ outcome }) => outcome !== 'pass')
    .map(
      (test) =>
        `\n  ${test.label}: ${describeEffect(test)}; needs ${describeThreshold(test)}${test.reason ? `; ${test.reason}` : ''}`,
    );
  return `${claim}: ${VERDICT_LABELS[verdict]}.${details.join('')}`;
}

/** Says why, where it is not 0. */
export function gateStatus(claims: ClaimResult[], failOn: Verdict[]): number {
  const outcomes = claims.map((claim): Outcome => {
    const outcome = isUnsound(claim) ? 'untrusted' : failOn.includes(claim.verdict) ? 'missed' : 'passed';
    if (outcome === 'untrusted') console.error(`The gate cannot judge ${explain(claim)}`);
    if (outcome === 'missed') console.error(`The gate fails on ${explain(claim)}`);
    return outcome;
  });
  return EXIT_STATUSES[worstOf(outcomes)];
}
