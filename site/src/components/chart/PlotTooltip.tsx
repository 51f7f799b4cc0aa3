import type { ReactNode } from 'react';
import { useActiveTooltipLabel } from 'recharts';
import { formatAmount, formatInterval, formatLoad } from '../../data/words.ts';
import shared from '../shared.module.css';
import styles from './Chart.module.css';
import { LineName } from './LineName.tsx';
import { type ChartLine, pointAt } from './lines.ts';

interface PlotTooltipProps {
  lines: ChartLine[];
  unit: string;
  loadTitle: string;
}

export function PlotTooltip({ lines, unit, loadTitle }: PlotTooltipProps): ReactNode {
  const load = useActiveTooltipLabel();
  if (load === undefined) return null;
  return (
    <div className={styles.tooltip} role="status">
      <strong>
        {loadTitle}: {formatLoad(Number(load))}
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
              <span className={shared.caution}>{point.flags.join(', ')}</span>
            </span>
          </div>
        );
      })}
    </div>
  );
}
