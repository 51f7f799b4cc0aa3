/** The ratios that `report` prints under "Against baselines". */
import {
  type Headline,
  type Run,
  baselineRatios,
  describeResult,
  explainResults,
  showsBaselines,
} from '#analysis';
import { BASELINE_METRICS } from '../src/data/metrics.ts';
import type { BaselineView } from '../src/data/types.ts';
import { dateOf } from './machine-view.ts';

function viewsOf(run: Run): BaselineView[] {
  return baselineRatios(run, BASELINE_METRICS).map(({ ratios, ...cell }) => ({
    ...cell,
    effects: ratios.map((test) => describeResult(test)),
    pairs: ratios[0]!.pairs,
    isAsked: run.info.variantsAsked?.includes(cell.variant),
    notes: explainResults(ratios),
  }));
}

export function baselineViews({ run, supplements }: Headline): BaselineView[] {
  const added = supplements.flatMap(({ run: other, variants }) =>
    viewsOf(other)
      .filter(({ variant }) => variants.includes(variant))
      .map((view) => ({ ...view, separateRunOf: dateOf(other.info) })),
  );
  return [...(showsBaselines(run) ? viewsOf(run) : []), ...added];
}
