import type { ReactNode } from 'react';
import { useActiveTooltipLabel } from 'recharts';
import { STATUS_WORDS } from '#analysis';
import { formatAmount, formatInterval, formatLoad } from '../../data/words.ts';
import shared from '../ui/shared.module.css';
import styles from './Chart.module.css';
import { LineName } from './LineName.tsx';
import { type Axes, type ChartLine, pointAt } from './lines.ts';

export function PlotTooltip({ lines, axes }: { lines: ChartLine[]; axes: Axes }): ReactNode {
  const { unit, loadTitle, loadNames } = axes;
  const load = useActiveTooltipLabel();
  if (load === undefined) return null;
  return (
    <div className={styles.tooltip} role="status">
      <strong>
        {loadTitle}: {loadNames?.[Number(load)] ?? formatLoad(Number(load))}
      </strong>
      {lines.map((line) => {
        const point = pointAt(line, Number(load));
        if (!point) return null;
        const interval = point.amount && formatInterval(point.amount);
        return (
          <div key={line.key} className={styles.tooltipRow}>
            <LineName line={line} />
            <span>
              {point.amount && formatAmount(point.amount, unit)}
              {interval && <span className={shared.muted}> ({interval})</span>}{' '}
              <span className={shared.caution}>
                {point.flags.map((flag) => STATUS_WORDS[flag].label).join(', ')}
              </span>{' '}
              {point.note}
            </span>
          </div>
        );
      })}
    </div>
  );
}
