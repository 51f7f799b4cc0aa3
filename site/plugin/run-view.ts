/** A run, reduced to what its page shows. */
import { isDeepStrictEqual } from 'node:util';
import {
  type CellSummary,
  type Entry,
  type FullResult,
  type Headline,
  METRICS,
  type Plan,
  type PlanScenario,
  type Row,
  type Run,
  type Timeline,
  cellKey,
  changedSince,
  currentVerdicts,
  describeFailure,
  failuresOf,
  flippedFrom,
  hasTodaysHashes,
  latencyBands,
  olderMethodNote,
  sourceOf,
  summarize,
  summarizeRows,
  trackRecord,
  verdictsOf,
  whyNoVerdicts,
} from '#analysis';
import type { StoredRun } from '#store';
import { CHART_METRICS, CURVE_METRICS } from '../src/data/metrics.ts';
import type { ClaimView, Point, RunOrigin, RunView, Series } from '../src/data/types.ts';
import { metricAmount, rounded } from './amounts.ts';
import { baselineViews } from './baseline-view.ts';
import { type ClaimContext, claimView } from './claim-view.ts';
import { hadOtherTests } from './history-view.ts';
import { dateOf, machineView } from './machine-view.ts';
import { profileViews, servedPath } from './profile-view.ts';
import { rankingView } from './ranking-view.ts';

/** The lab's own gauges. A counter needs all its digits, since its rises are drawn. */
const GAUGE = /^(client_.*mean_ms|server_rss_mb|jvm_heap_mb)$/;

/** What a page's data holds of a run's columns and timelines. All of them would double its size. */
interface Carried {
  isNamed: (name: string) => boolean;
  isShown: (metric: string) => boolean;
}

/** A page without a write-up offers every column that its study adds. */
function carriedFor({ today, writeUp }: RunContext): Carried {
  const isNamed = (name: string): boolean => writeUp?.includes(name) ?? !(name in METRICS);
  const ofRequests = new Set(today.metrics.filter(({ request }) => request).map(({ name }) => name));
  const isOffered = (name: string): boolean =>
    name in METRICS ? [...CHART_METRICS, ...CURVE_METRICS].includes(name) : !ofRequests.has(name);
  return { isNamed, isShown: (name) => isOffered(name) || isNamed(name) };
}

function soundRowOf({ rows }: Run, cell: CellSummary): Row | undefined {
  return rows.find((row) => cellKey(row) === cellKey(cell) && row.status === 'ok');
}

function timelineOf(run: Run, cell: CellSummary, isNamed: Carried['isNamed']): Timeline | undefined {
  const own = (run.timelines ?? []).filter((each) => cellKey(each) === cellKey(cell));
  if (own.length === 0) return undefined;
  const sound = soundRowOf(run, cell);
  const chosen = own.find(({ repetition }) => repetition === sound?.repetition) ?? own[0];
  if (!chosen) return undefined;
  const series = Object.entries(chosen.metrics)
    // <Balance> names its counters without their numbers.
    .filter(([key]) => isNamed(key.replace(/\d+$/, '')))
    .map(
      ([key, values]) =>
        [key, GAUGE.test(key) ? values.map((value) => value && rounded(value)) : values] as const,
    );
  return { time_s: chosen.time_s, metrics: Object.fromEntries(series) };
}

function bandsOf({ histograms = [] }: Run, cell: CellSummary): Point['bands'] {
  const own = histograms.filter((each) => cellKey(each) === cellKey(cell));
  return latencyBands(own.map(({ histogram }) => histogram))?.map((share) => Number(share.toFixed(1)));
}

function stepsOf({ searches = [] }: Run, cell: CellSummary): Point['steps'] {
  const steps = searches.find((each) => cellKey(each) === cellKey(cell))?.steps;
  return steps
    ?.toSorted((a, b) => a.rate - b.rate)
    .map(({ rate, missed, status, values, lowerBounds }) => {
      const amounts = CURVE_METRICS.flatMap((name) => {
        const value = values[name];
        return value === undefined
          ? []
          : [[name, metricAmount({ value, lowerBound: lowerBounds.includes(name) })]];
      });
      return { rate, missed, flags: status === 'ok' ? [] : [status], metrics: Object.fromEntries(amounts) };
    });
}

