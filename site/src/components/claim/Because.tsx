import type { ReactNode } from 'react';
import { VERDICT_LABELS } from '#analysis';
import { claimOf, requireName } from '../../data/lookup.ts';
import type { Verdict } from '../../data/types.ts';
import { Prose } from '../ui/Prose.tsx';
import shared from '../ui/shared.module.css';
import { useClaims } from '../Study.tsx';

interface BecauseProps {
  claim: string;
  /** The verdict that the passage was written for. */
  verdict: Verdict;
  children: ReactNode;
}

/** Prose that rests on a verdict. It warns instead of failing the build, so the new run still deploys. */
export function Because({ claim, verdict, children }: BecauseProps): ReactNode {
  const { study, run } = useClaims();
  requireName('<Because>', 'verdict', verdict, Object.keys(VERDICT_LABELS));
  const shown = claimOf(study, run, claim).verdict;
  const instead =
    shown !== 'not-measured'
      ? `The run shown disagrees: its verdict is “${VERDICT_LABELS[shown]}”.`
      : 'No run shown gives a verdict on it.';
  return (
    <Prose>
      {shown !== verdict && (
        <p role="note" className={shared.warning} data-warns-of={claim}>
          The passage below was written for the verdict “{VERDICT_LABELS[verdict]}” on <code>{claim}</code>.{' '}
          {instead}
        </p>
      )}
      {children}
    </Prose>
  );
}
