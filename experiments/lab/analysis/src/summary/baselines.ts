/** Each variant beside the one that it comes from, paired by repetition as a claim's test is. */
import { cellKey, type CellName } from '../format/cell.ts';
import { testId } from '../format/plan.ts';
import type { Run } from '../format/run.ts';
import { whyNoVerdicts } from '../judge/judge.ts';
import { judgeTest, type TestResult } from '../judge/judge-test.ts';
import { evidenceOf } from '../judge/pairs.ts';

interface BaselineRatio extends CellName {
  baseline: string;
  /** The variant's figure over its baseline's, for each metric asked for. */
  ratios: TestResult[];
}

export function baselineRatios({ info: { plan }, rows }: Run, metrics: readonly string[]): BaselineRatio[] {
  const evidence = evidenceOf(plan, rows);
  return plan.scenarios.flatMap(({ name: scenario, cells }) =>
    cells.flatMap(({ variant, load }) => {
      const baseline = plan.variants.find(({ name }) => name === variant)?.baseline;
      if (!baseline || !evidence.cells.has(cellKey({ scenario, variant: baseline, load }))) return [];
      const terms = [
        { scenario, variant, load, power: 1 },
        { scenario, variant: baseline, load, power: -1 },
      ];
      const label = `${variant} / ${baseline}`;
      const ratios = metrics.map((metric) =>
        judgeTest(
          { id: testId({ metric, terms }), label, kind: 'ratio', fixed: true, metric, terms },
          evidence,
        ),
      );
      return [{ scenario, variant, load, baseline, ratios }];
    }),
  );
}

/** False where the verdicts make the run's comparisons, or it is a smoke test of a whole study. */
export function showsBaselines(run: Run): boolean {
  const { plan, profile, variantsAsked } = run.info;
  if (variantsAsked || plan.claims.length === 0 || !(plan.whole || plan.onlyClaims)) return true;
  return profile !== 'smoke' && whyNoVerdicts(run) !== undefined;
}
