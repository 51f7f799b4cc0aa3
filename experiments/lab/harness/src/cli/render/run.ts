import {
  type FullResult,
  type Headline,
  NO_RECORD,
  type Run,
  type StudyRecord,
  caveatsOf,
  currentVerdicts,
  describeStorage,
  machineWarnings,
  olderMethodNote,
  rankingOf,
  runsBefore,
  showsBaselines,
  verdictsOf,
  whyNoVerdicts,
} from '#analysis';
import { renderBaselines } from './baselines.ts';
import { heading, paragraph, paragraphs, type Format } from './blocks.ts';
import { renderCells } from './cells.ts';
import { renderExplanations } from './explanations.ts';
import { renderPasses } from './passes.ts';
import { renderNewRanking, renderRanking } from './ranking.ts';
import { renderTrackRecord } from './track-record.ts';
import { renderVerdicts } from './verdicts.ts';

/** One line: which run this is, and what to beware of. */
export function describeRun(run: Run): string {
  const { id, profile, machine, source } = run.info;
  const caveats = caveatsOf(run);
  const storage = describeStorage(machine);
  const commit = source.commit ? `, commit ${source.commit.slice(0, 7)}` : '';
  return `${id} (${profile}, ${machine.cpuModel}${storage ? `, ${storage}` : ''}${commit})${caveats.length > 0 ? ` [${caveats.join('; ')}]` : ''}`;
}

export function renderFigures(run: Run, format: Format, name: string): string {
  const { plan, runner } = run.info;
  const hasBounds = run.rows.some(({ lowerBounds }) => lowerBounds.length > 0);
  return paragraphs([
    heading(`${name} on ${runner}: ${plan.title}`, 1, format),
    paragraph(`Run ${describeRun(run)}`, format),
    [olderMethodNote(run.info) ?? [], machineWarnings(run.info)].flat().join(' '),
    renderCells(run, format),
    hasBounds ? '≥ marks a lower bound: requests were still unfinished when the window closed.' : '',
    showsBaselines(run) ? renderBaselines(run, format) : '',
    renderPasses(run, format),
  ]);
}

export function renderClaims(
  run: Run,
  results: FullResult[],
  format: Format,
  { original }: StudyRecord,
): string {
  const withheld = run.info.plan.claims.length > 0 && whyNoVerdicts(run);
  if (withheld) return `Claims are not judged: ${withheld}. For verdicts, run with --profile standard.`;
  return renderVerdicts('Verdicts', results, format, original);
}

/** A new run, with what the study's earlier runs add to it. Has no final line break. */
export function renderRun(run: Run, format: Format, record = NO_RECORD): string {
  const results = verdictsOf(run, record);
  return paragraphs([
    renderFigures(run, format, run.info.plan.experiment),
    renderNewRanking(run, record.runs, format),
    renderClaims(run, results, format, record),
    renderExplanations(run, format),
    whyNoVerdicts(run)
      ? ''
      : renderTrackRecord({ run }, results, [...runsBefore(run, record.runs), run], format),
  ]);
}

export function renderHeadline(
  headline: Headline,
  format: Format,
  record: StudyRecord,
  name: string,
): string {
  const { run: main, supplements, standing } = headline;
  const results = currentVerdicts(headline, record);
  const stands = ({ claim }: FullResult): boolean => standing?.claims.includes(claim) ?? false;
  return paragraphs([
    renderFigures(main, format, name),
    renderRanking(rankingOf(headline, record.runs), format),
    renderClaims(
      main,
      results.filter((each) => !stands(each)),
      format,
      record,
    ),
    renderExplanations(main, format),
    ...supplements.flatMap(({ run, variants }) => [
      heading(`From another run: ${variants.join(', ')}`, 2, format),
      paragraph(`Run ${describeRun(run)}. Compare these figures only with each other.`, format),
      renderCells(run, format, variants),
      renderBaselines(run, format, variants),
      renderExplanations(run, format),
    ]),
    renderVerdicts(
      'From another run: claims about what has not changed since',
      results.filter(stands),
      format,
      record.original,
    ),
    renderTrackRecord(headline, results, record.runs, format),
  ]);
}
