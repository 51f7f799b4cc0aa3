import type { ReactNode } from 'react';
import type { MachineView } from '../../data/types.ts';
import styles from './RunBar.module.css';

export function Commit({ of: { commit, commitUrl } }: { of: MachineView }): ReactNode {
  if (!commit) return null;
  const hash = <code>{commit}</code>;
  return <>, commit {commitUrl ? <a href={commitUrl}>{hash}</a> : hash}</>;
}

/** Where a run or a calibration was made. */
export function Machine({
  of: { machine, cpuSplit, arrangement, versions },
}: {
  of: MachineView;
}): ReactNode {
  return (
    <dl className={styles.facts}>
      {arrangement ? (
        <>
          <dt>Hosts</dt>
          <dd data-arrangement>
            {arrangement.map((line) => (
              <div key={line}>{line}</div>
            ))}
          </dd>
        </>
      ) : (
        <>
          <dt>Machine</dt>
          <dd>{machine}</dd>
          <dt>CPU split</dt>
          <dd>{cpuSplit}</dd>
        </>
      )}
      {versions && (
        <>
          <dt>Versions</dt>
          <dd>
            <details>
              <summary>Tools and libraries</summary>
              {versions}
            </details>
          </dd>
        </>
      )}
    </dl>
  );
}
