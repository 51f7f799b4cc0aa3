import type { ReactNode } from 'react';
import { formatAmount, formatInterval, formatLoad } from '../../data/words.ts';
import shared from '../ui/shared.module.css';
import { CellFlags } from '../ui/TableParts.tsx';
import styles from './Chart.module.css';
import { LineName } from './LineName.tsx';
import { type Axes, type ChartLine, type LinePoint, loadsOf, pointAt } from './lines.ts';

function Cell({ point, onOpen }: { point?: LinePoint; onOpen: (point: LinePoint) => void }): ReactNode {
  if (!point) return <td className={shared.muted}>–</td>;
  const { amount, flags, ceilingRps, cell, note } = point;
  const figure = amount ? formatAmount(amount) : '–';
  const interval = amount && formatInterval(amount);
  return (
    <td>
      {cell ? (
        <button
          type="button"
          className={shared.textButton}
          data-cells={point.figure}
          onClick={() => onOpen(point)}
        >
          {figure}
        </button>
      ) : (
        figure
      )}
      {interval && <small className={shared.muted}>{interval}</small>}
      {ceilingRps !== undefined && (
        <small className={shared.muted}>ceiling {formatAmount({ value: ceilingRps })}</small>
      )}
      {note && <small className={shared.muted}>{note}</small>}
      <CellFlags flags={flags} collectingPct={point.collectingPct} />
    </td>
  );
}

interface ChartTableProps {
  lines: ChartLine[];
  axes: Axes;
  isOpen: boolean;
  onToggle: (isOpen: boolean) => void;
  onOpen: (line: ChartLine, point: LinePoint) => void;
}

/** A chart's figures as text. It is in the built HTML, so it needs no script. */
export function ChartTable({ lines, axes, isOpen, onToggle, onOpen }: ChartTableProps): ReactNode {
  const { valueTitle, loadTitle, loadNames } = axes;
  const loads = loadsOf(lines);
  return (
    <details open={isOpen} onToggle={({ currentTarget: { open } }) => open !== isOpen && onToggle(open)}>
      <summary>Table</summary>
      <p className={styles.notes}>
        {valueTitle}, with the interval below where there is one. A dash was not measured.
      </p>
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
                {loadNames?.[load] ?? formatLoad(load)}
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
                <Cell key={load} point={pointAt(line, load)} onOpen={(point) => onOpen(line, point)} />
              ))}
            </tr>
          ))}
        </tbody>
      </table>
    </details>
  );
}
