import Link from '@docusaurus/Link';
import clsx from 'clsx';
import type { ReactNode } from 'react';
import type { ClaimView } from '../../data/types.ts';
import { claimAnchor } from '../../data/words.ts';
import shared from '../ui/shared.module.css';
import { useStudy } from '../Study.tsx';
import { ColumnHeads } from '../ui/TableParts.tsx';
import styles from './Scoreboard.module.css';
import { Flip } from './Flip.tsx';
import { Said, WeFound } from './Said.tsx';

interface ScoreboardProps {
  claims: ClaimView[];
  /** The write-up that the claims link into: empty for this page. */
  path: string;
  isExternal: boolean;
}

export function Scoreboard({ claims, path, isExternal }: ScoreboardProps): ReactNode {
  return (
    <table className={clsx(shared.stacked, styles.board)}>
      <ColumnHeads titles={['Claim', 'Result']} />
      <tbody>
        {claims.map((claim) => (
          <tr key={claim.name} data-claim={claim.name}>
            <th scope="row">
              <Said claim={claim} isExternal={isExternal}>
                <Link to={`${path}#${claimAnchor(claim.name)}`}>{claim.statement}</Link>
              </Said>
              <small className={shared.muted}>{claim.original}</small>
            </th>
            <td>
              <WeFound claim={claim} />
              <Flip claim={claim} />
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
