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
import { type Judgement, worstOf } from '../campaign/urls.ts';
import { names } from './options.ts';

export const EXIT_STATUSES: Record<Judgement, number> = { passed: 0, failed: 1, untrusted: 1, missed: 3 };

export const GATED_VERDICTS: Verdict[] = ['does-not-hold', 'inconclusive', 'holds-for-another-reason'];

export function verdicts(text: string, earlier: Verdict[] = []): Verdict[] {
  const given = names(text).map((name) => {
    const verdict = GATED_VERDICTS.find((each) => each === name);
    if (!verdict) throw new InvalidArgumentError(didYouMean(name, GATED_VERDICTS));
    return verdict;
  });
  return [...earlier, ...given];
}

function explain({ claim, verdict, tests, ranOutOfTime }: ClaimResult): string {
  const details = tests
    .filter(({ outcome }) => outcome !== 'pass')
    .map(
      (test) =>
        `\n  ${test.label}: ${describeEffect(test)}; needs ${describeThreshold(test)}${test.reason ? `; ${test.reason}` : ''}`,
    );
  return `${claim}: ${VERDICT_LABELS[verdict]}${ranOutOfTime ? ', since --time-limit was reached' : ''}.${details.join('')}`;
}

/** Says why, where it is not 0. */
export function gateStatus(claims: ClaimResult[], failOn: Verdict[]): number {
  const judgements = claims.map((claim): Judgement => {
    const judgement = isUnsound(claim) ? 'untrusted' : failOn.includes(claim.verdict) ? 'missed' : 'passed';
    if (judgement === 'untrusted') console.error(`The gate cannot judge ${explain(claim)}`);
    if (judgement === 'missed') console.error(`The gate fails on ${explain(claim)}`);
    return judgement;
  });
  return EXIT_STATUSES[worstOf(judgements)];
}
