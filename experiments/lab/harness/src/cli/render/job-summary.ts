/** A job's summary: each new run, and what changed since the published one. */
import { headline } from '#analysis';
import { DATA_DIR, type StoredRun, readOriginal, readRuns } from '#store';
import { sortIntoStudies } from '../stored-studies.ts';
import { heading, paragraph, paragraphs, verbatim } from './blocks.ts';
import { renderComparison } from './comparison.ts';
import { renderRun } from './run.ts';

function changesIn(run: StoredRun, published: StoredRun[]): string {
  const { id, runner, plan } = run.info;
  const study = sortIntoStudies([...published, run]).find(({ runs }) => runs.includes(run))!;
  const earlier = headline(study.runs.filter(({ info }) => info.id !== id && info.runner === runner));
  if (!earlier)
    return paragraph(`No run of ${plan.experiment} on ${runner} is published to compare with.`, 'markdown');
  return paragraphs([
    'A is the published run, and B is this one.',
    verbatim(renderComparison(earlier.run, run), 'markdown'),
  ]);
}

export function renderSummary(dataDir: string): string {
  const runs = readRuns([dataDir]);
  if (runs.length === 0) return 'No run was finished. The log of the step before says why.';
  const published = readRuns([DATA_DIR]);
  return paragraphs(
    runs.flatMap((run) => [
      renderRun(run, 'markdown', readOriginal(DATA_DIR, run.info.plan.experiment)),
      heading('What changed', 2, 'markdown'),
      changesIn(run, published),
    ]),
  );
}