function pointOf(run: Run, cell: CellSummary, alone: CellSummary, { isNamed, isShown }: Carried): Point {
  const { load, flags, ceilingRps, orderedWindowRps, metrics } = cell;
  const timeline = timelineOf(run, cell, isNamed);
  const amounts = Object.entries(metrics).flatMap(([name, summary]) =>
    isShown(name) ? [[name, metricAmount(summary)] as const] : [],
  );
  const differing = Object.entries(alone.metrics)
    .filter(([name, { value }]) => isShown(name) && value !== metrics[name]?.value)
    .map(([name, summary]) => [name, metricAmount(summary)] as const);
  return {
    load,
    flags,
    overloaded: cell.overloaded,
    collectingPct: cell.collectingPct && rounded(cell.collectingPct),
    ceilingRps,
    orderedWindowRps,
    timeline,
    bands: bandsOf(run, cell),
    steps: stepsOf(run, cell),
    isTimelineFlagged: timeline && flags.length > 0 && !soundRowOf(run, cell) ? true : undefined,
    metrics: Object.fromEntries(amounts),
    fromCsv: differing.length > 0 ? Object.fromEntries(differing) : undefined,
  };
}

/** What today's manifest no longer has is left out: no page can name it. */
function seriesIn(run: Run, context: RunContext): Series[] {
  const { today, knowsCode } = context;
  const carried = carriedFor(context);
  const cells = summarize(run);
  const alone = new Map(summarizeRows(run.rows).map((cell) => [cellKey(cell), cell]));
  return today.scenarios.flatMap(({ name: scenario }) =>
    today.variants.flatMap((now) => {
      const variant = now.name;
      const own = cells.filter((cell) => cell.scenario === scenario && cell.variant === variant);
      if (own.length === 0) return [];
      const changed = knowsCode && changedSince(run.info, now);
      return [
        {
          scenario,
          variant,
          changed,
          points: own
            .map((cell) => pointOf(run, cell, alone.get(cellKey(cell))!, carried))
            .sort((a, b) => a.load - b.load),
        },
      ];
    }),
  );
}

interface RunContext extends ClaimContext {
  /** False where `today` is made of the study's runs, and so cannot tell what has changed since one of them. */
  knowsCode: boolean;
  /** Of the run's own class. */
  history: Entry[];
  /** Of every class. */
  runs: readonly Run[];
  isHeadline: boolean;
  /** Its text. A timeline, or a column that no chart offers, is in the page's data only if this names it. */
  writeUp?: string;
  /** It is a headline, or the run that the write-up was written for. */
  isShownUnasked: boolean;
}

function caveatsFor(
  { run, caveats, standing }: Headline,
  { today, knowsCode, isHeadline }: RunContext,
): string[] {
  const withheld = whyNoVerdicts(run);
  const edited = run.info.plan.scenarios
    .filter(({ name, hash }) => today.scenarios.some((now) => now.name === name && now.hash !== hash))
    .map(({ name }) => name);
  const has = isHeadline ? 'This is the best run of its class, but it has' : 'It has';
  return [
    !isHeadline && 'This is not the main run on this class of machine.',
    caveats.length > 0 && `${has} caveats (${caveats.join('; ')}).`,
    withheld !== undefined && `Its claims are not judged: ${withheld}.`,
    knowsCode &&
      hasTodaysHashes(run.info) &&
      edited.length > 0 &&
      `Scenarios edited since this run: ${edited.join(', ')}.`,
    standing !== undefined &&
      `The run of ${dateOf(standing.run.info)} gives the verdicts about what has not changed since: ${standing.claims.join(', ')}.`,
  ].filter((caveat) => caveat !== false);
}

