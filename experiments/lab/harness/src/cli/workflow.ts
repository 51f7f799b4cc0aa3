/** `workflow`: what the files in .github/workflows call. A step's outputs go to standard output, as name=value. */
import path from 'node:path';
import { appendFileSync, existsSync } from 'node:fs';
import type { Command } from 'commander';
import { DataError, RUNNERS, type Runner } from '#analysis';
import { type Address, customDomain, fromCaller, repositoryName, siteAddress } from '#store';
import type { RunOptions } from '../campaign/jobs.ts';
import { Failure, UsageError } from '../errors.ts';
import { LIMITS } from '../limits.ts';
import { sortArtifacts } from '../workflow/artifacts.ts';
import { checkOutBase, manifestOfChange } from '../workflow/base.ts';
import { comment } from '../workflow/comment.ts';
import { pushRuns } from '../workflow/commit.ts';
import { publishSite } from '../workflow/deploy.ts';
import { type Dispatch, matrixOf } from '../workflow/matrix.ts';
import { measureJob } from '../workflow/measure.ts';
import { requestBuild, untilLive } from '../workflow/pages.ts';
import { authorize, mustGit } from '../workflow/repository.ts';
import { verdicts } from './gate.ts';
import { choice, exitWith, number, time } from './options.ts';
import { renderSummary, renderVerdict } from './render/job-summary.ts';
import { run } from './run.ts';

function plan(options: Dispatch & { defaultBranch: string }): number {
  const jobs = matrixOf(options);
  const classes = [...new Set(jobs.map(({ runner }) => runner))].map((runner) => ({
    runner,
    jobs: JSON.stringify(jobs.filter((job) => job.runner === runner)),
  }));
  // A schedule always runs on the default branch, and its event need not say which that is.
  const { GITHUB_REF = '', GITHUB_EVENT_NAME } = process.env;
  const publishes = GITHUB_EVENT_NAME === 'schedule' || GITHUB_REF === `refs/heads/${options.defaultBranch}`;
  console.log(`jobs=${JSON.stringify(jobs)}`);
  console.log(`classes=${JSON.stringify(classes)}`);
  console.log(`branch=${publishes ? GITHUB_REF.replace('refs/heads/', '') : ''}`);
  return 0;
}

function measure(dir: string, runArgs: string[], { job }: { job: string }): Promise<number> {
  return measureJob(job, runArgs, fromCaller(dir));
}

function summary(dir: string): number {
  console.log(renderSummary(fromCaller(dir)));
  return 0;
}

async function commit(dir: string, { runner, branch }: { runner: Runner; branch: string }): Promise<number> {
  authorize();
  const { fit, problems } = sortArtifacts(fromCaller(dir), runner, mustGit(['rev-parse', 'HEAD']));
  for (const problem of problems) console.error(problem);
  if (fit.length === 0) throw new Failure(`${dir} holds no run of ${runner} that is fit to commit.`);
  console.log(`commit=${await pushRuns(fit, branch)}`);
  return problems.length > 0 ? 1 : 0;
}

function addressOf(siteUrl: string): Address {
  try {
    return siteAddress(repositoryName(fromCaller('.')), siteUrl);
  } catch (error) {
    throw error instanceof DataError ? new UsageError(error.message) : error;
  }
}

async function deploy(dir: string, options: { url: string; wait: number }): Promise<number> {
  if (!existsSync(path.join(fromCaller(dir), 'index.html')))
    throw new UsageError(`${dir} holds no built site. Make one with: npm run build`);
  const siteUrl = process.env.SITE_URL?.trim() ?? '';
  const address = addressOf(siteUrl);
  const site = options.url || address.url + address.baseUrl;
  if (!/^https?:/.test(site) || !URL.canParse(site))
    throw new UsageError(`"${site}" is not the address of a site. Begin it with https://.`);
  authorize();
  const head = mustGit(['rev-parse', 'HEAD']);
  await publishSite({
    dir: fromCaller(dir),
    commit: head,
    domain: customDomain(address),
    addressChosen: siteUrl !== '',
  });
  await requestBuild();
  console.error(`${site} serves ${await untilLive(site, head, options.wait)}.`);
  return 0;
}

function gate(
  dir: string,
  manifest: string,
  options: Pick<RunOptions, 'failOn' | 'timeLimit'>,
): Promise<number> {
  const file = manifestOfChange(manifest);
  checkOutBase();
  return run([file], { ...options, out: dir });
}

async function verdict(dir: string, manifest: string): Promise<number> {
  const markdown = renderVerdict(fromCaller(dir));
  const { GITHUB_STEP_SUMMARY } = process.env;
  if (GITHUB_STEP_SUMMARY) appendFileSync(GITHUB_STEP_SUMMARY, `${markdown}\n`);
  else console.log(markdown);
  await comment(manifest, markdown);
  return 0;
}

export function addWorkflowCommands(workflow: Command): void {
  workflow
    .command('plan')
    .description("check a dispatch's inputs, and print its jobs")
    .option('--studies <a,b>', 'empty for all', '')
    .option('--variants <a,b>', 'empty for all', '')
    .option('--claims <a,b>', 'only these, or "all"; empty for whole studies', '')
    .option('--profile <profile>', 'empty for standard', '')
    .option(
      '--runner <class>',
      '4-core, 2-vcpu, both, hosted or multi-host; empty for all that are attached',
      '',
    )
    .option(
      '--time-limit <time>',
      'for each study (default: 4h if hosted, else none)',
      time('s', 0, LIMITS.timeLimitS),
    )
    .option('--attached <a,b>', 'the classes that have a runner', '')
    .option('--default-branch <name>', 'only its runs are committed', '')
    .action(exitWith(plan));

  workflow
    .command('measure')
    .description('call run, going on from where an earlier attempt at this job stopped on this machine')
    .argument('<dir>', 'the data folder that gets the finished runs')
    .argument('<run-args...>', "after --: run's arguments, without --out and --resume")
    .requiredOption('--job <name>', 'the same in every attempt at this job, and in no other job')
    .action(exitWith(measure));

  workflow
    .command('summary')
    .description('print new runs and what changed, as Markdown')
    .argument('<dir>', 'the data folder of the new runs')
    .action(exitWith(summary));

  workflow
    .command('commit')
    .description("validate new runs of this checkout's commit, and push them to origin")
    .argument('<dir>', 'the data folder of the new runs')
    .addOption(choice('--runner <class>', 'the class that made them', RUNNERS).makeOptionMandatory())
    .requiredOption('--branch <name>', 'the branch that gets them')
    .action(exitWith(commit));

  workflow
    .command('deploy')
    .description("publish a build of this checkout's commit to gh-pages, and wait until it is live")
    .argument('<dir>', 'the built site')
    .option('--url <url>', "where to look; empty for $SITE_URL, or else the repository's Pages address", '')
    .option('--wait <seconds>', 'for it to be live', number(0, LIMITS.durationS), 600)
    .action(exitWith(deploy));

  workflow
    .command('gate')
    .description('check out the first parent of change/ as base/, and run a manifest of change/ as a gate')
    .argument('<dir>', 'a new data folder, which gets the run')
    .argument('<manifest>', 'its path within change/')
    .requiredOption('--fail-on <verdicts>', 'as for run', verdicts)
    .option('--time-limit <time>', 'as for run', time('s', 0, LIMITS.timeLimitS))
    .action(exitWith(gate));

  workflow
    .command('verdict')
    .description("write a gate's verdict to the job's summary, and as a comment on its pull request")
    .argument('<dir>', "the gate's data folder")
    .argument('<manifest>', 'tells this gate from others')
    .action(exitWith(verdict));
}
