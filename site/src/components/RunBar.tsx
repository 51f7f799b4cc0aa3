import useBaseUrl from '@docusaurus/useBaseUrl';
import type { ReactNode } from 'react';
import { RUNNERS_BY_RANK, RUNNER_LABELS } from '../data/runners.ts';
import type { RunView } from '../data/types.ts';
import { runCommand } from '../data/words.ts';
import { Commit, Machine } from './Machine.tsx';
import styles from './RunBar.module.css';
import shared from './shared.module.css';
import { useStudy } from './Study.tsx';

function Origin({ run, study }: { run: RunView; study: string }): ReactNode {
  return (
    <>
      <span>
        <strong>{run.profile}</strong> run of {run.date}
        <Commit of={run} />
      </span>
      <a href={useBaseUrl(run.resultsPath)} download={`${study}-${run.id}.csv`}>
        Download results.csv
      </a>
    </>
  );
}

/** Which run the page shows, and the choice of another. */
export function RunBar(): ReactNode {
  const { study, runner, run, chooseRunner } = useStudy();
  return (
    <section className={styles.bar} aria-label="The run shown">
      <div className={styles.head}>
        <label>
          Runner{' '}
          <select value={runner} onChange={(event) => chooseRunner(event.target.value)}>
            {RUNNERS_BY_RANK.map((name) => (
              <option key={name} value={name}>
                {RUNNER_LABELS[name] + (study.runs[name] ? '' : ' (no run)')}
              </option>
            ))}
          </select>
        </label>
        {run && <Origin run={run} study={study.name} />}
      </div>
      {run ? (
        <Machine of={run} />
      ) : (
        <p>
          This study has no run on this class of machine. To make one:{' '}
          <code>{runCommand(study.name, runner)}</code>
        </p>
      )}
      {run?.caveats.map((caveat) => (
        <p key={caveat} className={shared.caution}>
          {caveat}
        </p>
      ))}
    </section>
  );
}
