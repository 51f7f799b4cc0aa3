import type { ReactNode } from 'react';
import { metricOf, requireCell, scenarioOf, seriesOf, variantOf } from '../data/lookup.ts';
import { colourOf } from '../data/palette.ts';
import { Figure } from './Figure.tsx';
import styles from './Overview.module.css';
import shared from './shared.module.css';
import { useStudy } from './Study.tsx';

interface OverviewProps {
  scenario: string;
  load: number;
  /** The first is also drawn as a bar. */
  metrics: string[];
  /** By default, all that run at this load. */
  variants?: string[];
}

/** Variants side by side at one load, with the original's figure under ours where it published one. */
export function Overview({ scenario, load, metrics, variants: chosen }: OverviewProps): ReactNode {
  const { study, run } = useStudy();
  const declared = scenarioOf(study, scenario);
  const variants =
    chosen ?? declared.cells.filter((cell) => cell.load === load).map(({ variant }) => variant);
  if (variants.length === 0) throw new Error(`Scenario "${scenario}" runs no variant at load ${load}.`);
  for (const variant of variants) requireCell(declared, variant, load);

  const drawn = (variant: string): number =>
    seriesOf(run, scenario, variant)?.points.find((point) => point.load === load)?.metrics[metrics[0]!]
      ?.value ?? 0;
  const most = Math.max(...variants.map(drawn)) || 1;
  const published = study.originalPoints.filter(
    (point) => point.scenario === scenario && point.load === load,
  );

  return (
    <table
      className={`${shared.figures} ${styles.overview}`}
      tabIndex={0}
      aria-label={declared.about}
      data-overview={scenario}
    >
      <thead>
        <tr>
          <th scope="col">Variant</th>
          {metrics.map((metric) => (
            <th key={metric} scope="col">
              {metricOf(study, metric).about}
            </th>
          ))}
        </tr>
      </thead>
      <tbody>
        {variants.map((variant) => (
          <tr key={variant} data-variant={variant}>
            <th scope="row">
              {variant}
              <span
                className={styles.bar}
                style={{
                  width: `${(100 * drawn(variant)) / most}%`,
                  background: colourOf(variantOf(study, variant).slot),
                }}
              />
            </th>
            {metrics.map((metric) => (
              <td key={metric}>
                <Figure {...{ scenario, variant, load, metric }} />
                {published.some((point) => point.variant === variant && point.metric === metric) && (
                  <small className={shared.muted}>
                    original <Figure {...{ scenario, variant, load, metric }} original />
                  </small>
                )}
              </td>
            ))}
          </tr>
        ))}
      </tbody>
    </table>
  );
}
