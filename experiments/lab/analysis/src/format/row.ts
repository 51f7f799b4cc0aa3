/** One row of results.csv: a variant, scenario, load level and repetition. */
import type { LoadModel } from './plan.ts';

export const STATUSES = [
  'ok',
  'generator-bound',
  'service-bound',
  'link-bound',
  'throttled',
  'not-warm',
  'noisy',
  'wrong-replies',
  'above-ceiling',
  'crashed',
] as const;
export type Status = (typeof STATUSES)[number];

export interface Metric {
  about: string;
  unit: string;
  better: 'higher' | 'lower';
}

const lower = (about: string, unit: string): Metric => ({ about, unit, better: 'lower' });
const higher = (about: string, unit: string): Metric => ({ about, unit, better: 'higher' });

/** The numeric columns that every results.csv has, in order, between `repetition` and `status`. */
export const CORE_METRICS = {
  duration_s: lower('Duration', 's'),
  offered: higher('Requests offered', ''),
  ok: higher('Right replies', ''),
  failed: lower('Failed requests', ''),
  unfinished: lower('Unfinished requests', ''),
  throughput_rps: higher('Throughput', 'req/s'),
  mean_ms: lower('Mean latency', 'ms'),
  p50_ms: lower('Median latency', 'ms'),
  p95_ms: lower('p95 latency', 'ms'),
  p99_ms: lower('p99 latency', 'ms'),
  max_ms: lower('Slowest reply', 'ms'),
  cpu_us_per_op: lower('CPU per request', 'µs'),
  rss_mb: lower('Memory', 'MB'),
} satisfies Record<string, Metric>;

/** Optional numeric columns, after `status` and `lower_bounds`. A study's own metrics follow them. */
export const EXTRA_METRICS = {
  min_ms: lower('Fastest reply', 'ms'),
  stddev_ms: lower('Latency deviation', 'ms'),
  p75_ms: lower('p75 latency', 'ms'),
  p999_ms: lower('p99.9 latency', 'ms'),
  wrong: lower('Wrong replies', ''),
  timeouts: lower('Timeouts', ''),
  broken: lower('Connection errors', ''),
  threads: lower('Threads', ''),
  sockets_opened: lower('Sockets opened', ''),
  bytes_per_op: lower('Bytes per request', 'B'),
  server_cpu_pct: lower('Server CPU', '%'),
  services_cpu_pct: lower('Services CPU', '%'),
  generator_cpu_pct: lower('Generator CPU', '%'),
  generator_lag_mean_ms: lower('Generator mean lateness', 'ms'),
  generator_lag_p50_ms: lower('Generator median lateness', 'ms'),
  generator_lag_p99_ms: lower('Generator p99 lateness', 'ms'),
  steal_pct: lower('Steal time', '%'),
  foreign_cpu_pct: lower('Foreign CPU', '%'),
  warmup_s: lower('Warm-up', 's'),
  round_trips_per_op: lower('Round trips per request', ''),
  round_trip_ms: lower('Delay per round trip', 'ms'),
  longest_stall_ms: lower('Longest stall', 'ms'),
  windows_taken: lower('Windows taken', ''),
  slices_retaken: lower('Slices taken again', ''),
  turns_taken: higher('Turns taken', ''),
  train_ms: lower('Total time', 'ms'),
  window_steal_pct: lower('Steal time in the latency window', '%'),
  window_foreign_cpu_pct: lower('Foreign CPU in the latency window', '%'),
  costly_steal_pct: lower('Steal time that can have held the server up', '%'),
  link_pct: lower('Busiest network link', '%'),
  unanswered_pct: lower('Never answered', '%'),
  resent: lower('Requests sent again', ''),
  service_thread_pct: lower('Busiest thread of a service', '%'),
  throttled_pct: lower('CPU time lost to a quota', '%'),
  jvm_gc_pct: lower('Time in GC pauses', '%'),
  jvm_longest_pause_ms: lower('Longest GC pause', 'ms'),
  jvm_full_gcs: lower('Full collections', ''),
  jvm_alloc_kb_per_op: lower('Allocation per request', 'kB'),
} satisfies Record<string, Metric>;

/** The times of a cold start. They are no figures of the window as a whole. */
export const isOfStart = (metric: string): boolean => metric === 'first_reply_s' || metric === 'full_speed_s';

export const METRICS: Record<string, Metric> = { ...CORE_METRICS, ...EXTRA_METRICS };

export interface Row {
  experiment: string;
  scenario: string;
  variant: string;
  loadModel: LoadModel;
  load: number;
  /** From 1. */
  repetition: number;
  status: Status;
  /** In an interleaved row, what each of its two parts saw. `status` is the graver. */
  slicesStatus?: Status;
  windowStatus?: Status;
  /** By column name. What was not measured is absent, never 0; a row of a variant that failed may have no values at all. */
  values: Record<string, number | undefined>;
  /** The latency columns whose true value is at least the one given (`lower_bounds`, space-separated). */
  lowerBounds: string[];
}

export const isFailed = (status: Status): boolean => status === 'crashed' || status === 'wrong-replies';

/** The variant crashed, or was not measured because its first reply was wrong. */
export function isLost({ status, values }: Row): boolean {
  return status === 'crashed' || (status === 'wrong-replies' && values.offered === undefined);
}
