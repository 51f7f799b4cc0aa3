import Link from '@docusaurus/Link';
import type { ReactNode } from 'react';
import { dispatchUrl, runCommand } from '../../data/addresses.ts';
import { RUNNER_LABELS } from '../../data/runners.ts';
import type { Repeatable, Runner } from '../../data/types.ts';

/** The way to a run on GitHub, which a reader's own study does not have. */
export function Dispatch({
  study: { name, repository, isExternal },
  claim,
}: {
  study: Repeatable;
  claim?: string;
}): ReactNode {
  if (isExternal) return null;
  const inputs = claim && `, with “${name}” as its study and “${claim}” as its claim`;
  return repository ? (
    <>
      Or <a href={dispatchUrl(repository)}>dispatch the workflow</a> on GitHub{inputs}.
    </>
  ) : (
    <>
      Or <Link to="/docs/guides/github/">dispatch the workflow</Link> from a fork{inputs}.
    </>
  );
}

export function NoRun({ study, runner }: { study: Repeatable; runner: Runner }): ReactNode {
  return (
    <p data-no-run={runner}>
      There is no run of {study.name.replaceAll(' ', ', ')} on the class “{RUNNER_LABELS[runner]}”. To make
      one on such a machine: <code>{runCommand(study, { profile: 'standard', runner })}</code>.{' '}
      {runner !== 'local' && <Dispatch study={study} />}
    </p>
  );
}
