import Link from '@docusaurus/Link';
import type { ReactNode } from 'react';
import { VERDICT_LABELS } from '#analysis';
import type { ClaimView } from '../../data/types.ts';
import shared from '../ui/shared.module.css';

/** Says what an earlier run had found, where this one differs. */
export function Flip({ claim: { name, verdict, flippedFrom } }: { claim: ClaimView }): ReactNode {
  return (
    flippedFrom && (
      <small className={shared.flip} data-flipped={name}>
        The verdict changed: “{VERDICT_LABELS[flippedFrom.verdict]}” in the run of {flippedFrom.date}, and now
        “{VERDICT_LABELS[verdict]}”.
      </small>
    )
  );
}

/** A warning for the top of a page. `to` leads to the claim's history. */
export function Flips({ claims }: { claims: { claim: ClaimView; to: string }[] }): ReactNode {
  const flipped = claims.filter(({ claim }) => claim.flippedFrom);
  if (flipped.length === 0) return null;
  return (
    <details className={shared.warning} data-flips>
      <summary>
        {flipped.length === 1 ? 'One verdict has' : `${flipped.length} verdicts have`} changed since an
        earlier run.
      </summary>
      <ul>
        {flipped.map(({ claim, to }) => (
          <li key={to}>
            <Link to={to}>{claim.statement}</Link> <Flip claim={claim} />
          </li>
        ))}
      </ul>
    </details>
  );
}
