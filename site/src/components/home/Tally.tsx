import type { ReactNode } from 'react';
import { VERDICT_LABELS } from '#analysis';
import page from '../ui/Page.module.css';
import { PageLink } from '../ui/PageLink.tsx';
import shared from '../ui/shared.module.css';
import { useChosenClass, useStandings } from './AllStudies.tsx';

/** How many claims got each verdict. Each count filters the scoreboard. */
export function Tally(): ReactNode {
  const runner = useChosenClass();
  const claims = useStandings().flatMap(({ study, run }) => (run ?? study).claims);
  const filterTo = (verdict?: string): { query: string; anchor: string } => ({
    query: `${new URLSearchParams({ ...(runner && { runner }), ...(verdict && { verdict }) })}`,
    anchor: 'scoreboard',
  });
  return (
    <p className={page.tally}>
      {Object.entries(VERDICT_LABELS).map(([verdict, label]) => {
        const { length } = claims.filter((claim) => claim.verdict === verdict);
        return (
          length > 0 && (
            <PageLink key={verdict} {...filterTo(verdict)} className={shared.badge} data-tally={verdict}>
              {label}: {length}
            </PageLink>
          )
        );
      })}
      <PageLink {...filterTo()}>All {claims.length} claims</PageLink>
    </p>
  );
}
