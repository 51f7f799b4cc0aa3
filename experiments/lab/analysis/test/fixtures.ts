/** Synthetic runs whose rows add up and match their plan, so that they also pass as files. */
import {
  formatResults,
  testId,
  type Claim,
  type LoadModel,
  type Plan,
  type Row,
  type Run,
  type RunInfo,
  type Status,
  type Test,
} from '../src/index.ts';

const SCENARIO = 'steady';
const LOAD = 100;
const WINDOW_S = 10;

export interface CellSpec {
  variant: string;
  scenario?: string;
  load?: number;
  loadModel?: LoadModel;
  baseline?: string;
  ceilingRps?: number;
  /** By column, one value for each repetition. Other columns get plausible values. */
  values: Record<string, number[]>;
  /** For each repetition; `ok` where it ends. */
  statuses?: Status[];
  lowerBounds?: string[];
}

export interface RunSpec extends Partial<Omit<RunInfo, 'plan'>> {
  cells: CellSpec[];
  claims?: Claim[];
  dirty?: boolean;
  plan?: Partial<Plan>;
}

function valuesOf(given: Record<string, number | undefined>): Row['values'] {
  const ok = Math.round((given.throughput_rps ?? LOAD) * WINDOW_S);
  const { mean_ms: mean = 2, failed = 0, unfinished = 0 } = given;
  return {
    ...{ duration_s: WINDOW_S, offered: ok + failed + unfinished, ok, failed, unfinished },
    ...{ mean_ms: mean, p50_ms: mean, p95_ms: mean * 2, p99_ms: mean * 4, max_ms: mean * 8 },
    ...{ cpu_us_per_op: 25.5, rss_mb: 40.25, ...given, throughput_rps: ok / WINDOW_S },
  };
}

function rowsOf(cell: CellSpec, experiment: string): Row[] {
  const { variant, scenario = SCENARIO, load = LOAD, loadModel = 'rate', lowerBounds = [] } = cell;
  const columns = Object.entries(cell.values);
  return Array.from({ length: columns[0]?.[1].length ?? 1 }, (_, index): Row => {
    const status = cell.statuses?.[index] ?? 'ok';
    const given = Object.fromEntries(columns.map(([name, values]) => [name, values[index]]));
    const measured =
      status === 'crashed' ? { values: {}, lowerBounds: [] } : { values: valuesOf(given), lowerBounds };
    return { experiment, scenario, variant, loadModel, load, repetition: index + 1, status, ...measured };
  });
}

function planOf({ cells, claims = [], plan }: RunSpec): Plan {
  const scenarios = [...new Set(cells.map(({ scenario = SCENARIO }) => scenario))];
  return {
    experiment: 'demo',
    title: 'A synthetic study',
    question: 'Which variant is faster?',
    whole: true,
    variants: [...new Map(cells.map((cell) => [cell.variant, cell])).values()].map(
      ({ variant, baseline }) => ({
        name: variant,
        about: `The ${variant} way`,
        role: 'original',
        ...(baseline === undefined ? {} : { baseline }),
        sources: [],
        hash: `hash-${variant}`,
      }),
    ),
    scenarios: scenarios.map((name) => {
      const own = cells.filter(({ scenario = SCENARIO }) => scenario === name);
      return {
        name,
        about: `The ${name} load`,
        loadModel: own[0]?.loadModel ?? 'rate',
        windowS: WINDOW_S,
        cells: own.map((cell) => ({
          variant: cell.variant,
          load: cell.load ?? LOAD,
          repetitions: rowsOf(cell, '').length,
          ...(cell.ceilingRps === undefined ? {} : { ceilingRps: cell.ceilingRps }),
        })),
        hash: `hash-${name}`,
      };
    }),
    metrics: [],
    claims,
    ...plan,
  };
}

/** A whole, clean, standard run of the study "demo" on 2-vcpu, unless `spec` says otherwise. */
export function buildRun(spec: RunSpec): Run {
  const plan = planOf(spec);
  const { id = 'run-1', runner = '2-vcpu', profile = 'standard', startedAt = '2026-01-01T00:00:00Z' } = spec;
  const info: RunInfo = {
    ...{ format: spec.format ?? 1, id, runner, profile, method: spec.method ?? 1 },
    ...{ startedAt, finishedAt: spec.finishedAt ?? startedAt, resumed: spec.resumed ?? false },
    source: spec.source ?? {
      repository: 'example/demo',
      commit: 'c0ffee1',
      dirty: spec.dirty ?? false,
      workflow: false,
    },
    machine: spec.machine ?? {
      ...{ id: 'machine-1', cpuModel: 'Test CPU', cores: [[0], [1]], cpuQuota: null },
      ...{ memoryMb: 4096, kernel: '6.1.0', openFiles: 20000 },
    },
    cpuSets: spec.cpuSets ?? { server: [0], generator: [1], services: [1] },
    versions: spec.versions ?? { node: '20.19.0' },
    jvmFlags: spec.jvmFlags ?? {},
    plan,
  };
  return { info, rows: spec.cells.flatMap((cell) => rowsOf(cell, plan.experiment)) };
}

/** What to write for a run, by path within a data folder. */
export function filesOf({ info, rows }: Run): Record<string, string> {
  const dir = `runs/${info.plan.experiment}/${info.runner}/${info.id}`;
  return {
    [`${dir}/run.json`]: `${JSON.stringify(info, null, 2)}\n`,
    [`${dir}/results.csv`]: formatResults(
      rows,
      info.plan.metrics.map(({ name }) => name),
    ),
  };
}

export function beats(winner: string, loser: string, metric = 'throughput_rps'): Test {
  const power = metric.endsWith('_ms') ? -1 : 1;
  const terms = [
    { scenario: SCENARIO, load: LOAD, variant: winner, power },
    { scenario: SCENARIO, load: LOAD, variant: loser, power: -power },
  ];
  return {
    id: testId({ metric, terms }),
    label: `${winner} beats ${loser}`,
    kind: 'beats',
    metric,
    terms,
    min: 1.05,
  };
}

export function equals(a: string, b: string, metric = 'throughput_rps'): Test {
  return { ...beats(a, b, metric), label: `${a} equals ${b}`, kind: 'equals', min: 1 / 1.1, max: 1.1 };
}

export function valueTest(variant: string, metric: string, threshold: Pick<Test, 'min' | 'max'>): Test {
  const terms = [{ scenario: SCENARIO, load: LOAD, variant, power: 1 }];
  return {
    id: testId({ metric, terms }),
    label: `${metric} of ${variant}`,
    kind: 'value',
    metric,
    terms,
    ...threshold,
  };
}

export function claimOf(name: string, tests: Test[], controls: Claim['controls'] = []): Claim {
  return { name, statement: `The claim ${name}.`, original: 'Twice as fast.', tests, controls };
}

/** "fast" beats "slow" by about 1.5, and its one claim holds. */
export function sampleRun(spec: Partial<RunSpec> = {}): Run {
  return buildRun({
    cells: [
      { variant: 'slow', values: { throughput_rps: [1000, 1020, 980, 1010, 990] } },
      { variant: 'fast', baseline: 'slow', values: { throughput_rps: [1500, 1550, 1460, 1500, 1490] } },
    ],
    claims: [claimOf('fast-wins', [beats('fast', 'slow')])],
    ...spec,
  });
}
