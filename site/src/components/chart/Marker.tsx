import type { ReactNode } from 'react';
import { SHAPES, colourOf, dashOf } from '../../data/palette.ts';
import type { ChartLine } from './lines.ts';

type Look = Pick<ChartLine, 'slot' | 'kind'>;

interface Stroke {
  stroke: string;
  strokeWidth: number;
  strokeOpacity: number;
  strokeDasharray?: string;
}

export function strokeOf({ slot, kind }: Look): Stroke {
  const stroke = colourOf(slot);
  if (kind === 'yours') return { stroke, strokeWidth: 7, strokeOpacity: 0.25 };
  const strokeDasharray = dashOf(slot, kind === 'supplement');
  return kind === 'original'
    ? { stroke, strokeDasharray, strokeWidth: 1, strokeOpacity: 0.55 }
    : { stroke, strokeDasharray, strokeWidth: 2, strokeOpacity: 1 };
}

/** A variant's shape, centred on the origin of the SVG group around it: hollow for the original's, boxed for a reader's. */
export function Marker({ slot, kind }: Look): ReactNode {
  const hollow = kind === 'original';
  return (
    <>
      {kind === 'yours' && <path d="M-7-7h14v14h-14z" fill="none" stroke={colourOf(slot)} />}
      <path
        d={SHAPES[slot % SHAPES.length]}
        fill={hollow ? 'var(--lb-page)' : colourOf(slot)}
        stroke={colourOf(slot)}
        strokeWidth={hollow ? 1.3 : 0.5}
      />
    </>
  );
}

/** A variant's line and shape, as a legend shows them. */
export function Swatch({ slot, kind = 'ours' }: { slot: number; kind?: Look['kind'] }): ReactNode {
  return (
    <svg width="34" height="16" viewBox="-17 -8 34 16" aria-hidden="true" style={{ flex: 'none' }}>
      <path d="M-17 0H17" {...strokeOf({ slot, kind })} />
      <Marker slot={slot} kind={kind} />
    </svg>
  );
}
