import type { ReactNode } from 'react';
import { SHAPES, colourOf, dashOf } from '../../data/palette.ts';

interface MarkerProps {
  slot: number;
  /** The original author's figures are hollow; ours are filled. */
  hollow?: boolean;
}

/** A variant's shape, centred on the origin of the SVG group around it. */
export function Marker({ slot, hollow = false }: MarkerProps): ReactNode {
  return (
    <path
      d={SHAPES[slot % SHAPES.length]}
      fill={hollow ? 'var(--lb-page)' : colourOf(slot)}
      stroke={colourOf(slot)}
      strokeWidth={hollow ? 1.3 : 0.5}
    />
  );
}

/** A variant's line and shape, as a legend shows them. */
export function Swatch({
  slot,
  hollow = false,
  dotted = false,
}: MarkerProps & { dotted?: boolean }): ReactNode {
  return (
    <svg width="34" height="12" viewBox="-17 -6 34 12" aria-hidden="true" style={{ flex: 'none' }}>
      {!hollow && (
        <path d="M-17 0H17" stroke={colourOf(slot)} strokeWidth="2" strokeDasharray={dashOf(slot, dotted)} />
      )}
      <Marker slot={slot} hollow={hollow} />
    </svg>
  );
}
