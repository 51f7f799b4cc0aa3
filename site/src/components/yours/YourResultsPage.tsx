import Link from '@docusaurus/Link';
import Layout from '@theme/Layout';
import type { ReactNode } from 'react';
import { studyViewPath } from '../../data/addresses.ts';
import type { StudyData, StudyIndex } from '../../data/types.ts';
import { useJson } from '../../hooks/useJson.ts';
import { useUploads } from '../../hooks/useUploads.ts';
import page from '../ui/Page.module.css';
import shared from '../ui/shared.module.css';
import { ScenarioCharts } from '../chart/ScenarioCharts.tsx';
import { RunBar } from '../run/RunBar.tsx';
import { useStudy } from '../Study.tsx';
import { StudyPage } from '../StudyPage.tsx';
import { Comparison } from './Comparison.tsx';
import { DropZone } from './DropZone.tsx';
import { Beside } from './YourResults.tsx';

const ABOUT = 'See a run of your own beside the published one.';

/** A study's own columns are read only once the study is known, and can hold a fault of their own. */
function LateProblem(): ReactNode {
  const { problem } = useStudy().read;
  return (
    problem && (
      <p role="alert" className={shared.warning}>
        {problem}
      </p>
    )
  );
}

function Published({ entry }: { entry: StudyIndex[number] }): ReactNode {
  const { data, failure } = useJson<StudyData>(`${studyViewPath(entry.name)}?v=${entry.version}`);
  return (
    <section>
      <h2>
        <Link to={entry.path}>{entry.title}</Link>
      </h2>
      {failure && <p role="alert">The published run could not be loaded: {failure}.</p>}
      {data && (
        <StudyPage name={data.name} data={data}>
          <LateProblem />
          <Beside />
          <RunBar />
          <ScenarioCharts />
        </StudyPage>
      )}
    </section>
  );
}

export default function YourResultsPage({ data: index }: { data: StudyIndex }): ReactNode {
  const read = useUploads();
  const { uploads } = read;
  const entryOf = (study: string) => index.find(({ name }) => name.toLowerCase() === study.toLowerCase());
  return (
    <Layout title="Your results" description={ABOUT}>
      <main className={page.page}>
        <h1>Your results</h1>
        <p className={page.lead}>{ABOUT}</p>
        <p>
          A <Link to="/docs/quick-start/">run on your machine</Link> writes its file under{' '}
          <code>.loadbearing/runs</code>. A copy that a spreadsheet saved works too.
        </p>
        <DropZone read={read} />
        {index
          .filter((entry) => uploads.some(({ study }) => entryOf(study) === entry))
          .map((entry) => (
            <Published key={entry.name} entry={entry} />
          ))}
        {uploads
          .filter(({ study }) => !entryOf(study))
          .map((upload) => (
            <section key={upload.study}>
              <h2 style={{ overflowWrap: 'anywhere' }}>{upload.study}</h2>
              <p>This site has no study of that name, so your figures stand alone.</p>
              <Comparison upload={upload} />
            </section>
          ))}
      </main>
    </Layout>
  );
}
