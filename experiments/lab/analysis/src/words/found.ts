/** What a test found, for a reader who does not know the method: both figures, the difference, and any doubt. */
import { type CellName, metricsOf } from '../format/cell.ts';
import type { Plan } from '../format/plan.ts';
import { type Status, isOfStart } from '../format/row.ts';
import type { Run } from '../format/run.ts';
import { boundOf, statusFor } from '../judge/flags.ts';
import type { TestResult } from '../judge/judge-test.ts';
import { rowsOf } from '../judge/pairs.ts';
import { MIN_PAIRS } from '../judge/rule.ts';
import { type MetricSummary, collectingPctOf, figureOf } from '../summary/summarize.ts';
import { type Change, describeChange } from './change.ts';
import {
  describeEffect,
  describeRange,
  describeThreshold,
  formatNumber,
  formatWithin,
  roundWithin,
} from './describe.ts';
import { labelOf, midSentence, variantLabel } from './labels.ts';
import { STATUS_WORDS, describeCollecting } from './status.ts';

export interface Found {
  /** Follows "We found that": "throughput with 400 users was 395 req/s for A, against 200 req/s for B". */
  figures: string;
  /** The same figures alone: "395 req/s against 200 req/s". */
  amounts: string;
  change?: Change;
  /** A side was zero in a repetition, so the ratio shows only which side led. */
  hasZero?: true;
  /** Whole sentences: why it fails, decides nothing, or has no ratio. */
  remarks: string[];
}

/** The cells' figures, as rounded, need not divide to the paired ratio. Past this factor, a reader is told why. */
const NOTABLE = 1.05;

interface Side extends CellName, MetricSummary {
  /** In some repetition. */
  hasZero: boolean;
  /** The flag that makes this side only a lower or an upper bound. */
  flag?: Status;
  collectingPct?: number;
}

/** Each term's cell, with the figure that a chart of the run gives it. */
function sidesOf({ terms, metric }: TestResult, run: Run): Side[] {
  return terms.flatMap(({ scenario, variant, load }) => {
    const rows = rowsOf(run, { scenario, variant, load });
    const figure = figureOf(run, metric, rows);
    const flagged = rows.find((row) => boundOf(row, metric, 'higher') !== null);
    const hasZero = rows.some(({ values }) => values[metric] === 0);
    const marks = {
      hasZero,
      flag: flagged && statusFor(flagged, metric),
      collectingPct: isOfStart(metric) ? undefined : collectingPctOf(rows),
    };
    return figure ? { scenario, variant, load, ...figure, ...marks } : [];
  });
}

/** A value test's own figure is that of its cell, unless it is a percentile or other runs add to it. */
const isCellsOwn = ({ ratio }: TestResult, [side]: Side[]): boolean => ratio === side!.value;

function describeAmount({ value, low, high, lowerBound }: MetricSummary, unit: string): string {
  return `${lowerBound ? 'at least ' : ''}${formatWithin(value, low, high)}${unit && unit !== '%' ? '\u00a0' : ''}${unit}`;
}

function giveTheRatio(figures: MetricSummary[], { terms, ratio }: TestResult): boolean {
  const shown = figures.map(({ value, low, high }) => roundWithin(value, low, high));
  const product = terms.reduce((all, { power }, index) => all * shown[index]! ** power, 1);
  return Math.abs(Math.log(product / ratio!)) <= Math.log(NOTABLE);
}

/** Another claim may have needed more repetitions of one side, during which the machine's speed drifted. */
function describeShared(test: TestResult, sides: Side[], run: Run): string | false {
  const { metric, repetitions, pairs } = test;
  const cells = sides.map((side) => rowsOf(run, side));
  if (sides.length !== 2 || repetitions.length < pairs || cells[0]!.length === cells[1]!.length) return false;
  const shared = cells.map((rows) => rows.filter(({ repetition }) => repetitions.includes(repetition)));
  const figures = shared.map((rows) => figureOf(run, metric, rows)!);
  const amounts = figures.map((each) => describeAmount(each, metricsOf(run.info.plan)[metric]?.unit ?? ''));
  return (
    giveTheRatio(figures, test) &&
    `One was measured more often. The difference is that of the ${pairs} repetitions side by side: ${amounts.join(' against ')}.`
  );
}

function whyNotTheQuotient(test: TestResult, sides: Side[], run: Run): string | false {
  const { kind, ratio, pairs, runs, overloaded } = test;
  const source = `${pairs} repetitions${runs.length > 1 ? ` of ${runs.length} runs` : ''}`;
  if (ratio === null || overloaded || zeroIn(sides)) return false;
  if (kind === 'value')
    return (
      !isCellsOwn(test, sides) &&
      pairs > 1 &&
      `The verdict rests on the typical one of ${source}: ${describeEffect(test)}.`
    );
  if (giveTheRatio(sides, test)) return false;
  return (
    describeShared(test, sides, run) ||
    `The difference is the typical one of ${source} side by side, so it is not quite that of these rounded figures.`
  );
}

/** Empty where the scenario has no other level to tell it from. */
function loadWords({ scenarios }: Plan, { scenario: name, load }: Side): string {
  const scenario = scenarios.find((each) => each.name === name);
  if (!scenario || new Set(scenario.cells.map((cell) => cell.load)).size < 2) return '';
  const level = load.toLocaleString('en-US');
  return {
    users: ` with ${level} users`,
    rate: ` at ${level} requests a second`,
    burst: ` in bursts of ${level}`,
  }[scenario.loadModel];
}

