import type { ReactNode } from 'react';
import { requireVariantIn, scenarioOf, variantsIn } from '../../data/lookup.ts';
import { loadTitleOf } from '../../data/words.ts';
import { Failures } from '../run/Failures.tsx';
import { useStudy } from '../Study.tsx';
import { type ChartOptions, MetricChart } from './MetricChart.tsx';
import { linesOf } from './study-lines.ts';

/** A metric against load, a line for each variant of a scenario. */
export function Chart({ scenario: name, ...options }: ChartOptions & { scenario: string }): ReactNode {
  const shown = useStudy();
  const scenario = scenarioOf(shown.study, name);
  options.variants?.forEach((variant) => requireVariantIn(scenario, variant));
  return (
    <>
      <MetricChart
        {...options}
        scenarios={[name]}
        subject={name}
        about={scenario.about}
        barsAtOneLoad
        loadTitle={loadTitleOf(scenario)}
        axesOf={() => ({
          loadWords: scenario.require && `Each rate had to meet ${scenario.require.join(' and ')}.`,
        })}
        names={variantsIn(scenario)}
        linesOf={(metric) => linesOf(shown, scenario, metric)}
      />
      <Failures scenario={name} />
    </>
  );
}
