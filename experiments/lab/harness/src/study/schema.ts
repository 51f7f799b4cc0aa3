/** The shape of experiment.yaml. site/docs/reference/manifest.md explains each key. */
import * as z from 'zod';
import { CONTROL_ROLES, VARIANT_ROLES, originalSchema } from '#analysis';
import { LIMITS } from '../limits.ts';

export function object<Shape extends z.ZodRawShape>(shape: Shape): z.ZodObject<Shape, z.core.$strict> {
  return z.strictObject(shape, {
    // schema-faults.ts words the message, from the keys that would have been valid.
    error: ({ code }) => (code === 'unrecognized_keys' ? Object.keys(shape).join(' ') : undefined),
  });
}

export const METHODS = ['GET', 'HEAD', 'POST', 'PUT', 'PATCH', 'DELETE', 'OPTIONS'] as const;
/** `h2` and `h2c` are the same: `tls` alone says whether there is TLS. */
export const PROTOCOLS = ['http1', 'h2', 'h2c', 'grpc'] as const;
export const NAME = /^[a-z][a-z0-9]*(-[a-z0-9]+)*$/;
const name = z.string().regex(NAME, 'a name is lower-case words joined by hyphens, such as "my-variant"');
export const VALUE_NAME = /^[A-Za-z][\w-]*$/;
const text = z.string().trim().min(1);
const positive = z.number().positive();
const count = z.number().int().positive();
const seconds = positive.max(LIMITS.durationS);
/** Tells an editor that a number or a boolean will do: read.ts takes it as the text that was typed. */
const asTyped = (schema: z.ZodString): z.ZodString => schema.meta({ type: ['string', 'number', 'boolean'] });
const strings = z.record(z.string(), asTyped(z.string()));
const hex = asTyped(z.string().regex(/^([0-9a-fA-F]{2})*$/, 'expected pairs of hexadecimal digits'));
const urlPath = z.string().regex(/^\/\S*$/, 'a path starts with "/" and has no spaces');
const levels = z.array(positive).min(1);

/** Those that a program may ask the lab to find or set up for it. */
const TOOLCHAINS = ['go', 'nodejs', 'python', 'uv', 'jdk', 'maven', 'cargo', 'cc'] as const;

const program = {
  cargo: text.optional(),
  maven: text.optional(),
  build: asTyped(text).optional(),
  start: text.optional(),
  tools: z.array(z.enum(TOOLCHAINS)).optional(),
  versions: text.optional(),
  args: z.array(asTyped(z.string())).optional(),
  env: strings.optional(),
  passEnv: z.array(text).optional(),
};

const request = object({
  method: z.enum(METHODS).optional(),
  path: urlPath.optional(),
  headers: strings.optional(),
  body: asTyped(z.string()).optional(),
  bodyHex: hex.optional(),
  expect: object({
    status: count.min(100).max(599).optional(),
    body: asTyped(z.string()).optional(),
    bodyHex: hex.optional(),
    contains: asTyped(z.string().min(1)).optional(),
    grpcStatus: z.number().int().min(0).max(16).optional(),
  }).optional(),
});

/** A command that is told the server's address, or one request and the part of its reply to take. */
const login = object({
  command: asTyped(text).optional(),
  method: request.shape.method,
  path: request.shape.path,
  headers: request.shape.headers,
  body: request.shape.body,
  field: asTyped(text).optional(),
  cookie: text.optional(),
});

const value = object({
  random: object({ from: z.number().int(), to: z.number().int() }).optional(),
  uuid: z.literal(true).optional(),
  csv: text.optional(),
  column: asTyped(text).optional(),
  env: text.optional(),
  command: asTyped(text).optional(),
  login: login.optional(),
});

export const refusalSchema = z
  .number()
  .int()
  .refine(
    (code) => (code >= 1 && code <= 16) || (code >= 400 && code <= 599),
    'a refusal is an HTTP status from 400 to 599, or a gRPC status from 1 to 16',
  );

