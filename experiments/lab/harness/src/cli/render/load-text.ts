/** The results of `load`, for a person. */
import { type PlanMetric, type Row, formatNumber, summarizeRows } from '#analysis';
import { type Checked, describeChecked } from '../../measure/requirements.ts';
import type { Judged } from '../load-judge.ts';
import type { Found, Step } from '../load-search.ts';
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

export function renderRequirements({ row, checked, doubt, outcome }: Judged): string {
  if (checked.length === 0) return '';
  const failure =
    row.status === 'crashed'
      ? 'the server went away.'
      : "requests failed or went unanswered. To allow some, give a budget such as --require 'errors<0.1%'.";
  const verdicts = {
    passed: 'meets its requirements.',
    missed: 'misses a requirement.',
    untrusted: `cannot be judged: ${doubt}.`,
    failed: `cannot be judged: ${failure}`,
  };
  const isSound = outcome === 'passed' || outcome === 'missed';
  return [`${row.variant} ${verdicts[outcome]}`, ...renderChecked(checked, isSound)].join('\n');
}

/** The first requirement on latency, or else the first, on a scale whose middle is its limit. */
function renderCurve(steps: Step[]): string {
  const drawn = ({ checked }: Step): Checked =>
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
  const rows = found.best ? renderRequests(summarizeRows([found.best.row]), metrics, 'text', 'URL') : '';
  return paragraphs([renderCurve(found.steps), rows, describeFound(found)]);
}
