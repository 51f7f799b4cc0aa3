import { sum } from 'simple-statistics';
import {
  type ClaimResult,
  PHASES,
  type RunInfo,
  describeLink,
  machineWarnings,
  runsBefore,
  verdictsOf,
} from '#analysis';
import { shown } from '#store';
import {
  type Job,
  type RunOptions,
  journalDir,
  outputDir,
  planJobs,
  stillToResume,
} from '../campaign/jobs.ts';
import { removeJournal, saveJournal } from '../campaign/journal.ts';
import { measureStudy } from '../campaign/measure-study.ts';
import { buildJobs, joinHosts, openJournal } from '../campaign/prepare.ts';
import { infoOf, writeRun } from '../campaign/write-run.ts';
import { type Lab, type Venue, closeLab, openLab, whileMeasuring } from '../deploy/lab.ts';
import { formatDuration } from '../progress.ts';
import { gateStatus } from './gate.ts';
import { idleOptions } from './idle-options.ts';
import { renderRun } from './render/run.ts';
import { recordOf } from './stored-studies.ts';

function describePhases(phases: RunInfo['phases'] = {}): string {
  const parts = PHASES.filter((name) => phases[name]! >= 0.5).map(
    (name) => `${name} ${formatDuration(phases[name]!)}`,
  );
  return `Took ${formatDuration(sum(Object.values(phases)))} after the build${parts.length ? ': ' : ''}${parts.join(', ')}.`;
}

/** A run with --hosts is the user's own, like a local one, unless its class is named too. */
function isForPublishing({ runner }: Venue, options: RunOptions): boolean {
  return runner === 'multi-host' ? options.runner !== undefined : runner !== 'local';
}

async function measureJobs(
  lab: Lab,
  jobs: Job[],
  dataDir: string,
  options: RunOptions,
  waitedS: number,
): Promise<number> {
  const aside = journalDir(options.out);
  // Every study gets its journal first, so that --resume also knows of those that had not begun.
  const prepared = [];
  for (const job of jobs) prepared.push({ job, ...(await openJournal(lab, job)) });
  // The wait for the machine counts toward the time limit.
  const phases = (prepared[0]!.journal.phases ??= {});
  phases.wait = (phases.wait ?? 0) + waitedS;
  for (const { journal } of prepared) saveJournal(aside, journal);
  if (isForPublishing(lab, options) && prepared.some(({ journal }) => journal.provenance.source.dirty)) {
    console.error('Note: the tree has uncommitted changes. This run will say so, and is not fit to publish.');
  }
  const hint = (): void => console.error('\nStopped early. Add --resume to go on from what was finished.');
  process.on('exit', hint);

  const failed: string[] = [];
  const claims: ClaimResult[] = [];
  for (const { job, journal, inputs } of prepared) {
    const { study, plan } = job.resolved;
    const save = (): void => {
      inputs.dropOutputs();
      saveJournal(aside, journal);
    };
    const info = infoOf(plan, journal);
    const record = recordOf(info, dataDir);
    const earlier = runsBefore({ info, rows: [] }, record.runs);
    failed.push(
      ...(await whileMeasuring(lab, (measuring) =>
        measureStudy(measuring, job.resolved, journal, save, earlier),
      )),
    );
    const written = writeRun(dataDir, plan, journal, job.journal !== undefined);
    removeJournal(aside, journal);
    console.log(renderRun(written, 'text', record));
    console.error(describePhases(written.info.phases));
    console.error(`Wrote ${shown(written.dir)}`);
    claims.push(...verdictsOf(written, record));
    const faulty = written.rows.filter(({ status }) => status === 'crashed' || status === 'wrong-replies');
    failed.push(...new Set(faulty.map(({ variant, status }) => `${variant} (${study.name}, ${status})`)));
  }
  process.off('exit', hint);
  if (failed.length) console.error(`Failed: ${failed.join(', ')}.`);
  if (failed.length) return 1;
  return options.failOn ? gateStatus(claims, options.failOn) : 0;
}

export async function run(targets: string[], options: RunOptions): Promise<number> {
  const { venue, jobs } = await planJobs(targets, options);
  const dataDir = outputDir(isForPublishing(venue, options) ? venue.runner : 'local', options.out);
  for (const warning of machineWarnings(venue)) console.error(`Warning: ${warning}`);
  for (const note of idleOptions(jobs, options)) console.error(`Note: ${note}`);
  const purpose = `a run of ${jobs.map(({ resolved }) => resolved.study.name).join(', ')}`;
  const began = performance.now();
  // Only a gate gives up. Any other run still owes every cell its least repetitions.
  const lab = await openLab(venue, purpose, options.failOn && options.timeLimit);
  const waitedS = (performance.now() - began) / 1000;
  try {
    const due = options.resume ? stillToResume(jobs, dataDir, options) : jobs;
    await buildJobs(lab, due);
    await joinHosts(lab, due, purpose);
    for (const link of lab.links) console.error(describeLink(link));
    return await measureJobs(lab, due, dataDir, options, waitedS);
  } finally {
    closeLab(lab);
  }
}
