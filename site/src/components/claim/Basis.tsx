import type { ReactNode } from 'react';
import { VERDICT_LABELS } from '#analysis';
import type { ClaimView, Runner } from '../../data/types.ts';
import { claimAnchor } from '../../data/words.ts';
import { PageLink } from '../ui/PageLink.tsx';
import shared from '../ui/shared.module.css';

interface CitationProps {
  runner: Runner;
  /** The claim is then shown as this run judged it, which no later run changes. */
  run?: string;
  claim: string;
  children: ReactNode;
}

export function Citation({ runner, run, claim, children }: CitationProps): ReactNode {
  return (
    <PageLink query={`runner=${runner}${run ? `&run=${run}` : ''}`} anchor={claimAnchor(claim)}>
      {children}
    </PageLink>
  );
}

/** The other CPU models that gave the claim's own verdict, or those that gave another. */
export function OtherCpus({ claim, agreeing }: { claim: ClaimView; agreeing: boolean }): ReactNode {
  return claim.otherCpus
    ?.filter(({ verdict }) => (verdict === claim.verdict) === agreeing)
    .map(({ cpu, runner, run, verdict }) => (
      <span key={run} data-other-cpu>
        {' '}
        On {cpu}:{' '}
        <Citation runner={runner} run={run} claim={claim.name}>
          {VERDICT_LABELS[verdict]}
        </Citation>
        .
      </span>
    ));
}

/** Which runs a verdict rests on, and which CPU models gave another. */
export function Basis({ claim, runner }: { claim: ClaimView; runner: Runner }): ReactNode {
  const { name, restsOn = [], verdictNow } = claim;
  if (restsOn.length === 0) return null;
  return (
    <p className={shared.small} data-basis={name}>
      The verdict rests on the {restsOn.length === 1 ? 'run' : 'runs'} of{' '}
      {restsOn.map(({ run, date, pairs }, index) => (
        <span key={run}>
          {index > 0 && (index === restsOn.length - 1 ? ' and ' : ', ')}
          <Citation runner={runner} run={run} claim={name}>
            {date}
          </Citation>{' '}
          ({pairs} {pairs === 1 ? 'repetition' : 'repetitions'})
        </span>
      ))}
      .
      <OtherCpus claim={claim} agreeing={false} />
      {verdictNow && (
        <>
          {' '}
          With later runs:{' '}
          <Citation runner={runner} claim={name}>
            {VERDICT_LABELS[verdictNow]}
          </Citation>
          .
        </>
      )}
    </p>
  );
}
