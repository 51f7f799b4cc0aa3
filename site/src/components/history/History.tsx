import Link from '@docusaurus/Link';
import Heading from '@theme/Heading';
import Layout from '@theme/Layout';
import type { ReactNode } from 'react';
import { runnerQuery } from '../../data/addresses.ts';
import { runnerNamed } from '../../data/runners.ts';
import type { HistoryData, HistoryRun } from '../../data/types.ts';
import { claimAnchor } from '../../data/words.ts';
import { useQuery } from '../../hooks/useQuery.ts';
import page from '../ui/Page.module.css';
import shared from '../ui/shared.module.css';
import { NoRun } from '../run/Rerun.tsx';
import { RunnerSelect } from '../run/RunnerSelect.tsx';
import { ColumnHeads } from '../ui/TableParts.tsx';
import { ClaimHistory } from './ClaimHistory.tsx';

function Runs({ runs, linkOf }: { runs: HistoryRun[]; linkOf: (run: HistoryRun) => string }): ReactNode {
  return (
    <table className={shared.stacked} aria-label="Runs">
      <ColumnHeads titles={['Run', 'Processor', 'JDK', 'Method', 'Changed since the run before']} />
      <tbody>
        {runs.map((run, index) => (
          <tr key={run.id}>
            <th scope="row">
              <Link to={linkOf(run)}>
                {index + 1}: {run.date}, {run.profile}
              </Link>
            </th>
            <td>{run.cpuModel}</td>
            <td data-label="JDK">{run.jdk ?? 'none'}</td>
            <td data-label="Method">version {run.method}</td>
            <td data-label="Changed">{index === 0 ? '–' : run.changes.join(', ') || 'none of these'}</td>
          </tr>
        ))}
      </tbody>
    </table>
  );
}

/** Each claim's effect over a study's runs. */
export default function History({ data: study }: { data: HistoryData }): ReactNode {
  const query = useQuery();
  const runner = runnerNamed(query.get('runner')) ?? study.defaultRunner;
  const { runs = [], claims = study.claims } = study.classes[runner] ?? {};
  const title = `History of “${study.title}”`;
  return (
    <Layout title={title} description={`How each claim of “${study.title}” has fared, run by run.`}>
      <main className={page.page}>
        <h1>{title}</h1>
        <p>
          Each point is the result after one run, with the earlier runs that add to it, and its interval. The
          line breaks where the machine, the JDK, the measuring method or the profile changed, since a step
          there may say nothing about the code.{' '}
          <Link to={study.path + runnerQuery(study, runner)}>Back to the study</Link>.
        </p>
        <div className={shared.controls}>
          <RunnerSelect
            runner={runner}
            hasRun={(name) => name in study.classes}
            onChange={(chosen) => query.set({ runner: chosen })}
          />
        </div>
        {runs.length > 0 ? (
          <Runs runs={runs} linkOf={({ id }) => `${study.path}?runner=${runner}&run=${id}`} />
        ) : (
          <NoRun study={study} runner={runner} />
        )}
        {claims.map((claim) => (
          <section key={claim.name}>
            <Heading as="h2" id={claimAnchor(claim.name)} className={page.statement}>
              {claim.statement}
            </Heading>
            {runs.length > 0 && <ClaimHistory claim={claim} runs={runs} />}
          </section>
        ))}
      </main>
    </Layout>
  );
}
