import {
  type Headline,
  type OriginalFigure,
  type Run,
  caveatsOf,
  describeStorage,
  machineWarnings,
  olderMethodNote,
  showsBaselines,
} from '#analysis';
import { renderBaselines } from './baselines.ts';
import { heading, paragraph, paragraphs, type Format } from './blocks.ts';
import { renderCells } from './cells.ts';
import { renderPasses } from './passes.ts';
import { renderVerdicts } from './verdicts.ts';

/** One line: which run this is, and what to beware of. */
export function describeRun(run: Run): string {
  const { id, profile, machine, source } = run.info;
  const caveats = caveatsOf(run);
  const storage = describeStorage(machine);
  const commit = source.commit ? `, commit ${source.commit.slice(0, 7)}` : '';
  return `${id} (${profile}, ${machine.cpuModel}${storage ? `, ${storage}` : ''}${commit})${caveats.length > 0 ? ` [${caveats.join('; ')}]` : ''}`;
}

/** Has no final line break. `figures` are the original's, whose effects then stand beside ours. */
export function renderRun(
  run: Run,
  format: Format,
  figures: readonly OriginalFigure[] = [],
  name = run.info.plan.experiment,
): string {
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
    renderVerdicts(run, format, figures),
  ]);
}

export function renderHeadline(
  { run: main, supplements, standing }: Headline,
  format: Format,
  figures: readonly OriginalFigure[],
  name: string,
): string {
  return paragraphs([
    renderRun(main, format, figures, name),
    ...supplements.flatMap(({ run, variants }) => [
      heading(`From another run: ${variants.join(', ')}`, 2, format),
      paragraph(`Run ${describeRun(run)}. Compare these figures only with each other.`, format),
      renderCells(run, format, variants),
      renderBaselines(run, format, variants),
    ]),
    ...(standing
      ? [
          heading('From another run: claims about what has not changed since', 2, format),
          paragraph(`Run ${describeRun(standing.run)}`, format),
          renderVerdicts(standing.run, format, figures, standing.claims),
        ]
      : []),
  ]);
}
