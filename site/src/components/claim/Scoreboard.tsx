import Link from '@docusaurus/Link';
import clsx from 'clsx';
import type { ReactNode } from 'react';
import type { ClaimView, TestView } from '../../data/types.ts';
import { NOT_MEASURED, claimAnchor } from '../../data/words.ts';
import shared from '../ui/shared.module.css';
import { useStudy } from '../Study.tsx';
import { VerdictBadge } from '../ui/VerdictBadge.tsx';
import styles from './Scoreboard.module.css';
import { Flip } from './Flip.tsx';

function Effects({ test }: { test: TestView }): ReactNode {
  return (
    <span className={styles.test}>
      <small>{test.label}</small>
      <span className={styles.pair}>
        <span data-label="Original">
          {test.originalEffect ?? <span className={shared.muted}>no figure</span>}
        </span>
        <span data-label="Ours">{test.effect ?? <span className={shared.muted}>{NOT_MEASURED}</span>}</span>
      </span>
    </span>
  );
}

interface ScoreboardProps {
  claims: ClaimView[];
  /** The write-up that the claims link into: empty for this page. */
  path: string;
  /** A user's own claims are nobody's belief. */
  isExternal: boolean;
}

export function Scoreboard({ claims, path, isExternal }: ScoreboardProps): ReactNode {
  return (
    <table className={clsx(shared.stacked, styles.board)}>
      <thead>
        <tr>
          <th scope="col">Claim</th>
          <th scope="col">Verdict</th>
          <th scope="col">
            <span className={styles.pair}>
              <span>Original</span> <span>Ours (95% interval)</span>
            </span>
          </th>
        </tr>
      </thead>
      <tbody>
        {claims.map((claim) => (
          <tr key={claim.name} data-claim={claim.name}>
            <th scope="row">
              <Link to={`${path}#${claimAnchor(claim.name)}`}>{claim.statement}</Link>
              {claim.tests.every((test) => !test.originalEffect) && (
                <small className={styles.note}>
                  {claim.original ? `The original: ${claim.original}` : !isExternal && 'A common belief'}
                </small>
              )}
            </th>
            <td className={styles.verdict}>
              <VerdictBadge claim={claim} />
              {claim.verdict === 'holds' && <small className={styles.note}>{claim.notes.join(' ')}</small>}
              <Flip claim={claim} />
            </td>
            <td>
              {claim.tests.map((test, index) => (
                <Effects key={index} test={test} />
              ))}
            </td>
          </tr>
        ))}
      </tbody>
    </table>
  );
}

/** Every claim of the study, as the shown run judges it. */
export function Verdicts(): ReactNode {
  const { study, run } = useStudy();
  // The browser follows a bare anchor itself, and keeps the query with its choice of run.
  return <Scoreboard isExternal={study.isExternal} claims={(run ?? study).claims} path="" />;
}
