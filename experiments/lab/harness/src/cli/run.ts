import { sum } from 'simple-statistics';
import { type ClaimResult, PHASES, type RunInfo, judge, machineWarnings } from '#analysis';
import { DATA_DIR, readOriginal, shown } from '#store';
import { type RunOptions, journalDir, outputDir, planJobs } from '../campaign/jobs.ts';
import { removeJournal, saveJournal } from '../campaign/journal.ts';
import { measureStudy } from '../campaign/measure-study.ts';
import { buildJobs, openJournal } from '../campaign/prepare.ts';
import { writeRun } from '../campaign/write-run.ts';
import { openLab, whileMeasuring } from '../deploy/lab.ts';
import { formatDuration } from '../progress.ts';
import { gateStatus } from './gate.ts';
import { renderRun } from './render/run.ts';

function describePhases(phases: RunInfo['phases'] = {}): string {
  const parts = PHASES.filter((name) => phases[name]! >= 0.5).map(
    (name) => `${name} ${formatDuration(phases[name]!)}`,
  );
  return `Took ${formatDuration(sum(Object.values(phases)))} after the build${parts.length ? ': ' : ''}${parts.join(', ')}.`;
}

export async function run(targets: string[], options: RunOptions): Promise<number> {
  const { venue, jobs } = planJobs(targets, options);
  const dataDir = outputDir(venue.runner, options.out);
  const aside = journalDir(options.out);
  for (const warning of machineWarnings(venue)) console.error(`Warning: ${warning}`);
  const lab = await openLab(venue, `a run of ${jobs.map(({ resolved }) => resolved.study.name).join(', ')}`);

  await buildJobs(lab, jobs);

  // Every study gets its journal first, so that --resume also knows of those that had not begun.
  const prepared = [];
  for (const job of jobs) prepared.push({ job, ...(await openJournal(lab, job)) });
  for (const { journal } of prepared) saveJournal(aside, journal);
  if (venue.runner !== 'local' && prepared.some(({ journal }) => journal.provenance.source.dirty)) {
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
    failed.push(
      ...(await whileMeasuring(lab, (measuring) => measureStudy(measuring, job.resolved, journal, save))),
    );
    const written = writeRun(dataDir, plan, journal, job.journal !== undefined);
    removeJournal(aside, journal);
    console.log(renderRun(written, 'text', readOriginal(DATA_DIR, study.name)));
    console.error(describePhases(written.info.phases));
    console.error(`Wrote ${shown(written.dir)}`);
    claims.push(...judge(written));
    const faulty = written.rows.filter(({ status }) => status === 'crashed' || status === 'wrong-replies');
    failed.push(...new Set(faulty.map(({ variant, status }) => `${variant} (${study.name}, ${status})`)));
  }
  process.off('exit', hint);
  if (failed.length) console.error(`Failed: ${failed.join(', ')}.`);
  if (failed.length) return 1;
  return options.failOn ? gateStatus(claims, options.failOn) : 0;
}
