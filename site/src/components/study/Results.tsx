import Layout from '@theme/Layout';
import type { ReactNode } from 'react';
import type { StudyData } from '../../data/types.ts';
import page from '../ui/Page.module.css';
import shared from '../ui/shared.module.css';
import { Percentiles } from '../chart/Percentiles.tsx';
import { ScenarioCharts } from '../chart/ScenarioCharts.tsx';
import { Claim } from '../claim/Claim.tsx';
import { ClaimPlot } from '../claim/ClaimPlot.tsx';
import { Why } from '../flame/Why.tsx';
import { Ranking } from '../ranking/Ranking.tsx';
import { RunBar } from '../run/RunBar.tsx';
import { useStudy } from '../Study.tsx';
import { StudyPage } from '../StudyPage.tsx';
import { YourResults } from '../yours/YourResults.tsx';
import { Baselines } from './Baselines.tsx';
import { Variants } from './Variants.tsx';

/** A quick or partial run does not replace a standard one, which surprises someone who has just made it. */
function NewerRun(): ReactNode {
  const { study, runner, entry, choose } = useStudy();
  const newest = study.runs.find((each) => each.runner === runner);
  if (!newest || newest === entry) return null;
  return (
    <p role="note">
      There is a newer run.{' '}
      <button type="button" className={shared.textButton} onClick={() => choose(runner, newest.id)}>
        Show the {newest.profile} run of {newest.date}
      </button>
    </p>
  );
}

/** The page of a study that has no write-up, such as a reader's own. */
export default function Results({ data }: { data: StudyData }): ReactNode {
  const first = data.scenarios.find(({ cells }) => cells.length > 0);
  return (
    <Layout title={data.title} description={data.question}>
      <main className={page.page}>
        <h1>{data.title}</h1>
        <p className={page.lead}>{data.question}</p>
        <StudyPage name={data.name} data={data}>
          <Ranking />
          <Baselines />
          <Why />
          <RunBar />
          <NewerRun />
          {data.claims.length > 1 && <ClaimPlot />}
          {data.claims.map(({ name }) => (
            <Claim key={name} name={name} />
          ))}
          <h2>Measurements</h2>
          <ScenarioCharts />
          {first && <Percentiles scenario={first.name} load={first.cells[0]!.load} />}
          <h2>Variants</h2>
          <Variants />
          <h2>Your results</h2>
          <YourResults />
        </StudyPage>
      </main>
    </Layout>
  );
}
