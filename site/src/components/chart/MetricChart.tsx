import type { ReactNode } from 'react';
import { metricOf, scenarioOf } from '../../data/lookup.ts';
import { titleWithUnit } from '../../data/words.ts';
import { useQuery } from '../../hooks/useQuery.ts';
import { Select } from '../ui/Select.tsx';
import { useStudy } from '../Study.tsx';
import type { Axes, ChartLine } from './lines.ts';
import { metricChoices } from './study-lines.ts';
import { StudyChart } from './StudyChart.tsx';

/** What a page may say of any chart with a choice of metric. */
export interface ChartOptions {
  metric: string;
  variants?: string[];
  only?: boolean;
  log?: boolean;
  /** Needed only where a page has two charts of one scenario and metric. */
  id?: string;
}

interface MetricChartProps extends ChartOptions {
  scenarios: string[];
  /** What is measured, as a file's name can say it. */
  subject: string;
  about: string;
  loadTitle: string;
  names: string[];
  barsAtOneLoad?: boolean;
  /** By default, all that the first scenario has. */
  choices?: string[];
  /** What the axes have beyond their titles. */
  axesOf?: (metric: string) => Partial<Axes>;
  linesOf: (metric: string) => ChartLine[];
}

export function MetricChart({
  scenarios,
  subject,
  metric: first,
  loadTitle,
  linesOf,
  choices,
  axesOf,
  ...chart
}: MetricChartProps): ReactNode {
  const shown = useStudy();
  const id = chart.id ?? `${scenarios.join('-')}-${first}`;
  const query = useQuery(`${id}.`);
  const metrics = choices ?? metricChoices(shown, scenarios[0]!, first);
  const metric = metrics.find((name) => name === query.get('metric')) ?? first;
  const { about, unit, better } = metricOf(shown.study, metric);
  const valueTitle = titleWithUnit(about, unit);
  const where = scenarios.length === 1 ? `: ${scenarioOf(shown.study, scenarios[0]!).label}` : '';
  return (
    <StudyChart
      {...chart}
      id={id}
      fileName={`${subject}-${metric}`}
      title={`${valueTitle}${where}, ${better} is better`}
      axes={{ unit, valueTitle, loadTitle, ...axesOf?.(metric) }}
      lines={linesOf(metric)}
      marks={{ 'data-scenario': scenarios.join(' ') }}
      controls={
        <Select
          label="Metric"
          value={metric}
          options={metrics.map((name) => [name, metricOf(shown.study, name).about])}
          onChange={(chosen) => query.set({ metric: chosen })}
        />
      }
    />
  );
}
