/** The steps of `npm test`. Those that take longest come first, since steps start in this order. */
import { switchOf } from '../harness/src/host/switches.ts';
import type { ToolName } from '../harness/src/tools/tools.ts';

export const AREAS = [
  'lint',
  'analysis',
  'harness',
  'rust',
  'java',
  'studies',
  'site',
  'rehearsals',
] as const;
export type Area = (typeof AREAS)[number];

export interface Step {
  name: string;
  /** Absent for a step that runs only for another's sake. */
  area?: Area;
  command: string;
  tools?: ToolName[];
  after?: string[];
  /** It watches the CPUs, or fills them and has to keep time, so nothing runs beside it. */
  alone?: boolean;
  /** It runs only with --all. */
  slow?: boolean;
}

const BENCH = 'node bin/loadbearing.mjs';
const CACHE = 'node_modules/.cache';
const PLANTED = 'experiments/lab/calibration/planted';
const STACKS = 'experiments/stacks';
const RUST: ToolName[] = ['cc', 'cargo'];
const JAVA: ToolName[] = ['jdk', 'maven'];
const SERVERS: ToolName[] = [
  'taskset',
  'mariadb',
  'mariadb-client',
  'postgres',
  'psql',
  'redis',
  ...RUST,
  ...JAVA,
];
/** One package at a time, as a run builds them. */
const release = (name: string): string => `cargo build --quiet --locked --release -p ${name}`;
const rehearse = (name: string): string =>
  `vitest run --config experiments/lab/rehearsals/vitest.config.mjs rehearsals/${name}`;
/** A hosted runner's user is not root, and may use sudo. Anywhere else, that is the caller's decision. */
const AS_ROOT = switchOf('CI') && process.getuid?.() !== 0 ? 'sudo -n -E env "PATH=$PATH" "HOME=$HOME" ' : '';
/** The generator's tests need few crates, so the quick tier need not compile the studies' crates for testing too. */
const GENERATOR_TESTS = 'cargo test --quiet --locked -p loadgen';
const OTHER_RUST_TESTS = 'cargo test --quiet --locked --workspace --exclude loadgen';

