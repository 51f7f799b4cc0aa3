/** The columns that a workload adds to results.csv. A study without such a workload has none of them. */
import { METRICS, type PlanMetric, memoize } from '#analysis';
import type { Manifest, Settings } from './schema.ts';
import { entriesOf, entrySettings, mixPrefixes } from './settings.ts';

type Metric = Omit<PlanMetric, 'name'>;

const GOODPUT: Metric = { about: 'Goodput', unit: 'req/s', better: 'higher' };

/** Each request of a mix has these, after its own name. */
const MIX_METRICS: Record<string, Metric> = {
  throughput_rps: METRICS.throughput_rps!,
  goodput_rps: GOODPUT,
  mean_ms: METRICS.mean_ms!,
  p50_ms: METRICS.p50_ms!,
  p95_ms: METRICS.p95_ms!,
  p99_ms: METRICS.p99_ms!,
  failed_pct: { about: 'Failures', unit: '%', better: 'lower' },
};

export const SEARCH_METRICS: Record<string, Metric> = {
  capacity_rps: { about: 'Capacity', unit: 'req/s', better: 'higher' },
  rate_rps: { about: 'Offered rate', unit: 'req/s', better: 'higher' },
};

export function metricsOfSettings(settings: Settings): Record<string, Metric> {
  const { mix = {}, refusals, deadlineMs } = settings;
  const names = Object.keys(mix);
  const ofMix = mixPrefixes(settings).flatMap((prefix, index) =>
    Object.entries(MIX_METRICS)
      .filter(([, metric]) => metric !== GOODPUT || deadlineMs)
      .map(([column, metric]) => [
        `${prefix}_${column}`,
        { ...metric, about: `${metric.about} of ${names[index]}`, request: names[index], of: column },
      ]),
  );
  return {
    ...(refusals && { refused: { about: 'Refused requests', unit: '', better: 'lower' } }),
    ...(deadlineMs && { goodput_rps: GOODPUT }),
    ...Object.fromEntries(ofMix),
  };
}

export function workloadMetrics(manifest: Manifest): Record<string, Metric> {
  const all: Record<string, Metric> = {};
  for (const scenario of Object.values(manifest.scenarios)) {
    if (scenario.load.capacity) Object.assign(all, SEARCH_METRICS);
    for (const entry of entriesOf(manifest, scenario)) {
      const settings = entrySettings(manifest, entry);
      if (scenario.events && settings.deadlineMs)
        all.recovery_s = { about: 'Time to recover', unit: 's', better: 'lower' };
      if (scenario.cold && !settings.selfDriving)
        all.first_reply_s = { about: 'Time to the first reply', unit: 's', better: 'lower' };
      if (scenario.cold && settings.deadlineMs)
        all.full_speed_s = { about: 'Time to full speed', unit: 's', better: 'lower' };
      Object.assign(all, metricsOfSettings(settings));
    }
  }
  return all;
}

/** Every column that a claim or a ranking may name. */
export const allMetrics = memoize(
  (manifest: Manifest): Record<string, Metric> => ({
    ...METRICS,
    ...workloadMetrics(manifest),
    ...manifest.metrics,
  }),
  new WeakMap(),
);
