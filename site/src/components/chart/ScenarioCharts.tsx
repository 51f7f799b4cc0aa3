import { Fragment, type ReactNode } from 'react';
import { useStudy } from '../Study.tsx';
import { Chart } from './Chart.tsx';

/** A chart of each scenario, in the metric that its kind of load leaves free to move. */
export function ScenarioCharts(): ReactNode {
  return useStudy().study.scenarios.map(({ name, loadModel }) => (
    <Fragment key={name}>
      <h3>{name}</h3>
      <Chart scenario={name} metric={loadModel === 'users' ? 'throughput_rps' : 'mean_ms'} />
    </Fragment>
  ));
}
