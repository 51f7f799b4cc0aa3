import type { ReactNode } from 'react';
import { requireVariantIn, scenarioOf, variantsIn } from '../../data/lookup.ts';
import { LOAD_TITLES } from '../../data/words.ts';
import { useStudy } from '../Study.tsx';
import { ChartFrame, type ChartOptions } from './ChartFrame.tsx';
import { measuredLines, metricChoices, originalLines } from './lines.ts';

/** A metric against load, a line for each variant of a scenario. */
export function Chart({ scenario: name, ...options }: ChartOptions & { scenario: string }): ReactNode {
  const { study, run } = useStudy();
  const scenario = scenarioOf(study, name);
  options.variants?.forEach((variant) => requireVariantIn(scenario, variant));
  return (
    <ChartFrame
      {...options}
      name={name}
      about={scenario.about}
      loadTitle={LOAD_TITLES[scenario.loadModel]}
      all={variantsIn(scenario)}
      metrics={metricChoices(study, run, name, options.metric)}
      oursOf={(metric) => measuredLines(study, run, name, metric)}
      theirsOf={(metric) => originalLines(study, scenario, metric)}
    />
  );
}
