/** What a test found, for a reader who does not know the method: both figures, the difference, and any doubt. */
import { metricsOf } from '../format/cell.ts';
import type { Plan } from '../format/plan.ts';
import type { Row } from '../format/row.ts';
import { MIN_PAIRS, type TestResult } from '../judge/judge-test.ts';
import { type Side, sidesOf } from '../summary/sides.ts';
import { type Change, describeChange } from './change.ts';
import { describeRange, describeThreshold, formatNumber } from './describe.ts';
import { labelOf, midSentence, variantLabel } from './labels.ts';
import { STATUS_WORDS } from './status.ts';

export interface Found {
  /** Follows "We found that": "throughput with 400 users was 395 req/s for A, against 200 req/s for B". */
  figures: string;
  /** The same figures alone: "395 req/s against 200 req/s". */
  amounts: string;
  change?: Change;
  /** Whole sentences: why it fails, decides nothing, or has no ratio. */
  remarks: string[];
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
  return `the first to be over ${min < 1 ? percent(min) : `${formatNumber(min)} times`} as good`;
}

/** The judge puts a small number in place of a zero, so its ratio is not that of the figures shown. */
const zeroIn = (sides: Side[]): Side | undefined =>
  sides.length > 1 && sides.some(({ value }) => value > 0) ? sides.find(({ hasZero }) => hasZero) : undefined;

function remarksOn(test: TestResult, sides: Side[], plan: Plan): string[] {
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
    zero && `For ${label(zero.variant)}, a repetition measured zero, which makes any ratio arbitrary.`,
  ].filter((remark) => typeof remark === 'string');
  if (test.min === undefined && test.max === undefined) return remarks;
  if (outcome === 'fail') return [...remarks, `To hold, the claim needs ${needOf(test)}.`];
  if (outcome !== 'undecided') return remarks;
  if (pairs < MIN_PAIRS) return [...remarks, 'Too few repetitions were sound to decide it.'];
  if (held) return [...remarks, 'So this machine could not decide it.'];
  if (zero || failing.length > 0) return [...remarks, 'So the test could not decide it.'];
  if (bound) return [...remarks, 'Some requests never finished, so the figure cannot decide it.'];
  return [...remarks, `The claim needs ${needOf(test)}, and the interval is too wide to tell.`];
}

/** `plan` supplies the labels and units. Undefined where the test has no figures. */
export function describeFound(
  test: TestResult,
  rows: readonly Row[],
  plan: Plan,
  namesScenario = false,
): Found | undefined {
  const sides = sidesOf(test, rows);
  const [first, second, third, fourth] = sides;
  if (!first || sides.some(({ value }) => Number.isNaN(value))) return undefined;
  const { about = test.metric, unit = '' } = metricsOf(plan)[test.metric] ?? {};
  const amount = ({ value, atLeast }: Side): string =>
    `${atLeast ? 'at least ' : ''}${formatNumber(value)}${unit && unit !== '%' ? '\u00a0' : ''}${unit}`;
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
    change: zeroIn(sides) ? undefined : describeChange(test),
    remarks: remarksOn(test, sides, plan),
  };
  if (second && third && fourth) {
    const figures = `${subject} went ${step(second, first)}, and ${step(fourth, third)}`;
    return { ...common, figures, amounts: `${amount(second)} to ${amount(first)}` };
  }
  const { kind, low, high } = test;
  const interval =
    kind === 'value' && low !== null && high !== null ? ` (95% interval: ${describeRange(low, high)})` : '';
  return {
    ...common,
    figures: `${subject} was ${sides.map(whose).join(', against ')}${interval}`,
    amounts: sides.map(amount).join(' against '),
  };
}
