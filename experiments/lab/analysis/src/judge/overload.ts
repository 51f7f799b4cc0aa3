/** Rows that fell behind their offered rate. Their latency measures the backlog, and grows with the window. */
import type { PlanScenario } from '../format/plan.ts';
import type { Row } from '../format/row.ts';

const LEAST_SERVED = { rate: 0.95, burst: 0.9 };

export function fellBehind(
  { loadModel, load, values }: Row,
  scenario?: Pick<PlanScenario, 'burstsPerS'>,
): boolean {
  const { throughput_rps: servedRps = Infinity, offered = 0, unfinished = 0, timeouts = 0 } = values;
  if (loadModel === 'burst') return servedRps < LEAST_SERVED.burst * load * (scenario?.burstsPerS ?? 0);
  // Random arrivals can be few by chance, but then no more are left waiting than chance explains.
  const leftWaiting =
    unfinished + timeouts > Math.max((1 - LEAST_SERVED.rate) * offered, 2 * Math.sqrt(offered));
  return loadModel === 'rate' && leftWaiting && servedRps < LEAST_SERVED.rate * (values.rate_rps ?? load);
}

/** In most of a cell's rows. */
export function isOverloaded(rows: readonly Row[], scenarios: readonly PlanScenario[] = []): boolean {
  const scenario = scenarios.find(({ name }) => name === rows[0]?.scenario);
  return 2 * rows.filter((row) => fellBehind(row, scenario)).length > rows.length;
}
