/** A headline run, reduced to what its page shows. */
import {
  type CellSummary,
  type Headline,
  type MetricSummary,
  type Plan,
  type Run,
  type Timeline,
  cellKey,
  judge,
  summarize,
  whyNoVerdicts,
} from '../../experiments/lab/analysis/src/index.ts';
import type { StoredRun } from '../../experiments/lab/harness/src/store/read.ts';
import type { Amount, Point, RunView, Series } from '../src/data/types.ts';
import { type ClaimContext, claimView } from './claim-view.ts';
import { dateOf, machineView } from './machine-view.ts';
import { profileViews, servedPath } from './profile-view.ts';

/** Twice the digits that a page shows, and a third of the bytes. */
function trim(value: number): number {
  return Number(value.toPrecision(6));
}

function amountOf({ value, low, high, lowerBound }: MetricSummary): Amount {
  return {
    value: trim(value),
    low: low && trim(low),
    high: high && trim(high),
    atLeast: lowerBound || undefined,
  };
}

function timelineOf({ rows, timelines = [] }: Run, cell: CellSummary): Timeline | undefined {
  const own = timelines.filter((each) => cellKey(each) === cellKey(cell));
  const sound = rows.find((row) => cellKey(row) === cellKey(cell) && row.status === 'ok');
  const chosen = own.find(({ repetition }) => repetition === sound?.repetition) ?? own[0];
  return chosen && { time_s: chosen.time_s, metrics: chosen.metrics };
}

function pointOf(run: Run, cell: CellSummary): Point {
  const { load, flags, ceilingRps, orderedWindowRps, metrics } = cell;
  const amounts = Object.entries(metrics).map(([name, summary]) => [name, amountOf(summary)] as const);
  return {
    load,
    flags,
    ceilingRps,
    orderedWindowRps,
    timeline: timelineOf(run, cell),
    metrics: Object.fromEntries(amounts),
  };
}

/** What today's manifest no longer has is left out: no page can name it. */
function seriesIn(run: Run, today: Plan): Series[] {
  const cells = summarize(run);
  return today.scenarios.flatMap(({ name: scenario }) =>
    today.variants.flatMap(({ name: variant, hash }) => {
      const own = cells.filter((cell) => cell.scenario === scenario && cell.variant === variant);
      if (own.length === 0) return [];
      const changed = run.info.plan.variants.find(({ name }) => name === variant)?.hash !== hash;
      return [
        {
          scenario,
          variant,
          changed,
          points: own.map((cell) => pointOf(run, cell)).sort((a, b) => a.load - b.load),
        },
      ];
    }),
  );
}

function caveatsFor({ run, caveats }: Headline, today: Plan): string[] {
  const withheld = whyNoVerdicts(run);
  const edited = run.info.plan.scenarios
    .filter(({ name, hash }) => today.scenarios.some((now) => now.name === name && now.hash !== hash))
    .map(({ name }) => name);
  return [
    caveats.length > 0 && `This is the best run of its class, but it has caveats (${caveats.join('; ')}).`,
    withheld !== undefined && `Its claims are not judged: ${withheld}.`,
    edited.length > 0 && `Scenarios edited since this run: ${edited.join(', ')}.`,
  ].filter((caveat) => caveat !== false);
}

export function runView(headline: Headline<StoredRun>, today: Plan, context: ClaimContext): RunView {
  const { run } = headline;
  const results = judge(run);
  const provisional = whyNoVerdicts(run) !== undefined;
  const supplements = headline.supplements.flatMap(({ run: partial, variants }) =>
    seriesIn(partial, today)
      .filter(({ variant }) => variants.includes(variant))
      .map((series) => ({ ...series, supplement: dateOf(partial.info) })),
  );
  return {
    ...machineView(run.info, run.info.plan.selfDriving),
    id: run.info.id,
    profile: run.info.profile,
    provisional,
    caveats: caveatsFor(headline, today),
    resultsPath: servedPath(run, 'results.csv'),
    profiles: profileViews(run),
    passes: run.passes ?? [],
    series: [...seriesIn(run, today), ...supplements],
    claims: today.claims.map((claim) => {
      // A verdict belongs to the claim as it was worded and tested then.
      const stored = run.info.plan.claims.find(({ name }) => name === claim.name);
      const result = results.find((each) => each.claim === claim.name);
      return claimView(stored ?? claim, context, result, provisional);
    }),
  };
}
