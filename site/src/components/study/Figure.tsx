import type { ReactNode } from 'react';
import { STATUS_WORDS, describeCollecting } from '#analysis';
import { amountAt, figureOf, isLimit } from '../../data/limits.ts';
import { requireCell, scenarioOf, seriesOf } from '../../data/lookup.ts';
import type { Amount, Point, Series } from '../../data/types.ts';
import { NOT_MEASURED, figureId, formatAmount, formatInterval } from '../../data/words.ts';
import shared from '../ui/shared.module.css';
import { useStudy } from '../Study.tsx';

export function NotMeasured(): ReactNode {
  return <em className={shared.muted}>{NOT_MEASURED}</em>;
}

interface InlineAmountProps {
  amount: Amount | undefined;
  unit: string;
  interval?: boolean;
  figure?: string;
}

export function InlineAmount({ amount, unit, interval = false, figure }: InlineAmountProps): ReactNode {
  if (!amount) return <NotMeasured />;
  const range = formatInterval(amount);
  return (
    <span title={range && (amount.isRange ? range : `interval: ${range}`)}>
      <span className={shared.number} data-cells={figure}>
        {formatAmount(amount, unit)}
      </span>
      {interval && range && ` (${range})`}
    </span>
  );
}

/** A dagger, where a figure that rests on these points needs care. */
export function Cautions({ series, points }: { series: Series; points: Point[] }): ReactNode {
  const cautions = [
    ...new Set(points.flatMap(({ flags }) => flags).map((flag) => STATUS_WORDS[flag].reason)),
    ...points.flatMap(({ collectingPct }) => (collectingPct ? describeCollecting(collectingPct) : [])),
    ...(series.supplement ? [`from a separate run of ${series.supplement.date}`] : []),
  ].join('; ');
  return (
    cautions && (
      <sup className={shared.caution} role="img" title={cautions} aria-label={cautions}>
        †
      </sup>
    )
  );
}

interface FigureProps {
  scenario: string;
  variant: string;
  load: number;
  /** A column of results.csv, or one of the figures in limits.ts. */
  metric: string;
  interval?: boolean;
  /** The original author's figure instead of ours. */
  original?: boolean;
}

/** One measured number, inside a sentence. */
export function Figure({ scenario, variant, load, metric, interval, original }: FigureProps): ReactNode {
  const { study, run } = useStudy();
  const level = Number(load);
  requireCell(scenarioOf(study, scenario), variant, level);
  const { unit } = figureOf(study, metric);

  if (original) {
    const published = study.originalPoints.find(
      (point) =>
        point.scenario === scenario &&
        point.variant === variant &&
        point.load === level &&
        point.metric === metric,
    );
    if (!published) return <em className={shared.muted}>not published</em>;
    return (
      <span title="The original author’s figure, on their hardware">
        <InlineAmount amount={published} unit={unit} />
      </span>
    );
  }

  const series = seriesOf(run, scenario, variant);
  const point = series?.points.find((candidate) => candidate.load === level);
  if (!series || !point) return <NotMeasured />;
  const amount = amountAt(point, metric, scenarioOf(study, scenario).loadModel);
  if (isLimit(metric)) return amount ? <InlineAmount amount={amount} unit={unit} /> : 'none';
  return (
    <>
      <InlineAmount {...{ amount, unit, interval }} figure={figureId(metric, { scenario, variant, load })} />
      <Cautions series={series} points={[point]} />
    </>
  );
}
