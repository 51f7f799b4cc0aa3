/** A job's summary: each new run, what it did to the published verdicts, and what changed since the published run. */
import {
  type FullResult,
  NO_RECORD,
  type Run,
  type StudyRecord,
  VERDICT_LABELS,
  currentVerdicts,
  headline,
  headlines,
  verdictsOf,
} from '#analysis';
import { readRuns } from '#store';
import { recordOf } from '../stored-studies.ts';
import { heading, left, paragraph, paragraphs, table, verbatim } from './blocks.ts';
import { renderComparison } from './comparison.ts';
import { renderExplanations } from './explanations.ts';
import { renderClaims, renderFigures, renderRun } from './run.ts';

const COLUMNS = ['claim', 'runner', 'before this run', 'with it'].map(left);

function describe({ verdict, confirmation, restsOn }: FullResult): string {
  const runs = `${restsOn.length} ${restsOn.length === 1 ? 'run' : 'runs'}`;
  return [VERDICT_LABELS[verdict], confirmation, `from ${runs}`].filter(Boolean).join(', ');
}

/** The verdicts that the site will show otherwise once the run is committed. */
function settledBy(run: Run, before: StudyRecord): string {
  const [then, now] = [before, { ...before, runs: [...before.runs, run] }].map((record) =>
    headlines(record.runs).flatMap((each) => currentVerdicts(each, record)),
  );
  const rows = now!.flatMap((result) => {
    const { claim, runner, verdict } = result;
    const earlier = then!.find((each) => each.claim === claim && each.runner === runner);
    const was = earlier ? describe(earlier) : VERDICT_LABELS['not-measured'];
    return verdict === 'not-measured' || was === describe(result)
      ? []
      : [[claim, runner, was, describe(result)]];
  });
  return rows.length > 0 ? table(COLUMNS, rows, 'markdown') : 'This run changes no verdict on the site.';
}

function changesIn(run: Run, { runs }: StudyRecord): string {
  const { runner, plan } = run.info;
  const earlier = headline(runs.filter(({ info }) => info.runner === runner));
  if (!earlier)
    return paragraph(`No run of ${plan.experiment} on ${runner} is published to compare with.`, 'markdown');
  return paragraphs([
    'A is the published run, and B is this one.',
    verbatim(renderComparison(earlier.run, run), 'markdown'),
  ]);
}

/** A gate's verdicts first, then their causes, and the figures in a fold. */
export function renderVerdict(dataDir: string): string {
  const [run] = readRuns([dataDir]);
  if (!run) return 'The performance gate gave no verdict. The log of its step “Compare” says why.';
  return paragraphs([
    heading(run.info.plan.title, 2, 'markdown'),
    renderClaims(run, verdictsOf(run, NO_RECORD), 'markdown', NO_RECORD),
    renderExplanations(run, 'markdown'),
    '<details><summary>The figures</summary>',
    renderFigures(run, 'markdown', run.info.plan.experiment),
    '</details>',
  ]);
}

export function renderSummary(dataDir: string): string {
  const runs = readRuns([dataDir]);
  if (runs.length === 0) return 'No run was finished. The log of the step before says why.';
  return paragraphs(
    runs.flatMap((run) => {
      const stored = recordOf(run.info, dataDir);
      const record = { ...stored, runs: stored.runs.filter(({ info }) => info.id !== run.info.id) };
      return [
        renderRun(run, 'markdown', record),
        heading('What changed', 2, 'markdown'),
        settledBy(run, record),
        changesIn(run, record),
      ];
    }),
  );
}
