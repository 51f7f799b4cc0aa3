import type { ReactNode } from 'react';
import type { ClaimView, TestView } from '../../data/types.ts';
import { capitalised, confirmationOf } from '../../data/words.ts';
import shared from '../ui/shared.module.css';
import { VerdictBadge } from '../ui/VerdictBadge.tsx';

/** The claim in its author's terms. The verdict stands here, since it is a verdict on that and not on our advice. */
export function Said({
  claim,
  isExternal,
  children = claim.statement,
}: {
  claim: ClaimView;
  /** A user's own claims are not presented as a common belief. */
  isExternal?: boolean;
  children?: ReactNode;
}): ReactNode {
  const notes = [claim.sizes ?? [], confirmationOf(claim) ?? []].flat();
  const withoutOriginal = isExternal ? 'The claim:' : 'A common belief:';
  return (
    <>
      <span className={shared.muted}>{claim.original ? 'The original said:' : withoutOriginal}</span>{' '}
      {children} <VerdictBadge claim={claim} />
      {notes.length > 0 && (
        <span className={shared.muted} data-notes>
          {' '}
          ({notes.join('; ')})
        </span>
      )}
    </>
  );
}

interface MeasuredProps {
  test: TestView;
  /** Begins the sentence. */
  lead?: ReactNode;
  /** Tests that follow in the same paragraph. A remark that they share is left to them. */
  later?: TestView[];
}

/** A test's figures, and then its difference. */
export function Measured({ test: { id, found }, lead, later = [] }: MeasuredProps): ReactNode {
  if (!found) return null;
  const { figures, change, remarks } = found;
  return (
    <>
      {lead} <span data-cells={id}>{lead ? figures : capitalised(figures)}</span>
      {change && (
        <>
          : <strong>{change.words}</strong>
          {change.interval &&
            ` (${change.isRange ? 'range' : 'interval'}${change.isBound ? ' of that limit' : ''}: ${change.interval})`}
        </>
      )}
      .{' '}
      {remarks.filter((remark) => !later.some((each) => each.found?.remarks.includes(remark))).join(' ')}{' '}
    </>
  );
}

/** What the run shown found, in words that follow from its data alone. */
export function WeFound({ claim: { tests, verdict, ranOutOfTime } }: { claim: ClaimView }): ReactNode {
  const measured = tests.filter(({ found }) => found);
  if (measured.length === 0)
    return verdict === 'inconclusive'
      ? 'No measurement of it passed our checks in this run.'
      : 'This run did not test it.';
  return (
    <>
      {measured.map((test, index) => (
        <Measured
          key={index}
          test={test}
          later={measured.slice(index + 1)}
          lead={index === 0 && <span className={shared.muted}>We found that</span>}
        />
      ))}
      {measured.length < tests.length && 'No measurement of the rest of the claim passed our checks. '}
      {ranOutOfTime && 'The run reached its time limit first.'}
    </>
  );
}
