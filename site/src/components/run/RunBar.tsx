import Link from '@docusaurus/Link';
import useBaseUrl from '@docusaurus/useBaseUrl';
import type { ReactNode } from 'react';
import { claimHistory, historyPath, runnerQuery } from '../../data/addresses.ts';
import type { RunView } from '../../data/types.ts';
import { glossaryLink } from '../../data/words.ts';
import { More } from '../ui/More.tsx';
import { LoadFailure } from '../ui/LoadFailure.tsx';
import shared from '../ui/shared.module.css';
import { Flips } from '../claim/Flip.tsx';
import { useStudy } from '../Study.tsx';
import styles from './RunBar.module.css';
import { Commit, Machine } from './Machine.tsx';
import { NoRun } from './Rerun.tsx';
import { RunnerSelect } from './RunnerSelect.tsx';
import { RunSelect } from './RunSelect.tsx';

function Origin({ run }: { run: RunView }): ReactNode {
  const { study } = useStudy();
  return (
    <More title={`Measured on ${run.date}: the machine, the data and earlier runs`}>
      <p className={styles.head}>
        <span>
          A <strong>{run.profile}</strong> run
          <Commit of={run} />
        </span>
        <a href={useBaseUrl(run.resultsPath)} download={`${study.name}-${run.id}.csv`}>
          Download results.csv
        </a>
        <Link to={historyPath(study.name) + runnerQuery(study, run.runner)}>History</Link>
      </p>
      <Machine of={run} />
      <p className={shared.muted}>
        Brackets hold <Link to={glossaryLink('95-interval')}>intervals</Link> across fresh processes. † marks
        a figure with a <Link to={glossaryLink('flag')}>flagged</Link> repetition.{' '}
        <Link to="/docs/method/claims/">How claims are judged</Link>.
      </p>
    </More>
  );
}

/** Which run the page shows, and the choice of another. */
export function RunBar(): ReactNode {
  const { study, runner, entry, run, isLoading, problem, failure, retry, choose } = useStudy();
  const claims = run?.claims.map((claim) => ({ claim, to: claimHistory(study, run.runner, claim.name) }));
  const cautions = [...(run?.caveats ?? []), run?.olderMethod].filter(Boolean).join(' ');
  return (
    <>
      <section className={styles.bar} aria-label="The run shown" aria-busy={isLoading} data-run={run?.id}>
        <div className={styles.head}>
          <RunnerSelect
            runner={runner}
            hasRun={(name) => study.runs.some((each) => each.runner === name)}
            onChange={choose}
          />
          {entry && <RunSelect withinClass />}
          <span role="status">{isLoading && 'Loading…'}</span>
        </div>
        {problem && (
          <p role="alert" className={shared.caution}>
            {problem}
          </p>
        )}
        <LoadFailure what="The run" failure={failure} retry={retry} />
        {!entry && <NoRun study={study} runner={runner} />}
        {run && (
          <>
            <Origin run={run} />
            {cautions && <p className={shared.caution}>{cautions}</p>}
          </>
        )}
      </section>
      <Flips claims={claims ?? []} />
    </>
  );
}
