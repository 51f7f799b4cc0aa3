import Link from '@docusaurus/Link';
import useDocusaurusContext from '@docusaurus/useDocusaurusContext';
import CodeBlock from '@theme/CodeBlock';
import Layout from '@theme/Layout';
import type { ReactNode } from 'react';
import { RUNNER_LABELS } from '../data/runners.ts';
import type { HomeData, ScoreboardStudy } from '../data/types.ts';
import { runCommand } from '../data/words.ts';
import styles from './Home.module.css';
import { Scoreboard } from './Scoreboard.tsx';
import shared from './shared.module.css';

const SUMMARY =
  'Engineers choose threads, runtimes and protocols on the word of write-ups that were measured once, on one machine. ' +
  'Loadbearing makes those write-ups runnable, turns each claim into a test, and publishes which ones hold, how surely, and why.';

function StudySection({ study }: { study: ScoreboardStudy }): ReactNode {
  const { title, question, original, path, run, claims } = study;
  return (
    <section data-study={study.name} data-runner={run?.runner}>
      <h2>
        <Link to={path}>{title}</Link>
      </h2>
      <p className={styles.question}>{question}</p>
      <p className={styles.small}>
        {original && `Original: ${original.author}, ${original.date}, on their hardware. `}
        {run
          ? `Ours: ${run.profile} run of ${run.date} (${RUNNER_LABELS[run.runner]}). `
          : 'We have no run of it yet.'}
        <span className={shared.caution}>{run?.caveats.join(' ')}</span>
      </p>
      {claims.length > 0 && <Scoreboard claims={claims} path={path} />}
    </section>
  );
}

function commands({ repository, studies }: HomeData): string {
  const clone = repository
    ? [`git clone https://github.com/${repository}`, `cd ${repository.split('/')[1]}`]
    : [];
  return [...clone, runCommand(studies[0]?.name ?? 'all', 'local'), 'npm start'].join('\n');
}

export default function Home({ data }: { data: HomeData }): ReactNode {
  const { tagline } = useDocusaurusContext().siteConfig;
  return (
    <Layout description={SUMMARY}>
      <main className={styles.home}>
        <h1>{tagline}</h1>
        <p className={styles.lead}>{SUMMARY}</p>
        <p className={styles.small}>
          A claim holds when the 95% interval of each of its tests lies inside bounds that were declared
          before measuring. In a ratio, above 1× is better for the variant named first.{' '}
          <Link to="/docs/method/">Read the method</Link>.
        </p>
        {data.studies.map((study) => (
          <StudySection key={study.name} study={study} />
        ))}
        <section>
          <h2>Run it yourself</h2>
          <p>
            Measuring needs Linux and Node. These commands make a quick run and serve this site, where it
            appears on the study’s page under the runner “{RUNNER_LABELS.local}”. Add{' '}
            <code>--profile standard</code> for intervals and verdicts.
          </p>
          <div className={styles.commands}>
            <CodeBlock language="bash">{commands(data)}</CodeBlock>
          </div>
        </section>
      </main>
    </Layout>
  );
}
