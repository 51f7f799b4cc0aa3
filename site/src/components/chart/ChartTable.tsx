import type { ReactNode } from 'react';
import { formatAmount, formatInterval, formatLoad } from '../../data/words.ts';
import shared from '../shared.module.css';
import styles from './Chart.module.css';
import { LineName } from './LineName.tsx';
import { type ChartLine, type LinePoint, loadsOf, pointAt } from './lines.ts';

function Cell({ point }: { point: LinePoint | undefined }): ReactNode {
  if (!point) return <td className={shared.muted}>–</td>;
  const { amount, flags, ceilingRps } = point;
  const interval = amount && formatInterval(amount);
  return (
    <td>
      {amount ? formatAmount(amount) : '–'}
      {interval && <small className={shared.muted}>{interval}</small>}
      {ceilingRps !== undefined && (
        <small className={shared.muted}>ceiling {formatAmount({ value: ceilingRps })}</small>
      )}
      {flags.length > 0 && <small className={shared.caution}>{flags.join(', ')}</small>}
    </td>
  );
}

interface ChartTableProps {
  lines: ChartLine[];
  valueTitle: string;
  loadTitle: string;
}

/** A chart's figures as text. It is in the built HTML, so it needs no script. */
export function ChartTable({ lines, valueTitle, loadTitle }: ChartTableProps): ReactNode {
  const loads = loadsOf(lines);
  return (
    <details>
      <summary>Table</summary>
      <ul className={styles.notes}>
        <li>{valueTitle}, with the 95% interval below where there is one. A dash was not measured.</li>
      </ul>
      <table
        className={shared.figures}
        tabIndex={0}
        aria-label={`${valueTitle} against ${loadTitle.toLowerCase()}`}
      >
        <thead>
          <tr>
            <th scope="col">{loadTitle}</th>
            {loads.map((load) => (
              <th key={load} scope="col">
                {formatLoad(load)}
              </th>
            ))}
          </tr>
        </thead>
        <tbody>
          {lines.map((line) => (
            <tr key={line.key}>
              <th scope="row">
                <LineName line={line} />
              </th>
              {loads.map((load) => (
                <Cell key={load} point={pointAt(line, load)} />
              ))}
            </tr>
          ))}
        </tbody>
      </table>
    </details>
  );
}
