import type { ReactNode } from 'react';
import { requireName, requireVariantIn, scenarioOf, variantsIn } from '../../data/lookup.ts';
import { CURVE_METRICS } from '../../data/metrics.ts';
import { useStudy } from '../Study.tsx';
import { type ChartOptions, MetricChart } from './MetricChart.tsx';
import { linesFrom } from './study-lines.ts';

/** A metric against the rate offered, from the steps of each variant's search for capacity. */
export function Curve({ scenario: name, ...options }: ChartOptions & { scenario: string }): ReactNode {
  const shown = useStudy();
  const scenario = scenarioOf(shown.study, name);
  if (!scenario.require) throw new Error(`Scenario "${name}" is no search for capacity.`);
  requireName('A curve', 'metric', options.metric, CURVE_METRICS);
  options.variants?.forEach((variant) => requireVariantIn(scenario, variant));
  return (
    <MetricChart
      {...options}
      id={options.id ?? `${name}-curve`}
      scenarios={[name]}
      subject={`${name}-curve`}
      about={`${scenario.about} Each point is one step of one search.`}
      loadTitle="Offered load (req/s)"
      axesOf={() => ({ logLoad: true })}
      names={variantsIn(scenario)}
      choices={CURVE_METRICS}
      linesOf={(metric) =>
        linesFrom(shown, name, ({ steps = [], load }, variant) =>
          steps.map(({ rate, missed, flags, metrics }) => ({
            load: rate,
            amount: metrics[metric],
            flags,
            cell: { scenario: name, variant, load },
            note: missed.length > 0 ? 'past its capacity' : undefined,
          })),
        )
      }
    />
  );
}
