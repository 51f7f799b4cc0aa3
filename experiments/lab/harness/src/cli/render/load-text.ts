/** The results of `load`, for a person. */
import { type PlanMetric, type Row, formatNumber, summarizeRows } from '#analysis';
import type { Comparison } from '../../campaign/url-ratios.ts';
import type { Found, Judged } from '../../campaign/urls.ts';
import { type Checked, describeChecked } from '../../measure/requirements.ts';
import type { Cell } from '../../study/cell.ts';
import { left, paragraphs, right, table } from './blocks.ts';
import { renderRequests } from './cells.ts';

const COLUMNS = Object.entries({
  throughput_rps: 'req/s',
  goodput_rps: 'in time/s',
  mean_ms: 'mean ms',
  p50_ms: 'p50 ms',
  p95_ms: 'p95 ms',
  p99_ms: 'p99 ms',
  max_ms: 'max ms',
});
const COUNTS = ['ok', 'failed', 'unfinished'];
const BAR_WIDTH = 30;

const figure = ({ values, lowerBounds }: Row, key: string): string =>
  values[key] === undefined ? '-' : `${lowerBounds.includes(key) ? '≥' : ''}${formatNumber(values[key])}`;

export function renderRows(rows: Row[], metrics: PlanMetric[]): string {
  const columns = COLUMNS.filter(
    ([key]) => key !== 'goodput_rps' || metrics.some(({ name }) => name === key),
  );
  const cells = rows.map((row) => [
    row.variant,
    ...columns.map(([key]) => figure(row, key)),
    ...COUNTS.map((key) => String(row.values[key])),
    row.status,
  ]);
  const titles = [...columns.map(([, title]) => title), ...COUNTS];
  return paragraphs([
    table([left('URL'), ...titles.map(right), left('status')], cells, 'text'),
    renderRequests(summarizeRows(rows), metrics, 'text', 'URL'),
  ]);
}

const renderChecked = (checked: Checked[], isSound: boolean): string[] =>
  checked.map(
    (each) => `  ${!isSound ? 'unsure' : each.met ? 'met   ' : 'MISSED'}  ${describeChecked(each)}`,
  );

export function renderRequirements({ row, seen, checked, doubt, judgement }: Judged): string {
  if (checked.length === 0) return '';
  const failure =
    seen.crash?.replace(/^T/, 't') ??
    "requests failed or went unanswered. To allow some, give a budget such as --require 'errors<0.1%'.";
  const verdicts = {
    passed: 'meets its requirements.',
    missed: 'misses a requirement.',
    untrusted: `cannot be judged: ${doubt}.`,
    failed: `cannot be judged: ${failure}`,
  };
  const isSound = judgement === 'passed' || judgement === 'missed';
  return [`${row.variant} ${verdicts[judgement]}`, ...renderChecked(checked, isSound)].join('\n');
}

function describeComparison(comparison: Comparison): string {
  if ('whyNoRatio' in comparison) return `no ratio, since ${comparison.whyNoRatio}.`;
  const { value, low, high } = comparison.ratio;
  const shown = (ratio: number): string => (ratio < 0.1 ? ratio.toPrecision(3) : ratio.toFixed(3));
  const interval =
    low === undefined ? 'too few requests for an interval' : `95% interval ${shown(low)} to ${shown(high!)}`;
  return `ratio ${shown(value)} (${interval})${comparison.flag ? `, but a row is ${comparison.flag}` : ''}`;
}

function describeTurns(judged: Judged[], shortestS: number): string {
  const turns = judged.map(({ seen }) => seen.turns!);
  const why = turns.find(({ wholeBecause }) => wholeBecause)?.wholeBecause;
  if (why)
    return `Turns gave way to whole windows, since ${why}, which turns would misstate. The machine's drift from one window to the next is not in the interval.`;
  const longestS = Math.max(...turns.map(({ soundS }) => soundS));
  return longestS > shortestS
    ? `Turns were lengthened to ${Math.round(1000 * longestS)} ms, to suit the slowest replies.`
    : '';
}

export function renderRatios(baseline: Cell, judged: Judged[], comparisons: Comparison[]): string {
  if (comparisons.length === 0) return '';
  return [
    `${comparisons[0]!.metric === 'mean_ms' ? 'Mean latency' : 'Throughput'}, turned so that above 1 is better:`,
    ...comparisons.map((each) => `  ${each.url} against ${baseline.variant}: ${describeComparison(each)}`),
    ...comparisons.flatMap(({ url, requirement }) =>
      requirement
        ? `For these two processes alone, ratio>${requirement.least} of ${url} ${requirement.why}.`
        : [],
    ),
    'The interval covers noise while these very processes ran. It does not cover restarts: a fresh process may differ.',
    describeTurns(judged, baseline.timing.turnS!),
  ]
    .filter(Boolean)
    .join('\n');
}

/** The first requirement on latency, or else the first, on a scale whose middle is its limit. */
function renderCurve(steps: Found['steps']): string {
  const drawn = ({ checked }: Judged): Checked =>
    checked.find((each) => each.figure !== 'errors') ?? checked[0]!;
  const bar = ({ value = 0, limit }: Checked): string => {
    const half = BAR_WIDTH / 2;
    const length = value && Math.ceil((half * value) / limit);
    const marks = '█'.repeat(Math.min(length, BAR_WIDTH)).padEnd(BAR_WIDTH);
    return `${marks.slice(0, half)}|${marks.slice(half)}${length > BAR_WIDTH ? '>' : ' '}`;
  };
  const rows = steps.map((step) => [
    formatNumber(step.rate),
    ...['p50_ms', 'p99_ms', 'failed'].map((key) => figure(step.row, key)),
    bar(drawn(step)),
    step.doubt ? 'unsure' : step.missed.length > 0 ? 'missed' : 'met',
  ]);
  const titles = ['offered/s', 'p50 ms', 'p99 ms', 'failed'].map(right);
  return table([...titles, left(`| marks ${drawn(steps[0]!).text}`), left('')], rows, 'text');
}

export function describeFound({ url, steps, best, atLeast, checked, problem }: Found): string {
  const lowest = formatNumber(steps[0]!.rate);
  const finding = best
    ? `${url} meets the requirements up to ${atLeast ? 'at least ' : ''}${formatNumber(best.rate)} requests a second.`
    : `${url} met the requirements at no rate, down to ${lowest} a second: ${steps[0]!.missed.join('; ') || steps[0]!.doubt}.`;
  const end = problem
    ? ` The search could not be finished: ${problem}.`
    : best && atLeast
      ? ' That is --max-rate.'
      : '';
  return [finding + end, ...renderChecked(checked, !problem)].join('\n');
}

export function renderFound(found: Found, metrics: PlanMetric[]): string {
  const best = found.steps.find(({ rate }) => rate === found.best?.rate);
  const rows = best ? renderRequests(summarizeRows([best.row]), metrics, 'text', 'URL') : '';
  return paragraphs([renderCurve(found.steps), rows, describeFound(found)]);
}
