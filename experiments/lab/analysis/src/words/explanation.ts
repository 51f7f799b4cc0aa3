/** Why two cells differ, in words and as a table, the same in a terminal and on the site. */
import { type CellName, metricsOf, wordedFor } from '../format/cell.ts';
import type { Plan } from '../format/plan.ts';
import type { Explanation } from '../summary/explain.ts';
import { libraryOf, shortName } from '../summary/profile.ts';
import type { CostDifference } from '../summary/profile-difference.ts';
import { SAME_CPU, type Waiting } from '../summary/waiting.ts';
import { formatNumber } from './describe.ts';
import { midSentence } from './labels.ts';

/** Percentage points of the window. */
const NOTABLE_GC_PCT = 5;

export interface ExplanationText {
  /** The subject's and the base's, with their scenario or load where that is all that differs. */
  names: [string, string];
  /** The largest cause in one clause, where there is one. */
  headline?: string;
  sentences: string[];
  /** In microseconds of CPU for a request. `library` is that of a function. */
  lines: {
    kind: 'function' | 'library';
    name: string;
    library?: string;
    subject: string;
    base: string;
    difference: string;
  }[];
}

/** What a cell's variant and scenario are called. */
export type Naming = (cell: CellName) => Pick<CellName, 'variant' | 'scenario'>;

function namesOf({ subject, base }: Explanation, naming: Naming): [string, string] {
  const nameOf = (cell: CellName): string =>
    naming(cell).variant +
    (subject.scenario === base.scenario ? '' : ` in ${naming(cell).scenario}`) +
    (subject.load === base.load ? '' : ` at ${formatNumber(cell.load)}`);
  return [nameOf(subject), nameOf(base)];
}

const against = ([first, second]: number[], unit: string): string =>
  `${formatNumber(first!)}${unit}, against ${formatNumber(second!)}${unit}`;

const isSame = (cpuUs: number[]): boolean => Math.max(...cpuUs) < SAME_CPU * Math.min(...cpuUs);

/** With the digits that its error leaves it. */
function within(us: number, errorUs: number): string {
  const step = 10 ** Math.floor(Math.log10(errorUs));
  return formatNumber(Math.round(us / step) * step);
}

function linesOf(kind: 'function' | 'library', all: CostDifference[]): ExplanationText['lines'] {
  return all.map(({ name, subjectUs, baseUs, errorUs }) => ({
    kind,
    ...(kind === 'function' ? { name: shortName(name), library: libraryOf(name) } : { name }),
    subject: within(subjectUs, errorUs),
    base: within(baseUs, errorUs),
    difference: `${subjectUs > baseUs ? '+' : '−'}${within(Math.abs(subjectUs - baseUs), errorUs)} ± ${within(errorUs, errorUs)}`,
  }));
}

/** What the dearer side spends more on. Undefined where nothing stands out. */
function mainCostOf({ cpuUs, functions = [], libraries = [] }: Explanation): string | undefined {
  const addedUs = ({ subjectUs, baseUs }: CostDifference): number =>
    cpuUs[0] >= cpuUs[1] ? subjectUs - baseUs : baseUs - subjectUs;
  const [code, library] = [functions, libraries].map((all) => all.find((each) => addedUs(each) > 0));
  const more = (cost: CostDifference, name: string): string =>
    `${within(addedUs(cost), cost.errorUs)} µs more in ${name}`;
  // A library says more where its cost is spread over many functions.
  if (library && (!code || addedUs(code) < addedUs(library) / 2)) return more(library, library.name);
  return code && more(code, shortName(code.name));
}

function ofCpu(
  explanation: Explanation,
  plan: Plan,
  naming: Naming,
): { sentence: string; headline?: string } {
  const { cpuUs, functions, unprofiled } = explanation;
  const names = namesOf(explanation, naming);
  const [dearer, cheaper] = cpuUs[0] >= cpuUs[1] ? ([0, 1] as const) : ([1, 0] as const);
  const cpu = `${names[dearer]} uses ${formatNumber(cpuUs[dearer])} µs of CPU ${wordedFor(plan, 'for each request')}, against ${formatNumber(cpuUs[cheaper])} µs for ${names[cheaper]}.`;
  if (unprofiled)
    return {
      sentence: `${cpu} There is no profile of ${naming({ ...explanation.subject, ...unprofiled }).variant}. ${unprofiled.cause}`,
    };
  if (!functions) return { sentence: cpu };
  const cost = mainCostOf(explanation);
  if (!cost) return { sentence: `${cpu} No function or library costs it more, beyond sampling error.` };
  // Where the totals agree, time has only moved from one place to another.
  const headline = isSame(cpuUs) ? undefined : `${names[dearer]} spends ${cost}`;
  return { sentence: `${cpu} It spends ${cost}.`, headline };
}

function ofWaiting(
  { slower, quicker, metric, latencyMs, request, service }: Waiting,
  cpuUs: number[],
  plan: Plan,
  naming: Naming,
): string[] {
  const latency = `${midSentence(metricsOf(plan)[metric]!.about)} of ${against(latencyMs, ' ms')} for ${naming(quicker).variant}`;
  const sentences = [
    `${naming(slower).variant} has a ${latency}. ${isSame(cpuUs) ? 'Their CPU is the same' : 'CPU does not explain that'}, so the time went to waiting.`,
    request && `The request "${request.name}" adds the most: it takes ${against(request.meanMs, ' ms')}.`,
    service &&
      `A request waits for the service "${service.name}" for ${against(service.waitMs, ' ms')}. It makes ${formatNumber(service.roundTrips[0])} round trips there, against ${formatNumber(service.roundTrips[1])}.`,
    service === null &&
      'None of its services accounts for that. Look for a pool, a lock, a timer, or a service that the manifest does not declare.',
  ];
  return sentences.filter((each) => typeof each === 'string');
}

/** `most` functions, and as many libraries. */
export function describeExplanation(
  explanation: Explanation,
  plan: Plan,
  most: number,
  naming: Naming = (cell) => cell,
): ExplanationText {
  const { cpuUs, gcPct, functions = [], libraries = [], waiting } = explanation;
  const names = namesOf(explanation, naming);
  const collects = gcPct && Math.abs(gcPct[0] - gcPct[1]) > NOTABLE_GC_PCT;
  const cpu = ofCpu(explanation, plan, naming);
  const waitsFor = waiting?.service ? ` for "${waiting.service.name}"` : '';
  return {
    names,
    headline: waiting ? `${naming(waiting.slower).variant} spends its time waiting${waitsFor}` : cpu.headline,
    sentences: [
      ...(waiting ? ofWaiting(waiting, cpuUs, plan, naming) : []),
      cpu.sentence,
      ...(collects
        ? [
            `Garbage collection pauses ${names[0]} for ${formatNumber(gcPct[0])}% of the time, and ${names[1]} for ${formatNumber(gcPct[1])}%.`,
          ]
        : []),
    ],
    lines: [
      ...linesOf('function', functions.slice(0, most)),
      ...linesOf('library', libraries.slice(0, most)),
    ],
  };
}
