import { expect, test } from 'vitest';
import { type Run, historyOf, metricsOf, verdictsOf } from '#analysis';
import { type CellSpec, beats, buildRun, claimOf } from '#analysis/fixtures';
import { claimView } from '../../plugin/claim-view.ts';
import { historyView } from '../../plugin/history-view.ts';

function runOf(metric: string, ...cells: CellSpec[]): Run {
  const run = buildRun({ cells, claims: [claimOf('c', [beats('a', 'b', metric)])] });
  run.info.plan.variants[1]!.label = 'the old server';
  return run;
}

function shownIn(run: Run) {
  const { plan } = run.info;
  const [result] = verdictsOf(run, { runs: [run], original: [] });
  const context = { metrics: metricsOf(plan), original: [], today: plan };
  return claimView(plan.claims[0]!, context, { result: result!, run, runs: [run], withheld: false }).tests[0];
}

test('a ratio over a zero has a direction and no size', () => {
  const run = runOf(
    'throughput_rps',
    { variant: 'a', loadModel: 'users', values: { throughput_rps: [500, 510, 490] } },
    { variant: 'b', loadModel: 'users', values: { throughput_rps: [0, 0, 1] } },
  );
  expect(shownIn(run)).toMatchObject({ effect: 'above 1× (one side was zero)', shortEffect: 'above 1×' });
});

test('an overloaded variant goes by its label, in a claim and in its history', () => {
  const run = runOf(
    'mean_ms',
    { variant: 'a', values: { mean_ms: [2, 2, 2] } },
    {
      variant: 'b',
      values: { mean_ms: [3000, 3100, 2900], throughput_rps: [40, 40, 40], unfinished: [600, 600, 600] },
    },
  );
  const effect = 'above 1× (the old server overloaded)';
  expect(shownIn(run)).toMatchObject({ effect });
  const { classes } = historyView({} as never, run.info.plan, new Map([['2-vcpu', historyOf([run])]]));
  expect(classes['2-vcpu']!.claims[0]!.record[0]!.effects).toEqual([effect]);
});
