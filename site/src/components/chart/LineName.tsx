import type { ReactNode } from 'react';
import { capitalised } from '../../data/words.ts';
import shared from '../ui/shared.module.css';
import styles from './Chart.module.css';
import type { ChartLine } from './lines.ts';
import { Swatch } from './Marker.tsx';

export function LineName({
  line: { variant, label = variant, slot, note, kind },
}: {
  line: ChartLine;
}): ReactNode {
  return (
    <span className={styles.name} data-name={variant}>
      <Swatch slot={slot} kind={kind} />
      <span>
        {capitalised(label)}
        {note && <small className={shared.muted}> ({note})</small>}
      </span>
    </span>
  );
}
