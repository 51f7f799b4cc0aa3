/** The real workflow files under act, against a bare repository on disk. */
import path from 'node:path';
import { cpSync } from 'node:fs';
import { beforeAll, expect, test } from 'vitest';
import { ROOT } from '#store';
import { needTool, needTools } from '../harness/src/tools/install.ts';
import { dataFolder } from '../harness/test/data-folder.ts';
import { gatedStudy } from '../harness/test/gated-study.ts';
import { git, pagesOf, raceNextPush } from '../harness/test/remote.ts';
import { flags, runWorkflow } from './act.ts';
import { cloneHead, copyRustBuilds, outputOf, waitFor } from './support.ts';

beforeAll(async () => void (await needTools(['cc', 'cargo', 'act'])));

/** A fork with one more study, "demo", which needs no build. */
async function makeFork() {
  const home = dataFolder();
  const origin = path.join(home, 'origin.git');
  const checkout = cloneHead(path.join(home, 'checkout'));
  const study = gatedStudy();
  cpSync(study.dir, path.join(checkout, 'experiments/demo'), { recursive: true });
  git(checkout, 'add', '.');
  git(checkout, 'commit', '-m', 'Add a small study');
  git(home, 'clone', '--bare', checkout, origin);
  git(checkout, 'remote', 'add', 'origin', origin);
  const pages = await pagesOf(origin);
  const { GITHUB_TOKEN, ...github } = pages.env;
  const { file } = await needTool('act');

  function act(trigger: string, workflow: string, event: object, vars: Record<string, string>) {
    return runWorkflow(
      { act: file, home, checkout, trigger, workflow, event: { ref: 'refs/heads/main', ...event } },
      [
        ...flags('--secret', { GITHUB_TOKEN }),
        ...flags('--var', { ...vars, SITE_URL: pages.url }),
        ...flags('--env', {
          ...github,
          PACKAGES: path.join(ROOT, 'node_modules'),
          CARGO_TARGET_DIR: path.join(home, 'target'),
          XDG_STATE_HOME: path.join(home, 'state'),
          PIDS: study.pidFile,
        }),
      ],
    );
  }
  return { home, origin, checkout, study, act };
}

test('the schedule does nothing unless asked to, and then gets as far as the plan', async () => {
  const { act } = await makeFork();
  await outputOf(act('schedule', 'monthly.yml', {}, {}));
  const { output } = await act('schedule', 'monthly.yml', {}, { MONTHLY_RUN: 'true' }).done;
  expect(output).toContain('No self-hosted runner is attached');
});

test('a cancelled dispatch goes on when re-run, commits past a competing push, and deploys', async () => {
  const { home, origin, checkout, study, act } = await makeFork();
  copyRustBuilds(path.join(home, 'target'));
  const rival = raceNextPush(origin, checkout);
  const inputs = { studies: 'demo', variants: 'plain', profile: 'smoke', runner: '2-vcpu' };
  const event = { inputs, repository: { default_branch: 'main' } };
  const dispatch = () => act('workflow_dispatch', 'benchmark.yml', event, { RUNNER_CLASSES: '2-vcpu' });

  const first = dispatch();
  await waitFor(first, 'the second scenario began', study.isAtGate);
  first.child.kill('SIGINT');
  await first.done;
  expect(git(origin, 'rev-parse', 'main')).toBe(git(checkout, 'rev-parse', 'main'));

  study.openGate();
  const output = await outputOf(dispatch());
  expect(study.pids(), 'one server for each scenario').toHaveLength(2);
  expect(output).toContain('main moved meanwhile');
  expect(git(origin, 'rev-parse', 'main^')).toBe(rival);
  const added = git(origin, 'diff', '--name-only', 'main^', 'main').split('\n');
  const results = added.find((file) => file.endsWith('/results.csv'))!;
  const folder = path.dirname(results);
  expect(folder).toContain('data/runs/demo/2-vcpu/');
  expect(added.filter((file) => path.dirname(file) !== folder)).toEqual([]);
  expect(JSON.parse(git(origin, 'show', `main:${folder}/run.json`))).toMatchObject({ resumed: true });

  const served = results.replace('data/', '');
  expect(git(origin, 'show', 'gh-pages:commit.txt')).toBe(git(origin, 'rev-parse', 'main'));
  expect(git(origin, 'show', `gh-pages:${served}`)).toBe(git(origin, 'show', `main:${results}`));
  // SITE_URL's path, and not the repository's name.
  expect(git(origin, 'show', 'gh-pages:results/demo/index.html')).toContain(`/pages/${served}`);
});
