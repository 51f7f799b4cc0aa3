import Link from '@docusaurus/Link';
import type { ReactNode } from 'react';
import { VERDICT_LABELS } from '#analysis';
import { runnerQuery } from '../../data/addresses.ts';
import { claimOf, requireName } from '../../data/lookup.ts';
import type { Verdict } from '../../data/types.ts';
import { claimAnchor } from '../../data/words.ts';
import { Flip } from '../claim/Flip.tsx';
import { Measured, Said, WeFound } from '../claim/Said.tsx';
import { ClaimsContext } from '../Study.tsx';
import { More } from '../ui/More.tsx';
import { ProseContext } from '../ui/Prose.tsx';
import styles from './Advice.module.css';
import { useChosenClass, useStanding } from './AllStudies.tsx';

export interface AdviceProps {
  study: string;
  claim: string;
  /** The verdict that the passage was written for. */
  verdict: Verdict;
  /** Where the passage quotes a control's figures, the evidence is that control. */
  control?: string;
  children: ReactNode;
}

/**
 * A passage that rests on one claim, with its evidence. <Effect> works inside it, on the run that the study's
 * write-up explains. On another class of machine, or once a newer run disagrees, only the evidence is shown.
 */
export function Advice({ study: name, claim, verdict, control, children }: AdviceProps): ReactNode {
  const { study, runner, run: headline } = useStanding(name);
  requireName('<Advice>', 'verdict', verdict, Object.keys(VERDICT_LABELS));
  const chosen = useChosenClass();
  const { explained } = study;
  const claims = explained && (explained.claims ?? study.headlines[explained.runner]?.claims);
  const written = claims && explained.runner === (chosen ?? explained.runner) ? { claims } : undefined;
  const stands =
    written && [written, headline].every((run) => claimOf(study, run, claim).verdict === verdict);
  const run = stands ? written : headline;
  const shown = claimOf(study, run, claim);
  const to = `${study.path}${stands ? '' : runnerQuery(study, runner)}#${claimAnchor(claim)}`;
  const quoted = stands && shown.controls.find((each) => control !== undefined && each.name === control);
  const evidence = quoted ? (
    <div className={styles.evidence}>
      <p>
        {quoted.tests.map((test, index) => (
          <Measured key={index} test={test} lead={index === 0 && 'We found that'} />
        ))}
      </p>
      <p>
        We measured this beside the claim <Link to={to}>“{shown.label}”</Link>.
      </p>
    </div>
  ) : (
    <div className={styles.evidence}>
      <p>
        <Said claim={shown}>
          <Link to={to}>{shown.statement}</Link>
        </Said>
      </p>
      <p>
        <WeFound claim={shown} />
        <Flip claim={shown} />
      </p>
    </div>
  );
  return (
    <ClaimsContext value={{ study, run }}>
      <div className={styles.advice} data-advice={claim} data-about={name} data-stands={Boolean(stands)}>
        {stands ? (
          <ProseContext value>
            {children}
            <More
              title={`The evidence, from “${study.title}”${verdict === 'inconclusive' ? ': not conclusive' : ''}`}
            >
              {evidence}
            </More>
          </ProseContext>
        ) : (
          evidence
        )}
      </div>
    </ClaimsContext>
  );
}
