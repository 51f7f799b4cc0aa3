import Link from '@docusaurus/Link';
import type { ReactNode } from 'react';
import { VERDICT_LABELS } from '#analysis';
import { historyPath, runnerQuery } from '../../data/addresses.ts';
import { RUNNER_LABELS } from '../../data/runners.ts';
import type { ClaimView } from '../../data/types.ts';
import { useQuery } from '../../hooks/useQuery.ts';
import page from '../ui/Page.module.css';
import shared from '../ui/shared.module.css';
import { NoRun } from '../run/Rerun.tsx';
import { Scoreboard } from '../claim/Scoreboard.tsx';
import { Select } from '../ui/Select.tsx';
import { UnknownValue } from '../ui/UnknownValue.tsx';
import { ClassChoice, type Standing, useStandings } from './AllStudies.tsx';

function StudySection({ study, runner, run, claims }: Standing & { claims: ClaimView[] }): ReactNode {
  const { name, title, question, original } = study;
  const query = runnerQuery(study, runner);
  return (
    <section data-study={name} data-about={name} data-runner={run?.runner}>
      <h3>
        <Link to={study.path + query}>{title}</Link>
      </h3>
      <p className={page.question}>{question}</p>
      <p className={shared.small}>
        {original && `Original: ${original.author}, ${original.date}, on their hardware. `}
        {run && (
          <>
            Ours: {run.profile} run of {run.date} ({RUNNER_LABELS[runner]}).{' '}
            <span className={shared.caution}>{run.caveats.join(' ')}</span>{' '}
            <Link to={historyPath(name) + query} aria-label={`History of ${name}`}>
              History
            </Link>
          </>
        )}
      </p>
      {!run && <NoRun study={study} runner={runner} />}
      {claims.length > 0 && (
        <Scoreboard isExternal={study.isExternal} claims={claims} path={study.path + query} />
      )}
    </section>
  );
}

/** Every claim of every study, with its filters in the URL. */
export function Board(): ReactNode {
  const standings = useStandings();
  const query = useQuery();
  const name = standings.find(({ study }) => study.name === query.get('study'))?.study.name;
  const verdict = Object.keys(VERDICT_LABELS).find((each) => each === query.get('verdict'));
  const claimsOf = ({ study, run }: Standing): ClaimView[] => (run ?? study).claims;
  const sections = standings
    .filter(({ study }) => study.name === (name ?? study.name))
    .map((each) => ({
      ...each,
      claims: claimsOf(each).filter((claim) => claim.verdict === (verdict ?? claim.verdict)),
    }))
    .filter(({ claims }) => !verdict || claims.length > 0);

  return (
    <>
      <div className={shared.controls}>
        <Select
          label="Study"
          value={name ?? ''}
          options={[['', 'All'], ...standings.map(({ study }) => [study.name, study.title] as const)]}
          onChange={(study) => query.set({ study: study || undefined })}
        />
        <Select
          label="Verdict"
          value={verdict ?? ''}
          options={[['', 'All'], ...Object.entries(VERDICT_LABELS)]}
          onChange={(chosen) => query.set({ verdict: chosen || undefined })}
        />
        <ClassChoice />
        <span role="status" className={shared.muted}>
          {sections.flatMap(({ claims }) => claims).length} of {standings.flatMap(claimsOf).length} claims
        </span>
        <UnknownValue name="study" known={standings.map(({ study }) => study.name)} />
        <UnknownValue name="verdict" known={Object.keys(VERDICT_LABELS)} />
      </div>
      {sections.map((section) => (
        <StudySection key={section.study.name} {...section} />
      ))}
    </>
  );
}
