/** What makes load: the generator, or a program that makes its own. */
import type { Histogram, Timeline } from '#analysis';
import type { Process } from '../host/host.ts';

/** Some of the right replies, and a sum of times that belong to them. */
export interface Part {
  ok: number;
  sum_ms: number;
}

export const meanS = ({ ok, sum_ms }: Part): number => sum_ms / 1000 / ok;

/** Of one request of a mix. `sum_ms` adds up latencies. */
export interface RequestCounts extends Part {
  on_time: number;
  failed: number;
  abandoned: number;
  overdue: number;
}

/** What the generator reports of a window. Its README explains each field. */
export interface Result {
  duration_s: number;
  offered: number;
  ok: number;
  failed: number;
  unfinished: number;
  wrong: number;
  timeouts: number;
  broken: number;
  /** Turned away with a status that the scenario expects. They count as `failed`, and not as `wrong`. */
  refused: number;
  /** The right replies that met the deadline. */
  on_time: number;
  /** In a mix, these three have an entry for each request. */
  requests: RequestCounts[];
  request_latencies: Pick<Result, 'latency' | 'lower_bounds'>[];
  requests_ok_ever: number[];
  /** The part of `offered` that was outstanding when the window opened. */
  carried_in: number;
  first_failure: string | null;
  /** Still unanswered after the drain, so the server may hold a backlog. */
  abandoned: number;
  /** The part of `abandoned` that waited far longer than any right reply took. */
  overdue: number;
  /** The counts after the drain. With `abandoned`, they cover every request that was due. */
  drained: Pick<Result, 'ok' | 'failed' | 'wrong' | 'timeouts' | 'requests'>;
  /** In a closed loop, the share of the users' time that went to waiting for replies that never came. */
  stuck_share: number;
  /** Requests went unanswered, and no reply came in the last second of the drain. */
  went_silent: boolean;
  /** Requests that were sent again, since the server may lawfully have missed them. */
  resent: number;
  /** Right replies in the generator's whole life. */
  ok_ever: number;
  sockets_opened: number;
  /** The server's limit on a connection's HTTP/2 streams, if it held requests back. */
  stream_limit: number | null;
  /** How often an HTTP/2 server turned requests away unprocessed. They were sent again. */
  refusals: number;
  last_refusal: string | null;
  bytes: number;
  lag_mean_ms: number | null;
  lag_p50_ms: number | null;
  lag_p99_ms: number | null;
  longest_stall_ms: number | null;
  latency: Record<string, number> | null;
  lower_bounds: string[];
  histogram: Histogram;
  /** Latencies by when their requests were due. Empty unless the window was opened with a length. */
  stretches: Part[];
}

type AlwaysKnown =
  'duration_s' | 'offered' | 'ok' | 'failed' | 'unfinished' | 'latency' | 'lower_bounds' | 'histogram';

/** What any source reports. A self-driving program knows less than the generator, and adds findings of its own. */
export interface WindowResult extends Pick<Result, AlwaysKnown>, Partial<Omit<Result, AlwaysKnown>> {
  timeline?: Timeline;
  /** Its own metrics, when the window opened and when it closed. */
  readings?: [before: Record<string, number>, after: Record<string, number>];
  /** What its own check found wrong. */
  problem?: string;
  /** It missed its own rate. */
  lagged?: boolean;
}

export interface LoadSource<Seen extends WindowResult = WindowResult> {
  /** Absent where the measured program makes the load itself. */
  readonly process?: Process;
  start(): Promise<void>;
  /** Starts counting. Given a length, latencies are kept by stretch, and a paused open loop sends only what is due in it. */
  open(lengthS?: number): Promise<void>;
  /** Keeps up the load for a window of that length, or for as long as its trains or items take. */
  hold(seconds: number, trains?: number): Promise<void>;
  /** Fixes the counts. `result` follows once requests in flight have ended, or `drainS` has passed. */
  close(drainS: number): Promise<void>;
  result(): Promise<Seen>;
  stop(): Promise<void>;
}

/** Stops the source after `work`, however that ends. */
export async function using<Source extends LoadSource, T>(
  launching: Source | Promise<Source>,
  work: (source: Source) => Promise<T>,
): Promise<T> {
  const source = await launching;
  return work(source).finally(() => source.stop());
}
