import useBrokenLinks from '@docusaurus/useBrokenLinks';
import type { ReactNode } from 'react';
import { claimOf } from '../../data/lookup.ts';
import { RUNNER_LABELS } from '../../data/runners.ts';
import type { Verdict } from '../../data/types.ts';
import { claimAnchor } from '../../data/words.ts';
import { WhyOfClaim } from '../flame/Why.tsx';
import { More } from '../ui/More.tsx';
import shared from '../ui/shared.module.css';
import { useStudy } from '../Study.tsx';
import { Basis } from './Basis.tsx';
import { Because } from './Because.tsx';
import styles from './Claim.module.css';
import { Evidence, describeControl } from './Evidence.tsx';
import { Flip } from './Flip.tsx';
import { Said, WeFound } from './Said.tsx';

interface ClaimProps {
  name: string;
  /** The verdict that the children, which explain it, were written for. */
  verdict?: Verdict;
  children?: ReactNode;
}

/** A link can open the page at a claim, far below where it says which run is shown. */
function OtherRun(): ReactNode {
  const { study, entry, problem } = useStudy();
  if (!entry || (!problem && entry.id === study.firstRun?.id)) return null;
  return (
    <p className={`${shared.small} ${shared.caution}`} data-other-run>
      {problem} This is the {entry.isHeadline ? 'main' : 'separate'} run of {entry.date} (
      {RUNNER_LABELS[entry.runner]}).
    </p>
  );
}

/** One claim: what was said, what we found, and why. The site links here, so a write-up without it fails the build. */
export function Claim({ name, verdict, children }: ClaimProps): ReactNode {
  const { study, run, runner } = useStudy();
  const claim = claimOf(study, run, name);
  useBrokenLinks().collectAnchor(claimAnchor(name));
  // Only an effect that is there has a cause to test.
  const causes = claim.verdict.startsWith('holds') ? claim.controls.filter(({ gap }) => gap) : [];
  return (
    <div id={claimAnchor(name)} className={styles.claim} data-claim={name}>
      <p>
        <Said claim={claim} isExternal={study.isExternal}>
          <strong className={styles.statement}>{claim.statement}</strong>{' '}
          {claim.original && <span className={shared.muted}>({claim.original.replace(/\.$/, '')})</span>}
        </Said>
      </p>
      <p data-found>
        <WeFound claim={claim} /> {causes.map(describeControl).join(' ')}
        <Flip claim={claim} />
      </p>
      <OtherRun />
      <Basis claim={claim} runner={runner} />
      {verdict ? (
        <Because claim={name} verdict={verdict}>
          {children}
        </Because>
      ) : (
        children
      )}
      <WhyOfClaim claim={name} />
      <More title="Evidence, track record, and how to cite or repeat it">
        <Evidence claim={claim} />
      </More>
    </div>
  );
}
