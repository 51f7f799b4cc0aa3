/**
 * What failed and unanswered requests do to a window's figures. In a closed loop, a user who gets no reply sends
 * nothing more, so a server that deadlocks has only a handful of them (coordinated omission). There they count by the
 * share of the users' time that they took, where that is larger.
 */
import type { Result, WindowResult } from './source.ts';

/** `p999_ms` is 0.999. The mean and the maximum are lower bounds as soon as one request is unanswered. */
function quantileOf(column: string): number {
  const digits = /^p(\d+)_ms$/.exec(column)?.[1];
  return digits ? Number(`0.${digits}`) : 0;
}

/** Marks the percentiles that the requests which stuck users never sent could have raised. */
export function withStuckUsers(result: Result): Result {
  const widened = <T extends Result['request_latencies'][number]>(part: T): T => {
    if (part.lower_bounds.length === 0) return part;
    const raised = Object.keys(part.latency ?? {}).filter(
      (name) => quantileOf(name) > 1 - result.stuck_share,
    );
    return { ...part, lower_bounds: [...new Set([...part.lower_bounds, ...raised])] };
  };
  return { ...widened(result), request_latencies: result.request_latencies.map(widened) };
}

/** Failed or never answered, of all requests or of one in a mix. Undefined where none was due. */
export function errorsPct(result: Result, request?: number): number | undefined {
  const { ok, failed, abandoned } =
    request === undefined
      ? { ...result.drained, abandoned: result.abandoned }
      : result.drained.requests[request]!;
  const { lower_bounds } = request === undefined ? result : result.request_latencies[request]!;
  if (ok + failed + abandoned === 0) return undefined;
  const stuckShare = lower_bounds.length > 0 ? result.stuck_share : 0;
  return 100 * Math.max((failed + abandoned) / (ok + failed + abandoned), stuckShare);
}

/** Timed out or overdue. A reply that a short drain merely did not wait for is neither. */
export function unansweredPct({
  drained,
  abandoned = 0,
  overdue = 0,
  stuck_share = 0,
}: WindowResult): number {
  const due = drained ? drained.ok + drained.failed + abandoned : NaN;
  return 100 * Math.max(((drained?.timeouts ?? 0) + overdue) / due, stuck_share);
}
