import { readFileSync } from 'node:fs';
import path from 'node:path';
import {
  type Headline,
  type OriginalFigure,
  type Plan,
  type PlanCell,
  type Runner,
  metricsOf,
  whyNoVerdicts,
} from '../../experiments/lab/analysis/src/index.ts';
import type { Settings } from '../../experiments/lab/harness/src/manifest/schema.ts';
import { distancesOf } from '../../experiments/lab/harness/src/measure/programs.ts';
import type { StoredRun } from '../../experiments/lab/harness/src/store/read.ts';
import { RUNNERS_BY_RANK } from '../src/data/runners.ts';
import type { ScoreboardStudy, StudyData } from '../src/data/types.ts';
import { claimView } from './claim-view.ts';
import { runView } from './run-view.ts';
import { assignSlots } from './slots.ts';

export interface StudyInput {
  /** Absent for a study that is known from its runs alone. */
  dir?: string;
  plan: Plan;
  original: OriginalFigure[];
  headlines: Headline<StoredRun>[];
}

/** Published before local; then a run with verdicts, a run without caveats, and the larger machine. */
function bestRunner(headlines: Headline[]): Runner {
  const keys: ((headline: Headline) => number)[] = [
    ({ run }) => Number(run.info.runner === 'local'),
    ({ run }) => Number(whyNoVerdicts(run) !== undefined),
    ({ caveats }) => Number(caveats.length > 0),
    ({ run }) => RUNNERS_BY_RANK.indexOf(run.info.runner),
  ];
  const [best] = headlines.toSorted((a, b) => keys.map((key) => key(a) - key(b)).find(Boolean) ?? 0);
  return best?.run.info.runner ?? 'local';
}

function roundTripOf(cells: PlanCell[]): number | undefined {
  const distances = new Set(
    cells.flatMap(({ settings }) => [...distancesOf((settings ?? {}) as Settings).values()]),
  );
  return distances.size === 1 ? [...distances][0] : undefined;
}

export function studyView({ dir, plan, original, headlines }: StudyInput): StudyData {
  const context = { metrics: metricsOf(plan), original };
  const slots = assignSlots(plan);
  const files = plan.variants.flatMap(({ sources }) =>
    dir ? sources.map((file) => [file, readFileSync(path.join(dir, file), 'utf8')] as const) : [],
  );
  return {
    name: plan.experiment,
    title: plan.title,
    question: plan.question,
    original: plan.original,
    originalPoints: original.map(({ scenario, variant, load, metric, value }) => ({
      scenario,
      variant,
      load,
      metric,
      value,
    })),
    variants: plan.variants.map(({ name, about, role, baseline, sources }) => ({
      name,
      about,
      role,
      baseline,
      sources,
      slot: slots.get(name)!,
    })),
    scenarios: plan.scenarios.map(({ name, about, loadModel, cells }) => ({
      name,
      about,
      loadModel,
      roundTripMs: roundTripOf(cells),
      cells: cells.map(({ variant, load }) => ({ variant, load })),
    })),
    passes: (plan.passes ?? []).map((pass) => ({ ...pass, variants: pass.variants.map(({ name }) => name) })),
    metrics: context.metrics,
    ownMetrics: plan.metrics.map(({ name }) => name),
    claims: plan.claims.map((claim) => claimView(claim, context)),
    files: Object.fromEntries(files),
    defaultRunner: bestRunner(headlines),
    runs: Object.fromEntries(headlines.map((each) => [each.run.info.runner, runView(each, plan, context)])),
  };
}

/** The little of a study that the home page needs. */
export function scoreboardView(study: StudyData, page: string): ScoreboardStudy {
  const run = study.runs[study.defaultRunner];
  return {
    name: study.name,
    title: study.title,
    question: study.question,
    original: study.original,
    path: page,
    run: run && { runner: run.runner, profile: run.profile, date: run.date, caveats: run.caveats },
    claims: (run ?? study).claims.map((claim) => ({ ...claim, controls: [] })),
  };
}