/** `results` are those of the plans of `shown`. */
function claimsOf(shown: Headline, results: FullResult[], context: RunContext): ClaimView[] {
  const { history, today, runs } = context;
  return today.claims.map((claim) => {
    const run = sourceOf(shown, claim.name);
    // A verdict belongs to the claim as it was worded and tested then.
    const stored = run.info.plan.claims.find(({ name }) => name === claim.name);
    const result = results.find((each) => each.claim === claim.name);
    const newest = history.find((entry) => entry.run.info.id === result?.restsOn.at(-1)?.run)?.run ?? run;
    const hasOwnPairs = result?.tests.some(({ repetitions }) => repetitions.length > 0);
    const earlier = flippedFrom(history, newest, claim.name);
    const withheld = whyNoVerdicts(run) !== undefined;
    const record: ClaimView['record'] = {};
    const alike = history.filter((entry) => !hadOtherTests(entry, stored ?? claim));
    for (const { verdict } of trackRecord(alike, claim.name)) record[verdict] = (record[verdict] ?? 0) + 1;
    return {
      ...claimView(
        stored ?? claim,
        context,
        result && { result, run: hasOwnPairs ? run : newest, runs, withheld },
      ),
      withheld,
      record,
      flippedFrom: earlier && { verdict: earlier.verdict, date: dateOf(earlier.run.info) },
    };
  });
}

/** Today's verdicts where the page shows this run unasked. A link that names the run keeps those of its day. */
function verdictViews(shown: Headline, context: RunContext): Pick<RunView, 'claims' | 'claimsThen'> {
  const { run, standing } = shown;
  const ownResults = [
    ...(standing
      ? verdictsOf(standing.run, context).filter(({ claim }) => standing.claims.includes(claim))
      : []),
    ...verdictsOf(run, context),
  ];
  const then = claimsOf(shown, ownResults, context);
  if (!context.isShownUnasked) return { claims: then };
  const claims = claimsOf(shown, currentVerdicts(shown, context), context);
  const claimsThen = then.flatMap((claim, index) =>
    JSON.stringify(claim) === JSON.stringify(claims[index])
      ? []
      : { ...claim, verdictNow: claims[index]!.verdict },
  );
  return { claims, claimsThen };
}

function scenariosThen({ info }: Run, today: Plan): RunView['scenariosThen'] {
  const wordsOf = ({ about, events = [], require }: PlanScenario) => ({ about, events, require });
  const changed = info.plan.scenarios.filter((then) =>
    today.scenarios.some((now) => now.name === then.name && !isDeepStrictEqual(wordsOf(now), wordsOf(then))),
  );
  return Object.fromEntries(changed.map((then) => [then.name, wordsOf(then)]));
}

function originOf({ info }: Run): RunOrigin {
  return { ...machineView(info, info.plan.selfDriving), id: info.id, profile: info.profile };
}

export function runView(shown: Headline<StoredRun>, context: RunContext): RunView {
  const { run } = shown;
  const supplements = shown.supplements.flatMap(({ run: partial, variants }) =>
    seriesIn(partial, context)
      .filter(({ variant }) => variants.includes(variant))
      .map((series) => ({ ...series, supplement: originOf(partial) })),
  );
  return {
    ...originOf(run),
    olderMethod: olderMethodNote(run.info),
    provisional: whyNoVerdicts(run) !== undefined,
    caveats: caveatsFor(shown, context),
    resultsPath: servedPath(run, 'results.csv'),
    ...(context.isShownUnasked && profileViews(run, context.today)),
    passes: run.passes ?? [],
    failures: run.causes && failuresOf(run).map((each) => ({ ...each, title: describeFailure(each) })),
    series: [...seriesIn(run, context), ...supplements],
    scenariosThen: scenariosThen(run, context.today),
    baselines: baselineViews(shown),
    ranking: rankingView(shown, context.isHeadline ? context.runs : [], context.today),
    ...verdictViews(shown, context),
  };
}
