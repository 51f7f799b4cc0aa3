/** What GitHub demands of the workflow files, and neither actionlint nor zizmor checks. */
import path from 'node:path';
import { readFileSync, readdirSync } from 'node:fs';
import { expect, test } from 'vitest';
import { parse } from 'yaml';
import { ROOT } from '#store';
import { HOSTED_IMAGE } from '../src/workflow/matrix.ts';

interface Step {
  uses?: string;
  run?: string;
  if?: string;
  env?: Record<string, string>;
  with?: Record<string, unknown>;
}

interface Job extends Pick<Step, 'uses' | 'env'> {
  'runs-on'?: string;
  permissions: Record<string, string>;
  steps?: Step[];
}

const TOOLS = './.github/actions/hosted-tools';
const read = (file: string) => readFileSync(path.join(ROOT, file), 'utf8');
const workflow = (name: string) =>
  parse(read(`.github/workflows/${name}`)) as { on: object; jobs: Record<string, Job> };
const names = readdirSync(path.join(ROOT, '.github/workflows'));
const jobsOf = (name: string) => Object.values(workflow(name).jobs);
const jobs = names.flatMap(jobsOf);
const rust = /^rust-version = "(.+)"$/m.exec(read('Cargo.toml'))![1];

test('every job but the measuring one names the same, fixed image', () => {
  expect(HOSTED_IMAGE).toMatch(/^ubuntu-\d\d\.\d\d$/);
  const images = new Set(jobs.flatMap((job) => job['runs-on'] ?? []));
  expect(images).toEqual(new Set([HOSTED_IMAGE, '${{ matrix.labels }}']));
});

test("hosted runners get Cargo.toml's Rust, and a JDK that builds pom.xml", () => {
  const { steps } = (parse(read(`${TOOLS}/action.yml`)) as { runs: { steps: Step[] } }).runs;
  expect(steps.flatMap(({ env }) => env?.RUST ?? [])).toEqual([rust]);
  const jdk = steps.find(({ uses }) => uses?.startsWith('actions/setup-java@'))!.with!['java-version'];
  expect(jdk).toBeGreaterThanOrEqual(Number(/<java.version>(\d+)/.exec(read('pom.xml'))![1]));
});

test.each([
  ['test.yml', 'npm test', undefined],
  ['nightly.yml', 'npm test -- --all', undefined],
  // A self-hosted runner's user has no sudo, and its packages are its owner's business.
  ['measure.yml', 'workflow measure', "matrix.runner == 'hosted'"],
])('%s installs the tools before %s', (name, command, condition) => {
  const steps = jobsOf(name)[0]!.steps!;
  const before = steps.slice(0, steps.findIndex(({ run }) => run?.includes(command)) + 1);
  expect(before.filter(({ uses }) => uses === TOOLS).map((step) => step.if)).toEqual([condition]);
});

test('a file with a schedule has no other trigger for GitHub to disable', () => {
  const triggers = names.map((name) => Object.keys(workflow(name).on));
  expect(triggers.filter((each) => each.includes('schedule'))).toEqual([['schedule'], ['schedule']]);
});

test('a job grants every permission that the workflow it calls asks for', () => {
  const calls = jobs.filter(({ uses }) => uses);
  expect(calls).not.toEqual([]);
  for (const { uses, permissions } of calls) {
    const asked = jobsOf(path.basename(uses!)).flatMap((job) => Object.entries(job.permissions));
    for (const [scope, level] of asked)
      expect([level, 'write'], `${uses}: ${scope}`).toContain(permissions[scope]);
  }
});

test('the measuring job cannot write, and a cancellation reaches its command', () => {
  const { permissions, steps } = jobsOf('measure.yml')[0]!;
  expect(permissions).toEqual({ contents: 'read' });
  const { run } = steps!.find((step) => step.run?.includes('workflow measure'))!;
  expect(run).toMatch(/^exec node /);
  expect(run).toContain('--job "$GITHUB_RUN_ID-$CLASS-$STUDY"');
});

test.each([
  ['benchmark.yml', 'inputs.time-limit'],
  ['measure-commit.yml', 'inputs.time-limit'],
  ['measure.yml', 'matrix.timeLimit'],
])('%s passes the time limit on, through the environment', (name, source) => {
  const step = jobsOf(name)[0]!.steps!.find(({ env }) => env?.TIME_LIMIT)!;
  expect(step.env!.TIME_LIMIT).toBe(`\${{ ${source} }}`);
  expect(step.run).toContain('${TIME_LIMIT:+--time-limit "$TIME_LIMIT"}');
});

test('the deployment may ask for a Pages build, and shares SITE_URL with the build', () => {
  expect(jobsOf('deploy.yml')).toMatchObject([
    { permissions: { pages: 'write' }, env: { SITE_URL: '${{ vars.SITE_URL }}' } },
  ]);
});

test("the guide's runner takes more than one job, and has Cargo.toml's Rust", () => {
  const guide = read('site/docs/guides/github.md');
  const commands = [...guide.matchAll(/^ *```sh\n([^]*?)```/gm)].map(([, block]) => block).join('');
  expect(commands).toMatch(/config\.sh .*--labels 2-vcpu[^]*svc\.sh install/);
  expect(commands).not.toContain('--ephemeral');
  expect(commands).toContain(`rustup default ${rust}\n`);
});
