import type { ReactNode } from 'react';
import { requireCell, scenarioOf } from '../../data/lookup.ts';
import type { ScenarioView } from '../../data/types.ts';
import { useStudy } from '../Study.tsx';
import { ChartFrame, type ChartOptions } from './ChartFrame.tsx';
import { type ChartLine, measuredLines, metricChoices, originalLines, pointAt } from './lines.ts';

interface DistanceChartProps extends ChartOptions {
  /** The same work, with a service at another distance in each. */
  scenarios: string[];
  variants: string[];
  load: number;
  about: string;
}

/** A metric against the round trip to a service, at one load. */
export function DistanceChart({ scenarios: names, load, ...options }: DistanceChartProps): ReactNode {
  const { study, run } = useStudy();
  const scenarios = names.map((name) => scenarioOf(study, name));
  for (const scenario of scenarios) {
    for (const variant of options.variants) requireCell(scenario, variant, load);
    if (!scenario.roundTripMs) throw new Error(`Scenario "${scenario.name}" has no single "roundTripMs".`);
  }

  const across = (linesIn: (scenario: ScenarioView) => ChartLine[]): ChartLine[] =>
    options.variants.flatMap((variant) => {
      const stops = scenarios.flatMap((scenario) => {
        const line = linesIn(scenario).find((each) => each.variant === variant);
        const point = line && pointAt(line, load);
        return point ? [{ line, point: { ...point, load: scenario.roundTripMs! } }] : [];
      });
      return stops[0] ? [{ ...stops[0].line, points: stops.map(({ point }) => point) }] : [];
    });
  return (
    <ChartFrame
      {...options}
      name={names.join(' ')}
      loadTitle="Round trip (ms)"
      all={options.variants}
      metrics={metricChoices(study, run, names[0]!, options.metric)}
      oursOf={(metric) => across(({ name }) => measuredLines(study, run, name, metric))}
      theirsOf={(metric) => across((scenario) => originalLines(study, scenario, metric))}
    />
  );
}
