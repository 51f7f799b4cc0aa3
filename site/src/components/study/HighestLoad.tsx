import type { ReactNode } from 'react';
import { highestLoad } from '#analysis';
import { metricOf, requireVariantIn, scenarioOf, seriesOf } from '../../data/lookup.ts';
import { formatLoad } from '../../data/words.ts';
import shared from '../ui/shared.module.css';
import { useStudy } from '../Study.tsx';
import { Cautions, NotMeasured } from './Figure.tsx';

interface HighestLoadProps {
  scenario: string;
  variant: string;
  metric: string;
  under: number;
}

/** The highest load level up to which a metric stayed under a threshold, inside a sentence. */
export function HighestLoad({ scenario, variant, metric, under }: HighestLoadProps): ReactNode {
  const { study, run } = useStudy();
  requireVariantIn(scenarioOf(study, scenario), variant);
  metricOf(study, metric);
  const series = seriesOf(run, scenario, variant);
  if (!series) return <NotMeasured />;
  const { met, missed } = highestLoad(
    series.points.map(({ load, metrics }) => ({ load, ...metrics[metric] })),
    under,
  );
  const deciding = series.points.filter(({ load }) => load === met || load === missed);
  const beyond = missed === undefined ? 'the highest tried' : `not ${formatLoad(missed)}`;
  return (
    <>
      <span className={shared.number}>{met === undefined ? 'none' : formatLoad(met)}</span> ({beyond})
      <Cautions series={series} points={deciding} />
    </>
  );
}
