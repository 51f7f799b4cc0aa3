/** What the queueing model is given, and what a figure of a mechanism is made of. */
import type { CellName } from '#analysis';

/** Something that only so many requests can have at once: threads, connections, a window. */
export interface Pool {
  label: string;
  /** Infinity for what never runs out, such as timers. */
  size: number;
  /** A request leaves only after all that entered before it. */
  isOrdered?: boolean;
  /** When it is full, it turns a request away, and keeps no queue. */
  refuses?: boolean;
}

export interface Step {
  /** Its position in `pools`. A request queues for it, in order of arrival. */
  pool: number;
  /** How long it then stays. Of several, one is drawn at random. They may depend on when it enters. */
  ms: number | number[] | ((nowMs: number) => number[]);
  /** It keeps this pool's place through its later steps. */
  keeps?: boolean;
}

export interface Kind {
  steps: Step[];
  /** Drawn in a second colour. */
  isOdd?: boolean;
}

export interface System {
  /** Users who each send their next request when the last has ended, or evenly spaced requests a second. */
  load: { users: number } | { rate: number };
  pools: Pool[];
  /** Requests take these in turn. */
  kinds: Kind[];
}

export interface ModelResult {
  throughputRps: number;
  countedS: number;
  /** Of the requests of every kind, or of the odd ones alone. */
  latenciesMs: (onlyOdd?: boolean) => number[];
}

/** What a figure prints: the column of results.csv that it is held against, and the model's counterpart. */
export interface Reading {
  metric: string;
  /** Then it is the mean. */
  isLatency?: boolean;
  goodput?: { withinMs: number; onlyOdd?: boolean };
}

export interface Lane {
  variant: string;
  /** By default, the variant's label. */
  title?: (value: number) => string;
  system: (value: number) => System;
  /** Why it is over 15% from the measured figure. A test asks for this wherever that is so. */
  gap?: string;
  /** Where the study measured it at another value of the knob than the first. */
  measuredAt?: (value: number) => Partial<CellName> | undefined;
}

export interface Mechanism extends Reading, Pick<CellName, 'scenario' | 'load'> {
  id: string;
  title: string;
  /** What the model assumes, and what to try. */
  about: string;
  /** The one number that a reader changes. It starts where the study had it. */
  knob: { label: string; unit?: string; values: number[]; start: number };
  /** What the two colours are, where there are two. */
  colours?: [usual: string, odd: string];
  /** How long the model runs. The first fifth is not counted. */
  forMs: (value: number) => number;
  /** Milliseconds of the model in a second on the screen. */
  pace: number;
  lanes: Lane[];
}
