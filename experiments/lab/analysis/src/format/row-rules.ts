/** What must be true within one row, whatever wrote it. */
import type { Row } from './row.ts';

const COUNTS = ['offered', 'ok', 'failed', 'unfinished', 'wrong', 'timeouts', 'broken'];
const ALWAYS_MEASURED = ['duration_s', 'offered', 'ok', 'failed', 'unfinished', 'throughput_rps'];
const ASCENDING = [
  ['min_ms', 'p50_ms', 'p75_ms', 'p95_ms', 'p99_ms', 'p999_ms', 'max_ms'],
  ['min_ms', 'mean_ms', 'max_ms'],
];
/** A histogram keeps three significant digits, so a percentile can lie just past an exact extreme. */
const HISTOGRAM_ERROR = 0.002;
const DURATION_STEP_S = 1e-6;
/** A spreadsheet saves numbers as it shows them, which is often with two decimals. */
const ROUNDED_DECIMALS = 2;

/** The last decimal place that a number may have been rounded to. A number does not keep its trailing zeros. */
function stepOf(value: number, leastDecimals = ROUNDED_DECIMALS): number {
  return 10 ** -Math.max(leastDecimals, String(value).split('.')[1]?.length ?? 0);
}

function countProblem({ values, repetition, status }: Row): string | undefined {
  if (!Number.isInteger(repetition) || repetition < 1)
    return `repetition is ${repetition}, but counts from 1`;
  const empty = ALWAYS_MEASURED.find((name) => values[name] === undefined);
  if (empty && status === 'ok') return `${empty} is empty in a row whose status is ok`;
  const fraction = COUNTS.find((name) => !Number.isSafeInteger(values[name] ?? 0));
  if (fraction) return `${fraction} is ${values[fraction]}, but must be a whole number`;
  const { offered, ok, failed, unfinished } = values;
  if (offered === undefined || ok === undefined || failed === undefined || unfinished === undefined)
    return undefined;
  const sum = ok + failed + unfinished;
  return sum === offered ? undefined : `offered is ${offered}, but ok + failed + unfinished is ${sum}`;
}

function throughputProblem({ values }: Row): string | undefined {
  const { ok, duration_s: duration, throughput_rps: throughput } = values;
  if (ok === undefined || duration === undefined || throughput === undefined) return undefined;
  const slackS = Math.max(DURATION_STEP_S, stepOf(duration) / 2);
  const slackRps = stepOf(throughput, 0) / 2 + throughput * 1e-4;
  const [least, most] = [ok / (duration + slackS), ok === 0 ? 0 : ok / Math.max(0, duration - slackS)];
  if (throughput >= least - slackRps && throughput <= most + slackRps) return undefined;
  if (duration === 0) return 'duration_s is 0, but work was done';
  const expected = ok / duration;
  return `throughput_rps is ${throughput}, but ok / duration_s is ${Number(expected.toFixed(3))}`;
}

const slackMs = (a: number, b: number): number => Math.max(0.001, (stepOf(a) + stepOf(b)) / 2);

function latencyProblem({ values, lowerBounds }: Row): string | undefined {
  for (const order of ASCENDING) {
    let previous: { name: string; value: number } | undefined;
    for (const name of order) {
      const value = values[name];
      if (value === undefined || lowerBounds.includes(name)) continue;
      const excessMs = (previous?.value ?? 0) - value * (1 + HISTOGRAM_ERROR);
      if (previous && excessMs > 0 && excessMs > slackMs(previous.value, value)) {
        return `${previous.name} is ${previous.value}, above ${name} at ${value}`;
      }
      previous = { name, value };
    }
  }
  return undefined;
}

/** Why the row cannot be a measurement, if it cannot. */
export function rowProblem(row: Row): string | undefined {
  return countProblem(row) ?? throughputProblem(row) ?? latencyProblem(row);
}
