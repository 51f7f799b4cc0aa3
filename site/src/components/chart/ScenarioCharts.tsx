import { Fragment, type ReactNode } from 'react';
import { capitalised } from '../../data/words.ts';
import { useStudy } from '../Study.tsx';
import { Chart } from './Chart.tsx';
import { Curve } from './Curve.tsx';

/** A chart of each scenario, in the metric that its kind of load leaves free to move. */
export function ScenarioCharts(): ReactNode {
  return useStudy().study.scenarios.map(({ name, label, loadModel, require }) => (
    <Fragment key={name}>
      <h3>{capitalised(label)}</h3>
      <Chart
        scenario={name}
        metric={require ? 'capacity_rps' : loadModel === 'users' ? 'throughput_rps' : 'mean_ms'}
      />
      {require && <Curve scenario={name} metric="p99_ms" log />}
    </Fragment>
  ));
}
