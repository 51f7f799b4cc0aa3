import type { ReactNode } from 'react';
import shared from '../shared.module.css';
import styles from './Chart.module.css';
import type { ChartLine } from './lines.ts';
import { Swatch } from './Marker.tsx';

export function LineName({
  line: { variant, slot, note, isOriginal, isSupplement },
}: {
  line: ChartLine;
}): ReactNode {
  return (
    <span className={styles.name}>
      <Swatch slot={slot} hollow={isOriginal} dotted={isSupplement} />
      <span>
        {variant}
        {note && <small className={isOriginal ? shared.muted : shared.caution}> ({note})</small>}
      </span>
    </span>
  );
}
