/** Each of today's claims, as every run measured it. */
import {
  type Claim,
  type Entry,
  type Plan,
  type Runner,
  areSameTests,
  describeThreshold,
  describeCpu,
  labelOf,
  metricsOf,
  plainLabel,
  testKey,
  trackRecord,
} from '#analysis';
import type { HistoryClaim, HistoryData, HistoryRun, StudySummary } from '../src/data/types.ts';
import { effectAmount } from './amounts.ts';
import { dateOf } from './machine-view.ts';

function runOf({ run, changes }: Entry): HistoryRun {
  const { info } = run;
  const { id, profile, method, versions } = info;
  return { id, date: dateOf(info), profile, cpuModel: describeCpu(run), jdk: versions.jdk, method, changes };
}

/** A verdict that was reached by other tests says nothing of today's claim. */
export function hadOtherTests({ results }: Entry, { name, tests }: Claim): boolean {
  const then = results.find(({ claim }) => claim === name);
  return then !== undefined && !areSameTests(then.tests, tests);
}

function claimOf(now: Claim, history: Entry[], today: Plan): HistoryClaim {
  const { name, statement, tests } = now;
  const results = history.map((entry) => entry.results.find(({ claim }) => claim === name));
  return {
    name,
    statement,
    changedSince: history.filter((entry) => hadOtherTests(entry, now)).map(({ run }) => run.info.id),
    record: trackRecord(history, name, { label: (variant) => labelOf(today.variants, variant) }),
    verdicts: results.map((result) => result?.verdict ?? 'not-measured'),
    tests: tests.map((test) => {
      const unit = metricsOf(today)[test.metric]?.unit ?? '';
      return {
        label: plainLabel(test, today),
        min: test.min,
        max: test.max,
        threshold: describeThreshold({ ...test, unit }),
        unit: test.kind === 'value' ? unit : '×',
        effects: results.map((result) => {
          const measured = result?.tests.find((each) => testKey(each) === testKey(test));
          return (measured && effectAmount(measured)) ?? null;
        }),
      };
    }),
  };
}

export function historyView(study: StudySummary, today: Plan, histories: Map<Runner, Entry[]>): HistoryData {
  const { name, repository, isExternal, title, path, defaultRunner, isBehind } = study;
  const classes: HistoryData['classes'] = {};
  for (const [runner, history] of histories) {
    if (history.length === 0) continue;
    classes[runner] = {
      runs: history.map(runOf),
      claims: today.claims.map((claim) => claimOf(claim, history, today)),
    };
  }
  const claims = today.claims.map((claim) => claimOf(claim, [], today));
  return { name, repository, isExternal, title, path, defaultRunner, isBehind, claims, classes };
}
