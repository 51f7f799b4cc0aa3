/** The calculator's fields, as they stand in the URL, and the service that they describe. */
import type { Service, Stage } from '#analysis';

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

export function stageFields(index: number): Field[] {
  const fields: Field[] = [
    {
      key: 'poolSize',
      label: 'Pool size',
      initial: index === 0 ? '10' : '',
      isWhole: true,
      empty: 'Empty if there is no pool',
    },
    { key: 'roundTrips', label: 'Round trips per request', initial: '1' },
    { key: 'latencyMs', label: 'Latency of each (ms)', initial: index === 0 ? '20' : '50' },
    { key: 'share', label: 'Share of requests (%)', initial: '100', most: 100 },
  ];
  return fields.map((field) => ({ ...field, key: stageKey(field.key, index) }));
}

export function problemWith({ label, isWhole, most, empty }: Field, typed: string): string | undefined {
  const text = typed.trim();
  if (text === '' && empty) return undefined;
  const isPlain = (isWhole ? /^\d+$/ : /^(\d+\.?\d*|\.\d+)$/).test(text);
  if (isPlain && Number(text) >= 1 / LARGEST && Number(text) <= (most ?? LARGEST)) return undefined;
  return `“${label}” must be a ${isWhole ? 'whole number' : 'number, such as 0.5,'} above 0 and at most ${most ?? 'a billion'}.`;
}

/** Of fields without a problem. `held` has an element for each stage. */
export function serviceOf(textOf: TextOf, held: boolean[]): Service {
  const numbers = (fields: Field[]) => fields.map((field) => Number(textOf(field)) || undefined);
  const [threads, users, cpuMs, cpus] = numbers(SERVICE_FIELDS);
  const stages = held.map((isHeld, index): Stage => {
    const [poolSize, roundTrips, latencyMs, share] = numbers(stageFields(index));
    return { poolSize, roundTrips: roundTrips!, latencyMs: latencyMs!, share: share! / 100, isHeld };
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
