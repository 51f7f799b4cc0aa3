import type { ReactNode } from 'react';
import { requireCell, requireVariantIn, scenarioOf, variantsIn } from '../../data/lookup.ts';
import { loadTitleOf } from '../../data/words.ts';
import { Failures } from '../run/Failures.tsx';
import { useStudy } from '../Study.tsx';
import { linesAcross } from './lines.ts';
import { type ChartOptions, MetricChart } from './MetricChart.tsx';
import { linesOf } from './study-lines.ts';

interface ChartProps extends ChartOptions {
  scenario: string;
  /** Draws this level alone, as bars. */
  load?: number;
}

/** A metric against load, a line for each variant of a scenario. */
export function Chart({ scenario: name, load, ...options }: ChartProps): ReactNode {
  const shown = useStudy();
  const scenario = scenarioOf(shown.study, name);
  for (const variant of options.variants ?? []) {
    if (load === undefined) requireVariantIn(scenario, variant);
    else requireCell(scenario, variant, load);
  }
  return (
    <>
      <MetricChart
        {...options}
        id={options.id ?? (load === undefined ? undefined : `${name}-at-${load}-${options.metric}`)}
        scenarios={[name]}
        subject={name}
        about={scenario.about}
        barsAtOneLoad
        loadTitle={loadTitleOf(scenario)}
        axesOf={() => ({
          loadWords: scenario.require && `Each rate had to meet ${scenario.require.join(' and ')}.`,
        })}
        names={variantsIn(scenario)}
        linesOf={(metric) => {
          const lines = linesOf(shown, scenario, metric);
          return load === undefined ? lines : linesAcross([{ place: load, lines }], load);
        }}
      />
      <Failures scenario={name} load={load} />
    </>
  );
}
