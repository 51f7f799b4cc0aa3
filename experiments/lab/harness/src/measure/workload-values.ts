/** The columns that a mix, a deadline and refusals add to a row. study/workload-metrics.ts declares them. */
import { sum } from 'simple-statistics';
import type { Row } from '#analysis';
import type { Outcome } from '../load/source.ts';
import type { Settings } from '../study/schema.ts';
import { mixPrefixes } from '../study/settings.ts';
import { metricsOfSettings } from '../study/workload-metrics.ts';

/** Rates are shares of the row's throughput, which is `counted`'s. The shares come from the `unfrozen` window. */
export function workloadValues(
  settings: Settings,
  unfrozen: Outcome,
  counted = unfrozen,
): Pick<Row, 'values' | 'lowerBounds'> {
  const { ok, on_time = 0, requests = [], request_latencies = [] } = unfrozen;
  const rate = (part: number, whole: number): number =>
    part && (counted.ok / counted.duration_s) * Math.min(1, part / whole);
  const mixOk = sum(requests.map((each) => each.ok));
  const all: Row['values'] = { refused: counted.refused, goodput_rps: rate(on_time, ok) };
  const lowerBounds: string[] = [];
  for (const [index, prefix] of mixPrefixes(settings).slice(0, requests.length).entries()) {
    const [counts, { latency, lower_bounds }] = [requests[index]!, request_latencies[index]!];
    const own = {
      ...latency,
      throughput_rps: rate(counts.ok, mixOk),
      goodput_rps: rate(counts.on_time, mixOk),
      failed_pct: (100 * counts.failed) / (counts.ok + counts.failed),
    };
    for (const [column, value] of Object.entries(own)) all[`${prefix}_${column}`] = value;
    lowerBounds.push(...lower_bounds.map((column) => `${prefix}_${column}`));
  }
  const columns = Object.keys(metricsOfSettings(settings)).filter((name) => Number.isFinite(all[name]));
  return {
    values: Object.fromEntries(columns.map((name) => [name, Number(all[name]!.toFixed(4))])),
    lowerBounds: lowerBounds.filter((name) => columns.includes(name)),
  };
}
