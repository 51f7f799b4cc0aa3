import Link from '@docusaurus/Link';
import useDocusaurusContext from '@docusaurus/useDocusaurusContext';
import Heading from '@theme/Heading';
import Layout from '@theme/Layout';
import { MDXProvider } from '@mdx-js/react';
import clsx from 'clsx';
import type { ReactNode } from 'react';
import Conclusion from '../../../docs/_conclusion.mdx';
import Findings from '../../../docs/_findings.mdx';
import Surprises from '../../../docs/_surprises.mdx';
import { runCommand, runnerQuery } from '../../data/addresses.ts';
import { RUNNERS_BY_RANK, RUNNER_LABELS } from '../../data/runners.ts';
import type { SummaryData } from '../../data/types.ts';
import { glossaryLink } from '../../data/words.ts';
import page from '../ui/Page.module.css';
import shared from '../ui/shared.module.css';
import { UnknownValue } from '../ui/UnknownValue.tsx';
import { Prose } from '../ui/Prose.tsx';
import { Marks } from '../claim/ClaimPlot.tsx';
import { Effect, Found } from '../claim/Effect.tsx';
import { RankingTable } from '../ranking/RankingTable.tsx';
import styles from './Advice.module.css';
import { AllFlips, AllStudies, useChosenClass, useStandings } from './AllStudies.tsx';
import { Board } from './Board.tsx';
import { Code } from '../ui/Code.tsx';
import { Finding } from './Finding.tsx';
import { Tally } from './Tally.tsx';

const SUMMARY =
  'Engineers choose threads, runtimes and protocols on the word of write-ups that were measured once. ' +
  'Loadbearing runs them again, turns each claim into a test, and publishes which ones hold, how surely, and why.';

function commands({ repository, studies }: SummaryData): string {
  const clone = repository
    ? [`git clone https://github.com/${repository}`, `cd ${repository.split('/')[1]}`]
    : [];
  const runs = studies
    .filter(({ isExternal }) => !isExternal)
    .map((study) => runCommand(study, { runner: 'local' }));
  return [...clone, ...runs.slice(0, 1), 'npm start'].join('\n');
}

function EveryClaim(): ReactNode {
  const groups = useStandings()
    .filter(({ study }) => study.claims.length > 0)
    .map(({ study, runner, run }) => {
      const path = study.path + runnerQuery(study, runner);
      return { title: <Link to={path}>{study.title}</Link>, path, claims: (run ?? study).claims };
    });
  return <Marks groups={groups} />;
}

function Rankings(): ReactNode {
  return useStandings().map(
    ({ study, runner, run }) =>
      run?.ranking && (
        <section key={study.name} data-about={study.name}>
          <h2>
            <Link to={study.path + runnerQuery(study, runner)}>{study.title}</Link>
          </h2>
          <p className={page.question}>{study.question}</p>
          <RankingTable ranking={run.ranking} id={`ranking-${study.name}`} />
        </section>
      ),
  );
}

function Cards({ children }: { children: ReactNode }): ReactNode {
  return (
    <div className={styles.findings}>
      <MDXProvider components={{ Finding, Effect, Found }}>{children}</MDXProvider>
    </div>
  );
}

function NextStep(): ReactNode {
  const runner = useChosenClass();
  return (
    <div className={page.next}>
      <Prose>
        <Conclusion />
      </Prose>
      <p>
        <Link to={`/docs/which-should-i-use/${runner ? `?runner=${runner}` : ''}`}>
          Get advice for your own service
        </Link>
        . Each server that we measured had one CPU, so read the <Link to="/docs/method/limits/">limits</Link>{' '}
        before you cite a figure. Brackets hold{' '}
        <Link to={glossaryLink('95-interval')}>confidence intervals</Link>.
      </p>
    </div>
  );
}

export default function Home({ data }: { data: SummaryData }): ReactNode {
  const { tagline } = useDocusaurusContext().siteConfig;
  return (
    <Layout description={SUMMARY}>
      <main className={clsx(page.page, page.wide)}>
        <AllStudies data={data}>
          <h1>{tagline}</h1>
          <p className={page.lead}>
            We re-run published benchmarks, test common beliefs on a realistic service, and report which hold,
            how surely, and why.
          </p>
          <UnknownValue name="runner" known={RUNNERS_BY_RANK} />
          <h2 className={shared.unseen}>The main findings</h2>
          <Cards>
            <Findings />
          </Cards>
          <NextStep />
          <Rankings />
          <h2>What held, and what did not</h2>
          <Tally />
          <EveryClaim />
          <AllFlips />
          <h2>What else surprised us</h2>
          <Cards>
            <Surprises />
          </Cards>
          <Heading as="h2" id="scoreboard" data-keys="study verdict">
            Every claim, with its figures
          </Heading>
          <p className={shared.small}>
            We wrote down what each claim needs before we measured it. “Holds for another reason” means that
            the effect is real, but its cause is not the one that was given.{' '}
            <Link to={glossaryLink('verdict')}>More on verdicts</Link>.
          </p>
          <Board />
        </AllStudies>
        <section>
          <h2>Run it yourself</h2>
          <p>
            Measuring needs Linux and Node. These commands make a quick run and serve this site, where it
            appears on the study’s page under the runner “{RUNNER_LABELS.local}”. Add{' '}
            <code>--profile standard</code> for intervals and verdicts.
          </p>
          <div className={page.commands}>
            <Code language="bash">{commands(data)}</Code>
          </div>
        </section>
      </main>
    </Layout>
  );
}