/** What `defaults`, a variant, a scenario and a scenario's entry for a variant can each set, in rising priority. */
const settings = {
  ...program,
  jvm: object({
    heapMb: count.optional(),
    collector: z.enum(['G1', 'Parallel', 'Serial', 'Z']).optional(),
    flags: z.array(text).optional(),
  }).optional(),
  selfDriving: z.boolean().optional(),
  instances: count.max(16).optional(),
  readyPath: urlPath.optional(),
  startTimeoutS: seconds.optional(),
  metricsPath: urlPath.optional(),
  snapshotPath: urlPath.optional(),
  resetPath: urlPath.optional(),
  cpuCount: z.enum(['class', 'pinned']).optional(),
  contract: asTyped(text).optional(),
  check: asTyped(text).optional(),
  flameGraph: z.boolean().optional(),
  repeated: z.boolean().optional(),
  request: request.optional(),
  requests: z.array(request).min(1).optional(),
  mix: z
    .record(name, object({ weight: z.number().positive('a weight must be above 0'), ...request.shape }))
    .optional(),
  refusals: z.array(refusalSchema).optional(),
  deadlineMs: positive.max(LIMITS.durationS * 1000).optional(),
  warmup: object({
    request: request.optional(),
    users: count.max(LIMITS.connections).optional(),
    minS: z.number().nonnegative().max(LIMITS.durationS).optional(),
    maxS: seconds.optional(),
  }).optional(),
  client: object({
    protocol: z.enum(PROTOCOLS).optional(),
    tls: object({
      cacert: text.optional(),
      insecure: z.boolean().optional(),
      serverName: text.optional(),
    }).optional(),
    connections: count.max(LIMITS.connections).optional(),
    reuse: z.boolean().optional(),
    timeoutS: seconds.optional(),
  }).optional(),
  services: z
    .record(
      name,
      object({
        env: strings.optional(),
        roundTripMs: positive.max(LIMITS.roundTripMs).optional(),
      }).nullable(),
    )
    .optional(),
  ceiling: object({ workers: count.optional(), workersPerCpu: count.optional(), heldMs: positive.optional() })
    .refine(
      ({ workers, workersPerCpu }) => workers === undefined || workersPerCpu === undefined,
      'give either "workers" or "workersPerCpu"',
    )
    .nullable()
    .optional(),
  orderedWindow: object({
    size: count.max(10_000),
    delaysMs: z
      .array(z.number().nonnegative())
      .refine((delays) => delays.some((ms) => ms > 0), 'give at least one delay above 0'),
  })
    .nullable()
    .optional(),
};
const settingsSchema = object(settings);

/** The services that the lab sets up itself, as opposed to a study's own programs. */
export const DATABASES = ['mariadb', 'postgres', 'redis'] as const;

const service = object({
  ...program,
  mariadb: object({ init: text.optional() }).optional(),
  postgres: object({
    init: text.optional(),
    extensions: z.array(z.string().regex(/^[\w-]+$/, 'expected a name such as "pgcrypto"')).optional(),
  }).optional(),
  redis: object({ init: text.optional() }).optional(),
});

const variant = object({
  label: text.optional(),
  about: text,
  role: z.enum(VARIANT_ROLES).optional(),
  from: name.optional(),
  baseline: name.optional(),
  source: z.array(text).optional(),
  ...settings,
});

const event = object({
  atS: z.number().nonnegative(),
  about: text,
  rate: positive.optional(),
  post: object({ service: name.optional(), path: urlPath }).optional(),
});

