import type { ReactNode } from 'react';
import { labelOf, variantLabel } from '#analysis';
import { askedBaselines, metricOf } from '../../data/lookup.ts';
import { BASELINE_METRICS } from '../../data/metrics.ts';
import { formatLoad } from '../../data/words.ts';
import { useStudy } from '../Study.tsx';
import shared from '../ui/shared.module.css';
import { ColumnHeads } from '../ui/TableParts.tsx';

/** Each variant's figures over those of the variant that it comes from, as `report` prints them. */
export function Baselines({ onlyAsked }: { onlyAsked?: boolean }): ReactNode {
  const { study, run } = useStudy();
  const baselines = onlyAsked ? askedBaselines(run) : (run?.baselines ?? []);
  if (!run || baselines.length === 0) return null;
  const titles = BASELINE_METRICS.map((metric) => metricOf(study, metric).about);
  const note =
    run.profile === 'smoke'
      ? 'A smoke run is too cold and brief to compare.'
      : 'Brackets hold intervals. One that includes 1 shows no difference, and a ratio without one may be noise.';
  return (
    <>
      <h2>Against baselines</h2>
      <table className={shared.stacked} data-baselines>
        <ColumnHeads titles={['Ratio', ...titles, 'Repetitions']} />
        <tbody>
          {baselines.map(({ variant, baseline, scenario, load, effects, pairs, separateRunOf }, index) => (
            <tr key={index} data-variant={variant}>
              <th scope="row">
                <strong>
                  {variantLabel(study, scenario, variant)} / {variantLabel(study, scenario, baseline)}
                </strong>{' '}
                <small className={shared.muted}>
                  {labelOf(study.scenarios, scenario)} at {formatLoad(load)}
                  {separateRunOf && `, separate run of ${separateRunOf}`}
                </small>
              </th>
              {effects.map((effect, position) => (
                <td key={position} data-label={titles[position]}>
                  {effect}
                </td>
              ))}
              <td data-label="Repetitions">{pairs}</td>
            </tr>
          ))}
        </tbody>
      </table>
      <p className={shared.small}>{[...new Set(baselines.flatMap(({ notes }) => notes)), note].join(' ')}</p>
    </>
  );
}