export const CHECKS: Step[] = [
  {
    name: 'programs',
    command: ['loadgen', 'specimen', 'actix-web-study', 'realistic-service', 'order-services']
      .map(release)
      .join(' && '),
    tools: RUST,
  },
  { name: 'java', area: 'java', command: 'tsx experiments/lab/checks/java.ts', tools: JAVA },
  {
    name: 'harness',
    area: 'harness',
    command: 'vitest run --project harness',
    tools: [...SERVERS, 'nginx', 'openssl', 'go'],
    after: ['programs', 'java'],
    alone: true,
  },
  {
    name: 'smoke',
    area: 'studies',
    command: 'tsx experiments/lab/checks/smoke.ts "$SCRATCH"',
    tools: SERVERS,
    // Those steps fill folders that the apps' own builds do too.
    after: ['programs', 'java', 'python', 'node', 'quarkus'],
  },
  {
    name: 'site',
    area: 'site',
    command: 'vitest run --project site --maxWorkers 2',
    tools: ['chromium'],
    alone: true,
  },
  {
    name: 'studies',
    area: 'studies',
    command: 'vitest run --project studies',
    tools: SERVERS,
    after: ['programs', 'java'],
    slow: true,
  },
  {
    name: 'rehearse-install',
    area: 'rehearsals',
    command: rehearse('install'),
    tools: [...RUST, 'chromium'],
    after: ['programs'],
    slow: true,
  },
  {
    name: 'rehearse-workflows',
    area: 'rehearsals',
    command: rehearse('workflows'),
    tools: [...RUST, 'act'],
    after: ['programs'],
    slow: true,
  },
  {
    name: 'clippy',
    area: 'rust',
    command:
      'cargo fmt --all --check && cargo clippy --quiet --locked --workspace --all-targets -- -D warnings',
    tools: RUST,
  },
  { name: 'generator-build', command: `${GENERATOR_TESTS} --no-run`, tools: RUST, after: ['clippy'] },
  { name: 'rust-build', command: `${OTHER_RUST_TESTS} --no-run`, tools: RUST, after: ['generator-build'] },
  {
    name: 'calibrate',
    area: 'harness',
    command: `${BENCH} calibrate --smoke`,
    tools: [...SERVERS, 'wrk', 'h2load', 'nginx', 'openssl', 'go', 'perf', 'py-spy'],
    after: ['programs', 'java'],
    slow: true,
  },
  { name: 'analysis', area: 'analysis', command: `vitest run --project analysis && ${BENCH} validate` },
  { name: 'engine', area: 'harness', command: 'vitest run --project engine' },
  {
    name: 'types',
    area: 'lint',
    command: ['.', 'site']
      .map((project, index) => `tsc -p ${project} --incremental --tsBuildInfoFile ${CACHE}/tsc-${index}.json`)
      .join(' && '),
  },
  {
    name: 'eslint',
    area: 'lint',
    command: `eslint --max-warnings 0 --cache --cache-location ${CACHE}/eslint/ .`,
  },
  { name: 'prettier', area: 'lint', command: 'prettier --check --cache --log-level warn .' },
  { name: 'imports', area: 'lint', command: 'depcruise experiments site', after: ['node'] },
  {
    name: 'workflows',
    area: 'lint',
    command: 'actionlint && zizmor --offline --quiet .github action.yml',
    tools: ['actionlint', 'zizmor'],
  },
  {
    name: 'go',
    area: 'lint',
    command: `test -z "$(gofmt -l experiments)" && go vet ${PLANTED}/server.go && go vet -C ${STACKS}/go`,
    tools: ['go'],
  },
  {
    name: 'python',
    area: 'lint',
    command: [
      'ruff format --check --no-cache --quiet experiments && ruff check --no-cache --quiet experiments',
      `pyright ${PLANTED}`,
      `cd ${STACKS}/python && uv pip sync -q --python python3 --target target/site-packages requirements.txt && pyright`,
    ].join(' && '),
    tools: ['ruff', 'python', 'uv'],
  },
  {
    name: 'node',
    area: 'lint',
    command: `npm ci --prefix ${STACKS}/node --silent && tsc -p ${STACKS}/node`,
  },
  {
    name: 'quarkus',
    area: 'java',
    command: `mvn -B -q -f ${STACKS}/quarkus spotless:check compile`,
    tools: JAVA,
    after: ['java'],
  },
  {
    name: 'generator',
    area: 'rust',
    command: GENERATOR_TESTS,
    tools: RUST,
    after: ['generator-build'],
    alone: true,
  },
  {
    name: 'rust',
    area: 'rust',
    command: OTHER_RUST_TESTS,
    tools: RUST,
    after: ['rust-build'],
    alone: true,
    slow: true,
  },
  {
    name: 'machine',
    area: 'harness',
    command: 'vitest run --project machine',
    tools: SERVERS,
    after: ['programs', 'java'],
    alone: true,
    slow: true,
  },
  {
    name: 'rehearse-gate',
    area: 'rehearsals',
    command: rehearse('gate'),
    tools: [...RUST, 'actionlint', 'chromium'],
    after: ['programs'],
    alone: true,
    slow: true,
  },
  // Last, since under sudo it may leave files that the other steps could not replace.
  {
    name: 'rehearse-hosts',
    area: 'rehearsals',
    command: AS_ROOT + rehearse('hosts'),
    tools: [...SERVERS, 'ip', 'ssh', 'sshd', 'tcsh', 'fish'],
    after: ['programs', 'java'],
    alone: true,
    slow: true,
  },
];

export const FIXES: Step[] = [
  { name: 'prettier', command: 'prettier --write --cache --log-level warn .' },
  { name: 'gofmt', command: 'gofmt -w experiments', tools: ['go'] },
  { name: 'ruff', command: 'ruff format --no-cache --quiet experiments', tools: ['ruff'] },
  { name: 'rustfmt', command: 'cargo fmt --all', tools: RUST },
  {
    name: 'spotless',
    command: `mvn -B -q spotless:apply && mvn -B -q -f ${STACKS}/quarkus spotless:apply`,
    tools: JAVA,
  },
];

/** An area's steps, with those that they come after. */
export function stepsOf(areas: readonly string[], all: boolean): Step[] {
  const wanted = new Set(CHECKS.filter(({ area, slow }) => area && areas.includes(area) && (all || !slow)));
  for (const { after = [] } of wanted)
    for (const step of CHECKS) if (after.includes(step.name)) wanted.add(step);
  return CHECKS.filter((step) => wanted.has(step));
}