const scenario = object({
  label: text.optional(),
  labels: z.record(name, text).optional(),
  about: text,
  load: object({
    users: levels.optional(),
    rate: levels.optional(),
    burst: levels.optional(),
    capacity: object({ require: z.array(text).min(1), from: positive.optional(), upTo: positive }).optional(),
    timesCapacityOf: object({ scenario: name, variant: name }).optional(),
    thinkS: seconds.optional(),
    arrivals: z.enum(['even', 'poisson']).optional(),
    everyMs: positive.optional(),
    bursts: count.optional(),
    trains: count.optional(),
  }),
  bound: z.enum(['cpu', 'wait']).optional(),
  windowS: seconds.optional(),
  settleS: seconds.optional(),
  drainS: seconds.optional(),
  sliceMs: count.min(10).optional(),
  idleToIdle: z.boolean().optional(),
  cold: z.boolean().optional(),
  timeline: z.boolean().optional(),
  shareProcesses: z.literal(false).optional(),
  events: z.array(event).min(1).optional(),
  repetitions: count.min(3).max(100).optional(),
  smoke: object({ level: positive }).optional(),
  quick: object({ levels: levels.optional() }).optional(),
  original: object({
    windowS: seconds.optional(),
    items: count.optional(),
    levels: levels.optional(),
    env: strings.optional(),
  }).optional(),
  variants: z
    .union([
      z.array(name).min(1),
      z.record(name, object({ levels: levels.optional(), ...settings }).nullable()),
    ])
    .optional(),
  ...settings,
});

const metric = object({
  about: text,
  unit: z.string(),
  better: z.enum(['higher', 'lower']),
  counter: text.optional(),
  per: text.optional(),
  gauge: text.optional(),
  snapshot: text.optional(),
});

const where = { scenario: name.optional(), load: positive.optional() };
const cell = z.union([name, object({ variant: name, ...where })]);
const operand = z.union([name, object({ variant: name, ...where }), object({ gain: cell, from: cell })]);

const test = object({
  name: name.optional(),
  subject: operand,
  ...where,
  metric: text.optional(),
  beats: operand.optional(),
  equals: operand.optional(),
  against: operand.optional(),
  over: positive.optional(),
  under: positive.optional(),
});

const control = object({
  name: name.optional(),
  role: z.enum(CONTROL_ROLES),
  about: text,
  test: count.optional(),
  replace: z.record(name, name).optional(),
  tests: z.array(test).min(1).optional(),
  ...where,
  metric: text.optional(),
});

const claim = object({
  label: text.optional(),
  statement: text,
  original: text.optional(),
  ...where,
  metric: text.optional(),
  tests: z.array(test).min(1),
  controls: z.array(control).optional(),
});

export const manifestSchema = object({
  name: name.optional(),
  title: text,
  question: text,
  original: object({ ...originalSchema.shape, date: asTyped(z.string()) }).optional(),
  services: z.record(name, service).default({}),
  values: z
    .record(z.string().regex(VALUE_NAME, 'a value\'s name is letters, digits, "_" and "-"'), value)
    .optional(),
  shareProcesses: z.boolean().optional(),
  defaults: settingsSchema.default({}),
  variants: z.record(name, variant),
  scenarios: z.record(name, scenario),
  passes: z
    .record(
      name,
      object({
        about: text,
        variants: z.array(name).optional(),
        findingsPath: urlPath.optional(),
        ...settings,
      }),
    )
    .default({}),
  metrics: z
    .record(
      z.string().regex(/^[a-z][a-z0-9_]*$/, 'a metric is a column name, such as "rows_written"'),
      metric,
    )
    .default({}),
  claims: z.record(name, claim).default({}),
  ranking: object({
    baseline: name,
    columns: z.array(object({ title: text.optional(), ...where, metric: text })).min(1),
  }).optional(),
});

export const SETTINGS_KEYS = Object.keys(settings) as (keyof Settings)[];

export type Manifest = z.infer<typeof manifestSchema>;
export type Settings = z.infer<typeof settingsSchema>;
export type Program = Pick<Settings, keyof typeof program | 'jvm'>;
export type Service = z.infer<typeof service>;
export type Request = z.infer<typeof request>;
export type ValueSpec = z.infer<typeof value>;
export type ScenarioSpec = z.infer<typeof scenario>;
export type Operand = z.infer<typeof operand>;
export type TestSpec = z.infer<typeof test>;
export type ControlSpec = z.infer<typeof control>;
export type ClaimSpec = z.infer<typeof claim>;
