/** The calculator's fields, as they stand in the URL, and the service that they describe. */
import type { Service, Stage } from '#analysis';
import { typedNumber } from '../../data/typed-number.ts';

export const CALCULATOR_ANCHOR = 'calculator';
export const MOST_STAGES = 6;
const LARGEST = 1e9;

export interface Field {
  key: string;
  label: string;
  initial: string;
  isWhole?: boolean;
  most?: number;
  /** What an empty field means, where it may be empty. */
  empty?: string;
}

export type TextOf = (field: Field) => string;

export const SERVICE_FIELDS: Field[] = [
  {
    key: 'threads',
    label: 'Threads that block',
    initial: '200',
    isWhole: true,
    empty: 'Empty for virtual threads or an event loop',
  },
  { key: 'users', label: 'Concurrent users', initial: '', isWhole: true, empty: 'Empty for no limit' },
  { key: 'cpuMs', label: 'CPU per request (ms)', initial: '', empty: 'Empty to count waiting alone' },
  { key: 'cpus', label: 'CPUs', initial: '1' },
];

/** The first stage's keys have no number. */
export const stageKey = (name: string, index: number): string => (index === 0 ? name : `${name}${index + 1}`);

/** What a stage has besides its numbers. */
export type StageChoices = Pick<Stage, 'isHeld' | 'poolOf'>;

/** `pool2=1` puts stage 2 on the pool of stage 1. That one may not itself use another's. */
export function choicesOf(count: number, get: (key: string) => string | undefined): StageChoices[] {
  const stages: StageChoices[] = [];
  for (let index = 0; index < count; index++) {
    const asked = Number(get(stageKey('pool', index))) - 1;
    const poolOf = stages[asked] && stages[asked].poolOf === undefined ? asked : undefined;
    stages.push({ isHeld: get(stageKey('held', index)) === '1', poolOf });
  }
  return stages;
}

/** The pool's size comes last, since a stage that shares a pool has none. */
export function stageFields(index: number, { poolOf }: StageChoices = {}): Field[] {
  const pool = {
    key: 'poolSize',
    label: 'Pool size',
    initial: index === 0 ? '10' : '',
    isWhole: true,
    empty: 'Empty if there is no pool',
  };
  const fields: Field[] = [
    { key: 'roundTrips', label: 'Round trips', initial: '1' },
    { key: 'latencyMs', label: 'Latency of each (ms)', initial: index === 0 ? '20' : '50' },
    { key: 'share', label: 'Share of requests (%)', initial: '100', most: 100 },
    ...(poolOf === undefined ? [pool] : []),
  ];
  return fields.map((field) => ({ ...field, key: stageKey(field.key, index) }));
}

export function problemWith({ isWhole, most, empty }: Field, typed: string): string | undefined {
  if (typed.trim() === '' && empty) return undefined;
  const value = typedNumber(typed);
  if (value >= 1 / LARGEST && value <= (most ?? LARGEST) && (!isWhole || Number.isInteger(value)))
    return undefined;
  return `Enter a ${isWhole ? 'whole ' : ''}number above 0, up to ${most ?? 'a billion'}.`;
}

/** Of fields without a problem. */
export function serviceOf(textOf: TextOf, choices: StageChoices[]): Service {
  const numbers = (fields: Field[]) => fields.map((field) => typedNumber(textOf(field)) || undefined);
  const [threads, users, cpuMs, cpus] = numbers(SERVICE_FIELDS);
  const stages = choices.map((chosen, index): Stage => {
    const [roundTrips, latencyMs, share, poolSize] = numbers(stageFields(index, chosen));
    return { ...chosen, poolSize, roundTrips: roundTrips!, latencyMs: latencyMs!, share: share! / 100 };
  });
  return { threads, users, cpuMs, cpus, stages };
}

/** The query that sets the calculator to a service. */
export function queryOf({ threads, users, cpuMs, cpus = 1, stages }: Service): string {
  const ofStages = stages.flatMap(({ poolSize, roundTrips, latencyMs, share, isHeld }, index) =>
    Object.entries({ poolSize, roundTrips, latencyMs, share: 100 * share, held: Number(isHeld ?? 0) }).map(
      ([name, value]) => [stageKey(name, index), value] as const,
    ),
  );
  const entries = [...Object.entries({ threads, users, cpuMs, cpus, stages: stages.length }), ...ofStages];
  return `${new URLSearchParams(entries.map(([key, value]) => [key, `${value ?? ''}`]))}`;
}
