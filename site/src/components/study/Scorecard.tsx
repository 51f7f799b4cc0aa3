import type { ReactNode } from 'react';
import { metricOf, pointOf, scenarioOf, variantOf } from '../../data/lookup.ts';
import { colourOf } from '../../data/palette.ts';
import { capitalised, formatInterval } from '../../data/words.ts';
import { useStudy } from '../Study.tsx';
import shared from '../ui/shared.module.css';
import { Figure } from './Figure.tsx';
import { Footnotes } from './Footnotes.tsx';
import styles from './Overview.module.css';

interface Column {
  title: string;
  scenario: string;
  load: number;
  metric: string;
  /** Under the title. By default, the metric's own words. */
  about?: string;
}

/** Variants side by side in several scenarios. Each column's bars have a scale of their own. */
export function Scorecard({ variants, columns }: { variants: string[]; columns: Column[] }): ReactNode {
  const { study, run } = useStudy();
  const pointAt = (variant: string, { scenario, load }: Column) => pointOf(run, scenario, variant, load);
  const amountAt = (variant: string, column: Column) => pointAt(variant, column)?.metrics[column.metric];
  const mostOf = (column: Column): number =>
    Math.max(...variants.map((variant) => amountAt(variant, column)?.value ?? 0)) || 1;

  function cellOf(variant: string, column: Column): ReactNode {
    const { scenario, load, metric } = column;
    const amount = amountAt(variant, column);
    const width = `${(100 * (amount?.value ?? 0)) / mostOf(column)}%`;
    return (
      <td key={`${scenario} ${metric}`}>
        <Figure {...{ scenario, variant, load, metric }} />
        {amount && <small className={shared.muted}>{formatInterval(amount)}</small>}
        <span
          className={styles.bar}
          style={{ width, background: colourOf(variantOf(study, variant).slot) }}
        />
      </td>
    );
  }

  const cells = variants.flatMap((variant) =>
    columns.map((column) => {
      const { label = column.scenario } = scenarioOf(study, column.scenario);
      return { label: `${variantOf(study, variant).label} under ${label}`, point: pointAt(variant, column) };
    }),
  );
  return (
    <div className={styles.block} data-scorecard>
      <table
        className={`${shared.figures} ${styles.overview} ${styles.scorecard}`}
        tabIndex={0}
        aria-label={columns.map(({ title }) => title).join(', ')}
      >
        <thead>
          <tr>
            <th scope="col">Variant</th>
            {columns.map(({ title, about, scenario, metric }) => (
              <th key={`${scenario} ${metric}`} scope="col">
                {title}
                <small className={shared.muted}>{about ?? metricOf(study, metric).about}</small>
              </th>
            ))}
          </tr>
        </thead>
        <tbody>
          {variants.map((variant) => (
            <tr key={variant} data-variant={variant}>
              <th scope="row">{capitalised(variantOf(study, variant).label)}</th>
              {columns.map((column) => cellOf(variant, column))}
            </tr>
          ))}
        </tbody>
      </table>
      <Footnotes cells={cells} />
    </div>
  );
}
