/** Invented runs of today's manifests, with one of everything that a page has to mark. */
import path from 'node:path';
import { mkdirSync, writeFileSync } from 'node:fs';
import {
  type Calibration,
  METHOD_VERSION,
  type Plan,
  type PlanCell,
  type PlanScenario,
  type Run,
  currentCalibration,
} from '#analysis';
import { DATA_DIR, packStacks, readCalibrations, stacksFile } from '#store';
import { type CellSpec, type RunSpec, buildRun, filesOf } from '#analysis/fixtures';
import { listedStudies } from '../../plugin/listed-studies.ts';

export const STUDY = 'actix-web';
export const CHANGED_VARIANT = 'count';
/** Only a partial run has it, beside its baseline. */
export const ADDED_VARIANT = 'grpc-pool-limited';
const BASELINE = 'grpc-pool';
const GENERATOR_LIMIT_RPS = 100_000;
const IDLE_MS: Record<string, number> = { fast: 0.06, grpc: 8 };

function invent({ name, loadModel }: PlanScenario, cell: PlanCell, repetitions: number): CellSpec {
  const { variant, load, ceilingRps } = cell;
  const offeredRps = loadModel === 'rate' ? load : load * 10;
  const overloaded = loadModel === 'rate' && offeredRps >= (ceilingRps ?? Infinity);
  const meanMs = overloaded ? 2500 : (IDLE_MS[name] ?? 101) * (1 + load / 80_000);
  const repeat = (value: number, noise: number): number[] =>
    Array.from(
      { length: repetitions },
      (_, index) => value * (1 + noise * Math.sin(index * 2 + variant.length)),
    );
  return {
    ...{ scenario: name, variant, load, loadModel, ceilingRps },
    values: {
      mean_ms: repeat(meanMs, name === 'fast' || overloaded ? 0.2 : 0.02),
      throughput_rps: repeat(Math.min(offeredRps, ceilingRps ?? Infinity, GENERATOR_LIMIT_RPS), 0),
      ...(variant === 'send-nowait' && { messages_completed_rps: repeat(10, 0.01) }),
    },
    statuses: load > GENERATOR_LIMIT_RPS ? ['generator-bound'] : [],
    lowerBounds: overloaded && offeredRps > ceilingRps! ? ['mean_ms'] : [],
  };
}

export function runOf(plan: Plan, has: (variant: string) => boolean, spec: Partial<RunSpec>): Run {
  const cells = plan.scenarios.flatMap((scenario) =>
    scenario.cells
      .filter(({ variant }) => has(variant))
      .map((cell) => invent(scenario, cell, spec.profile === 'quick' ? 1 : cell.repetitions)),
  );
  const variants = plan.variants
    .filter(({ name }) => has(name))
    .map((variant) => (variant.name === CHANGED_VARIANT ? { ...variant, hash: 'earlier' } : variant));
  const { experiment, metrics, claims } = plan;
  const run = buildRun({
    method: METHOD_VERSION,
    ...spec,
    cells,
    claims,
    plan: { experiment, metrics, variants, ...spec.plan },
  });
  for (const scenario of run.info.plan.scenarios) {
    scenario.hash = plan.scenarios.find(({ name }) => name === scenario.name)!.hash;
  }
  return run;
}

export const planOf = (study: string): Plan =>
  structuredClone(listedStudies().find(({ plan }) => plan.experiment === study)!.plan);

export function writeFiles(dataDir: string, files: Record<string, string | Uint8Array>): void {
  for (const [name, content] of Object.entries(files)) {
    mkdirSync(path.dirname(path.join(dataDir, name)), { recursive: true });
    writeFileSync(path.join(dataDir, name), content);
  }
}

/** A run of a study with distances, and a profile of three of its variants. */
export function writeSyntheticProfiles(dataDir: string): void {
  const run = runOf(planOf('spring-concurrency'), () => true, { id: 'profiled' });
  for (const { variant, values } of run.rows.filter(({ scenario }) => scenario === 'db-read'))
    Object.assign(
      values,
      variant === 'mvc-virtual' ? { cpu_us_per_op: 200, jvm_gc_pct: 35 } : { cpu_us_per_op: 100 },
    );
  const files = filesOf(run);
  const dir = path.dirname(Object.keys(files)[0]!);
  const profile = (variant: string, folded: string) => ({
    [path.join(dir, stacksFile({ scenario: 'db-read', variant, load: 400 }))]: packStacks(folded),
  });
  writeFiles(dataDir, {
    ...files,
    ...profile(
      'mvc-platform',
      'run;org.hibernate.Loader.load;java.util.HashMap.get 75\nrun;org.mariadb.Client.send 25\n',
    ),
    ...profile(
      'mvc-virtual',
      'run;org.hibernate.Loader.load;java.util.HashMap.get 375\nrun;org.mariadb.Client.send 125\nrun;<img src=x> [shop] 500\n',
    ),
    ...profile('webflux-r2dbc', 'run;io.netty.Loop.poll 10\n'),
  });
}

