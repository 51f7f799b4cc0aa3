import path from 'node:path';
import { createHash } from 'node:crypto';
import { readFileSync } from 'node:fs';
import {
  type Entry,
  type Headline,
  type OriginalFigure,
  type Plan,
  type PlanCell,
  RUNNERS,
  type Runner,
  caveatsOf,
  historyOf,
  labelOf,
  metricsOf,
  whyNoVerdicts,
} from '#analysis';
import type { StoredRun } from '#store';
import { RUNNERS_BY_RANK } from '../src/data/runners.ts';
import type { RunView, StudyData } from '../src/data/types.ts';
import { claimView } from './claim-view.ts';
import { newestFirst } from './own-study.ts';
import { runView } from './run-view.ts';
import { assignSlots } from './slots.ts';

export interface StudyInput {
  /** Unique on the site. It is the plan's, unless another study has that name too. */
  name: string;
  /** Absent for a study that is known from its runs alone. */
  dir?: string;
  plan: Plan;
  original: OriginalFigure[];
  headlines: Headline<StoredRun>[];
  /** All the study's runs. By default, the headlines'. */
  runs?: StoredRun[];
  repository?: string | null;
  /** The id of the run that its write-up was written for, if that says. */
  writtenFor?: string;
  writeUp?: string;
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
  const distances = new Set(cells.flatMap(({ roundTripsMs = [] }) => roundTripsMs));
  return distances.size === 1 ? [...distances][0] : undefined;
}

const runsOf = ({ runs, headlines }: StudyInput): StoredRun[] => runs ?? headlines.map(({ run }) => run);

/** Those whose profiles the site serves. */
export function profiledRuns(input: StudyInput): StoredRun[] {
  const isHeadline = (run: StoredRun): boolean => input.headlines.some((each) => each.run === run);
  return runsOf(input).filter((run) => isHeadline(run) || run.info.id === input.writtenFor);
}

export function historiesOf(input: StudyInput): Map<Runner, Entry[]> {
  const runs = runsOf(input);
  return new Map(
    RUNNERS.map((runner) => [runner, historyOf(runs.filter(({ info }) => info.runner === runner))]),
  );
}

/** Newest first. */
export function runViews(input: StudyInput, histories = historiesOf(input)): RunView[] {
  const { plan, original, headlines } = input;
  const context = { metrics: metricsOf(plan), original, today: plan, knowsCode: input.dir !== undefined };
  return newestFirst(runsOf(input)).map((run) => {
    const headline = headlines.find((each) => each.run === run);
    return runView(headline ?? { run, caveats: caveatsOf(run), supplements: [] }, {
      ...context,
      history: histories.get(run.info.runner)!,
      isHeadline: headline !== undefined,
      writeUp: input.writeUp,
      runs: runsOf(input),
      isShownUnasked: profiledRuns(input).includes(run),
    });
  });
}

export function studyView(input: StudyInput, views = runViews(input)): StudyData {
  const { dir, plan, original, headlines, repository = null } = input;
  const defaultRunner = bestRunner(headlines);
  const isHeadline = ({ id, runner }: RunView): boolean =>
    headlines.some(({ run }) => run.info.id === id && run.info.runner === runner);
  const best = views.find((view) => view.runner === defaultRunner && isHeadline(view));
  const firstRun = views.find(({ id }) => id === input.writtenFor) ?? best;
  const context = { metrics: metricsOf(plan), original, today: plan };
  const slots = assignSlots(plan);
  const files = plan.variants.flatMap(({ sources }) =>
    dir ? sources.map((file) => [file, readFileSync(path.join(dir, file), 'utf8')] as const) : [],
  );
  return {
    name: input.name,
    experiment: plan.experiment,
    repository,
    isExternal: dir === undefined,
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
    variants: plan.variants.map(({ name, label = name, about, role, baseline, sources }) => ({
      name,
      label,
      about,
      role,
      baseline,
      sources,
      slot: slots.get(name)!,
    })),
    scenarios: plan.scenarios.map(
      ({ name, label = name, labels, about, loadModel, require, timesCapacityOf, events, cells }) => ({
        name,
        label,
        labels,
        about,
        ...{ loadModel, require, events },
        timesCapacityOf: timesCapacityOf && labelOf(plan.variants, timesCapacityOf),
        roundTripMs: roundTripOf(cells),
        cells: cells.map(({ variant, load }) => ({ variant, load })),
      }),
    ),
    passes: (plan.passes ?? []).map((pass) => ({ ...pass, variants: pass.variants.map(({ name }) => name) })),
    metrics: context.metrics,
    ownMetrics: plan.metrics.map(({ name }) => name),
    claims: plan.claims.map((claim) => claimView(claim, context)),
    files: Object.fromEntries(files),
    defaultRunner,
    firstRun,
    isBehind: firstRun !== best || undefined,
    overturned: (best?.claims ?? [])
      .filter(({ verdict }, index) => verdict !== firstRun!.claims[index]!.verdict)
      .map(({ name, label, verdict }) => ({ name, label, verdict })),
    runs: views.map((view) => {
      const { id, runner, profile, date } = view;
      return { id, runner, profile, date, isHeadline: isHeadline(view) };
    }),
    version: createHash('sha256').update(JSON.stringify(views)).digest('hex').slice(0, 8),
  };
}
