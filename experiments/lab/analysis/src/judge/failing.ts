/** A server can look quick or cheap by refusing, dropping or ignoring requests. Such a side cannot win a comparison. */
import { mean, sum } from 'simple-statistics';
import type { PlanMetric } from '../format/plan.ts';
import type { Row } from '../format/row.ts';

const LATENCY_OR_CPU = /(^|_)(min|mean|stddev|p\d+|max|train)_ms$|^cpu_us_per_op$|_cpu_pct$/;
/** A closed loop's users go straight on from a refusal to the requests that are cheaper. */
const CLOSED_LOOP_RATE = /^ok$|(^|_)(throughput|goodput)_rps$/;

/** Two sides that shed the same load differ a little, and by chance as two Poisson counts do. */
const MARGIN = { factor: 1.1, deviations: 3 };

function failedShare({ values: { offered, failed = 0, timeouts = 0, unanswered_pct } }: Row): number {
  if (!offered) return 0;
  return (failed - timeouts) / offered + (unanswered_pct ?? (100 * timeouts) / offered) / 100;
}

function failsMoreBy(shareOf: (row: Row) => number, cell: Row[], other: Row[]): boolean {
  const [own, theirs] = [cell, other].map((rows) => {
    const share = mean(rows.map(shareOf));
    return { share, variance: share / (sum(rows.map(({ values }) => values.offered ?? 0)) || 1) };
  });
  const byChance = MARGIN.deviations * Math.sqrt(own!.variance + theirs!.variance);
  return own!.share > MARGIN.factor * theirs!.share + byChance;
}

/** Whether `cell` failed clearly more requests than one of `others`, where that flatters `metric`. */
export function failsMore(
  cell: Row[],
  others: Row[][],
  metric: string,
  { of }: Partial<PlanMetric> = {},
): boolean {
  const isFlattered =
    LATENCY_OR_CPU.test(metric) || (cell[0]?.loadModel === 'users' && CLOSED_LOOP_RATE.test(metric));
  if (!isFlattered || cell.length === 0) return false;
  // A rare request of a mix hardly shows in the whole.
  const ownShare = ({ values }: Row): number =>
    of ? (values[`${metric.slice(0, -of.length)}failed_pct`] ?? 0) / 100 : 0;
  return others.some(
    (other) =>
      other.length > 0 && [failedShare, ownShare].some((shareOf) => failsMoreBy(shareOf, cell, other)),
  );
}