/** A run of a study of steps, in which `rates` are the variants' throughputs and one pass found something. */
export function writeSyntheticSteps(dataDir: string, rates: Record<string, number>): void {
  const run = runOf(planOf('webflux-tuning'), () => true, { id: 'steps' });
  for (const { variant, values } of run.rows.filter(({ scenario }) => scenario === 'ad-lookup')) {
    const ok = (rates[variant] ?? 1000) * values.duration_s!;
    Object.assign(values, { ok, offered: ok, throughput_rps: ok / values.duration_s! });
  }
  const files = filesOf(run);
  const findings = [{ what: 'Thread.sleep', count: 299, stack: ['FraudCheck.await'] }];
  writeFiles(dataDir, {
    ...files,
    [path.join(path.dirname(Object.keys(files)[0]!), 'passes.json')]: JSON.stringify([
      { pass: 'blockhound', variant: 'meltdown', requests: 300, findings },
      { pass: 'blockhound', variant: 'meltdown-isolated', requests: 300, findings: [] },
    ]),
    'original/webflux-tuning.csv':
      'scenario,variant,load_model,load,metric,value,source\nad-lookup,mvc,users,750,throughput_rps,123,invented\n',
  });
}

/** A run with a ranking, in which one stack failed and one has a profile. */
export function writeSyntheticRanking(dataDir: string): void {
  const plan = planOf('stacks');
  const run = runOf(plan, () => true, { id: 'ranked', plan: { ranking: plan.ranking } });
  const costs: Record<string, number> = {
    actix: 0.5,
    go: 1,
    quarkus: 2,
    'mvc-virtual': 2,
    webflux: 3,
    node: 4,
  };
  for (const row of run.rows) {
    const cost = costs[row.variant];
    if (!cost) Object.assign(row, { status: 'crashed', values: {} });
    else
      Object.assign(row.values, { cpu_us_per_op: 200 * cost, rss_mb: 100 / cost, capacity_rps: 4000 / cost });
  }
  const files = filesOf(run);
  const folded =
    'net/http.serve [the runtime];encoding/json.Marshal [the runtime] 25\nnet/http.serve [the runtime] 75\n';
  const stacks = path.join(
    path.dirname(Object.keys(files)[0]!),
    stacksFile({ scenario: 'busy', variant: 'go', load: 1000 }),
  );
  writeFiles(dataDir, { ...files, [stacks]: packStacks(folded) });
}

/** A run of a self-driving study, in which one variant has a timeline. */
export function writeSyntheticTimelines(dataDir: string): void {
  const plan = planOf('reactor-pipelines');
  const run = runOf(plan, () => true, { id: 'driven', plan: { selfDriving: true } });
  run.info.plan.scenarios = plan.scenarios;
  const files = filesOf(run);
  const metrics = { final: [0, 100, 300], backlog: [5, null, 7], lane0: [0, 10, 20], lane1: [0, 40, 80] };
  const cell = { scenario: 'as-run', variant: 'custom-fan-out', load: 10_000, repetition: 1 };
  writeFiles(dataDir, {
    ...files,
    [path.join(path.dirname(Object.keys(files)[0]!), 'timelines.json')]: JSON.stringify([
      { ...cell, time_s: [0, 0.5, 1], metrics },
    ]),
  });
}

export const headlineRun = (): Run =>
  runOf(planOf(STUDY), (variant) => variant !== ADDED_VARIANT, { id: 'standard' });

/** The headline run is on 2-vcpu. There is also a quick local run, and none on 4-core. */
export function writeSyntheticData(dataDir: string): void {
  const plan = planOf(STUDY);
  const partial = runOf(plan, (variant) => [ADDED_VARIANT, BASELINE].includes(variant), {
    id: 'partial',
    startedAt: '2026-02-01T00:00:00Z',
    plan: { whole: false },
  });
  const quick = runOf(plan, () => true, { id: 'quick', profile: 'quick', runner: 'local' });
  const tried = runOf(plan, (variant) => [ADDED_VARIANT, BASELINE].includes(variant), {
    id: 'tried',
    profile: 'quick',
    runner: 'local',
    plan: { whole: false },
  });
  tried.info.variantsAsked = [ADDED_VARIANT];
  const files = {
    ...filesOf(tried),
    ...filesOf(headlineRun()),
    ...filesOf(partial),
    ...filesOf(quick),
    [`original/${STUDY}.csv`]: [
      'scenario,variant,load_model,load,metric,value,source',
      'fast,health,rate,1000,mean_ms,0.5,invented',
      'fast,health,rate,10000,mean_ms,0.75,invented',
      'fast,health,rate,14000,mean_ms,100,invented\n',
    ].join('\n'),
  };
  writeFiles(dataDir, files);
}

/** The published calibration, with its first upper limit missed and its first lower limit too. */
export function missedCalibration(): Calibration {
  const { whole, checks } = currentCalibration(readCalibrations([DATA_DIR]))!;
  const calibration = { ...whole, checks: checks.map(({ check }) => check) };
  const figures = calibration.checks.flatMap((check) => check.figures);
  const high = figures.find(({ max }) => max !== undefined)!;
  const low = figures.find((figure) => figure !== high && figure.min !== undefined)!;
  high.value = high.max! + 1;
  low.value = low.min! - 1;
  return calibration;
}