function needOf(test: TestResult): string {
  const { kind, min, max } = test;
  const percent = (ratio: number): string => `${formatNumber(100 * ratio)}%`;
  if (kind === 'beats') return `a lead of over ${percent(min! - 1)}`;
  if (kind === 'equals') return `the two to be within ${percent(max! - 1)}`;
  if (kind === 'value') return `it to be ${describeThreshold(test)}`;
  if (min === undefined || max !== undefined) return `a ratio ${describeThreshold(test)}`;
  return `the first of the two to be over ${min < 1 ? percent(min) : `${formatNumber(min)} times`} as good`;
}

/** The judge puts a small number in place of a zero, so its ratio is not that of the figures shown. */
const zeroIn = (sides: Side[]): Side | undefined =>
  sides.length > 1 && sides.some(({ value }) => value > 0) ? sides.find(({ hasZero }) => hasZero) : undefined;

function remarksOn(test: TestResult, sides: Side[], run: Run, plan: Plan): string[] {
  const { outcome, overloaded = [], failing = [], pairs, bound } = test;
  const label = (variant: string): string => variantLabel(plan, sides[0]!.scenario, variant);
  const held = sides.find(({ flag }) => flag);
  const zero = zeroIn(sides);
  const remarks = [
    overloaded.length > 0 &&
      `For ${overloaded.map(label).join(' and for ')}, requests came faster than they were served, so the latency only measures a backlog and gives no ratio.`,
    failing.length > 0 &&
      `For ${failing.map(label).join(' and for ')}, more requests failed, which flatters the figure.`,
    held?.flag && `For ${label(held.variant)}, ${STATUS_WORDS[held.flag].reason}.`,
    ...sides.map(
      ({ variant, collectingPct }) =>
        collectingPct && `For ${label(variant)}, ${describeCollecting(collectingPct)}.`,
    ),
    zero &&
      `For ${label(zero.variant)}, this figure was zero in a repetition, so the size of the ratio means nothing.`,
    pairs === 1 && 'That is from one repetition.',
    whyNotTheQuotient(test, sides, run),
  ].filter((remark) => typeof remark === 'string');
  if (test.min === undefined && test.max === undefined) return remarks;
  if (test.reasonKind === 'no-lead') return [...remarks, 'So there is no lead of 10% or more.'];
  if (outcome === 'fail') return [...remarks, `To hold, the claim needs ${needOf(test)}.`];
  if (outcome !== 'undecided') return remarks;
  if (pairs < MIN_PAIRS) return [...remarks, 'Too few repetitions were sound to decide it.'];
  if (held) return [...remarks, 'So this machine could not decide it.'];
  if (zero || failing.length > 0) return [...remarks, 'So the test could not decide it.'];
  if (bound && !sides.some(({ lowerBound }) => lowerBound))
    return [...remarks, 'Another run that it rests on gave only a bound, so it cannot be decided.'];
  if (bound) return [...remarks, 'Some requests never finished, so the figure cannot decide it.'];
  const why =
    test.reasonKind === 'too-close' ? 'the result is too close to that' : 'the measurements are too noisy';
  return [...remarks, `The claim needs ${needOf(test)}, and ${why} to tell.`];
}

/** `plan` supplies the labels and units. Undefined where the test has no figures. */
export function describeFound(
  test: TestResult,
  run: Run,
  plan: Plan,
  namesScenario = false,
): Found | undefined {
  const sides = sidesOf(test, run);
  const [first, second, third, fourth] = sides;
  if (!first || test.pairs === 0 || sides.length < test.terms.length) return undefined;
  const { about = test.metric, unit = '' } = metricsOf(plan)[test.metric] ?? {};
  const amount = (side: Side): string => describeAmount(side, unit);
  const differ = (key: 'scenario' | 'load'): boolean => sides.some((side) => side[key] !== first[key]);
  const inScenario = ({ scenario }: Side): string => ` (${labelOf(plan.scenarios, scenario)})`;
  const who = (side: Side): string => ` for ${variantLabel(plan, side.scenario, side.variant)}`;
  const where = (side: Side): string =>
    (differ('load') ? loadWords(plan, side) : '') + (differ('scenario') ? inScenario(side) : '');
  const whose = (side: Side): string => amount(side) + who(side) + where(side);
  const step = (from: Side, to: Side): string =>
    who(from) === who(to)
      ? `from ${amount(from)}${where(from)} to ${amount(to)}${where(to)}${who(to)}`
      : `from ${whose(from)} to ${whose(to)}`;
  const subject =
    midSentence(about) +
    (namesScenario && !differ('scenario') ? inScenario(first) : '') +
    (differ('load') ? '' : loadWords(plan, first));

  const common = {
    ...(zeroIn(sides) ? { hasZero: true as const } : { change: describeChange(test) }),
    remarks: remarksOn(test, sides, run, plan),
  };
  if (second && third && fourth) {
    const figures = `${subject} went ${step(second, first)}, and ${step(fourth, third)}`;
    return { ...common, figures, amounts: `${amount(second)} to ${amount(first)}` };
  }
  const { low, high, isRange } = first;
  const hasInterval =
    test.kind === 'value' && isCellsOwn(test, sides) && low !== undefined && high !== undefined;
  const interval = hasInterval ? ` (${isRange ? 'range' : 'interval'}: ${describeRange(low, high)})` : '';
  return {
    ...common,
    figures: `${subject} was ${sides.map(whose).join(', against ')}${interval}`,
    amounts: sides.map(amount).join(' against '),
  };
}
