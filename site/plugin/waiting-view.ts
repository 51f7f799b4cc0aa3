/** The measured cells against which the calculator is checked. */
import { type Plan, type Run, cellKey, labelOf, summarize, variantLabel, whyNoVerdicts } from '#analysis';
import type { CapacityPoint, WaitingPoint } from '../src/data/types.ts';
import { metricAmount, trim } from './amounts.ts';

/** Every one whose load can reach its ceiling. */
export function waitingPoints(study: string, run: Run, today: Plan): WaitingPoint[] {
  if (whyNoVerdicts(run) !== undefined) return [];
  const { plan, runner } = run.info;
  const summaries = new Map(summarize(run).map((summary) => [cellKey(summary), summary]));
  return plan.scenarios.flatMap(({ name: scenario, loadModel, cells }) =>
    cells.flatMap((cell): WaitingPoint[] => {
      const { variant, load, ceilingRps, heldMs, orderedWindowRps } = cell;
      const { metrics, flags = [] } = summaries.get(cellKey({ scenario, variant, load })) ?? {};
      if (!heldMs || !ceilingRps || !metrics?.throughput_rps) return [];
      if (loadModel === 'burst' || (loadModel === 'rate' && load < ceilingRps)) return [];
      const roundTrips = Math.round(metrics.round_trips_per_op?.value ?? 0) || 1;
      // A manifest declares the smallest of threads, pool and users, and does not say which it is.
      const threads = trim((ceilingRps * heldMs) / 1000);
      return [
        {
          ...{ study, runner, scenario, variant, load, flags },
          labels: [labelOf(today.scenarios, scenario), variantLabel(today, scenario, variant)],
          service: { threads, stages: [{ share: 1, roundTrips, latencyMs: trim(heldMs / roundTrips) }] },
          measured: metricAmount(metrics.throughput_rps),
          serverCpuPct: metrics.server_cpu_pct && Math.round(metrics.server_cpu_pct.value),
          orderedWindowRps: orderedWindowRps && trim(orderedWindowRps),
        },
      ];
    }),
  );
}

/** Every search for capacity. */
export function capacityPoints(study: string, run: Run, today: Plan): CapacityPoint[] {
  if (whyNoVerdicts(run) !== undefined) return [];
  const { runner, cpuSets } = run.info;
  const cells = summarize(run);
  return cells.flatMap(({ scenario, variant, load, flags, metrics: { capacity_rps: capacity } }) => {
    if (!capacity) return [];
    const cpuUs = cells
      .filter((cell) => cell.variant === variant)
      .map(({ scenario: other, metrics }) => [
        other,
        metrics.cpu_us_per_op && trim(metrics.cpu_us_per_op.value),
      ]);
    return {
      ...{ study, runner, scenario, variant, load, flags, label: labelOf(today.variants, variant) },
      capacity: metricAmount(capacity),
      cpus: cpuSets.server.length,
      cpuUs: Object.fromEntries(cpuUs) as CapacityPoint['cpuUs'],
    };
  });
}
