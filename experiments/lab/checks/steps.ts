/** The steps of `npm test`. Those that take longest come first, since steps start in this order. */
import type { ToolName } from '../harness/src/tools/tools.ts';

export const AREAS = ['lint', 'analysis', 'harness', 'rust', 'java', 'studies', 'site'] as const;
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
}

const BENCH = 'node bin/loadbearing.mjs';
const CACHE = 'node_modules/.cache';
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

export const CHECKS: Step[] = [
  {
    name: 'programs',
    command: ['loadgen', 'specimen', 'actix-web-study', 'realistic-service'].map(release).join(' && '),
    tools: RUST,
  },
  { name: 'java', area: 'java', command: 'tsx experiments/lab/checks/java.ts', tools: JAVA },
  {
    name: 'harness',
    area: 'harness',
    command: 'vitest run --project harness',
    tools: [...SERVERS, 'nginx', 'openssl'],
    after: ['programs', 'java'],
    alone: true,
  },
  {
    name: 'smoke',
    area: 'studies',
    command: `${BENCH} run all --profile smoke --out "$SCRATCH" && ${BENCH} validate "$SCRATCH"`,
    tools: SERVERS,
    after: ['programs', 'java'],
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
  },
  {
    name: 'clippy',
    area: 'rust',
    command:
      'cargo fmt --all --check && cargo clippy --quiet --locked --workspace --all-targets -- -D warnings',
    tools: RUST,
  },
  {
    name: 'rust-build',
    command: 'cargo test --quiet --locked --workspace --no-run',
    tools: RUST,
    after: ['clippy'],
  },
  {
    name: 'calibrate',
    area: 'harness',
    command: `${BENCH} calibrate --smoke`,
    tools: [...SERVERS, 'wrk', 'h2load', 'nginx', 'openssl'],
    after: ['programs', 'java'],
  },
  { name: 'analysis', area: 'analysis', command: `vitest run --project analysis && ${BENCH} validate` },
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
  { name: 'imports', area: 'lint', command: 'depcruise experiments site' },
  {
    name: 'workflows',
    area: 'lint',
    command: 'actionlint && zizmor --offline --quiet .github',
    tools: ['actionlint', 'zizmor'],
  },
  {
    name: 'rust',
    area: 'rust',
    command: 'cargo test --quiet --locked --workspace',
    tools: RUST,
    after: ['rust-build'],
    alone: true,
  },
  {
    name: 'machine',
    area: 'harness',
    command: 'vitest run --project machine',
    tools: SERVERS,
    after: ['programs', 'java'],
    alone: true,
  },
];

export const FIXES: Step[] = [
  { name: 'prettier', command: 'prettier --write --cache --log-level warn .' },
  { name: 'rustfmt', command: 'cargo fmt --all', tools: RUST },
  { name: 'spotless', command: 'mvn -B -q spotless:apply', tools: JAVA },
];

/** An area's steps, with those that they come after. */
export function stepsOf(areas: readonly string[]): Step[] {
  const wanted = new Set(CHECKS.filter(({ area }) => area && areas.includes(area)));
  for (const { after = [] } of wanted)
    for (const step of CHECKS) if (after.includes(step.name)) wanted.add(step);
  return CHECKS.filter((step) => wanted.has(step));
}
