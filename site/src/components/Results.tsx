import Layout from '@theme/Layout';
import type { ReactNode } from 'react';
import type { StudyData } from '../data/types.ts';
import { Chart } from './chart/Chart.tsx';
import { Claim } from './Claim.tsx';
import styles from './Home.module.css';
import { RunBar } from './RunBar.tsx';
import { Study } from './Study.tsx';
import { Variants } from './Variants.tsx';

/** The page of a study that has no write-up, such as a reader's own. */
export default function Results({ data }: { data: StudyData }): ReactNode {
  return (
    <Layout title={data.title} description={data.question}>
      <main className={styles.home}>
        <h1>{data.title}</h1>
        <p className={styles.lead}>{data.question}</p>
        <Study name={data.name} data={data}>
          <RunBar />
          {data.claims.map(({ name }) => (
            <Claim key={name} name={name} />
          ))}
          {data.scenarios.map(({ name, loadModel }) => (
            <section key={name}>
              <h2>{name}</h2>
              <Chart scenario={name} metric={loadModel === 'users' ? 'throughput_rps' : 'mean_ms'} />
            </section>
          ))}
          <section>
            <h2>Variants</h2>
            <Variants />
          </section>
        </Study>
      </main>
    </Layout>
  );
}
