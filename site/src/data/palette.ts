/** How a variant's slot becomes a colour, a shape and a dash. */

/** As many as css/theme.css defines. */
export const COLOURS = 10;

// Seven shapes and three dashes against ten colours: two variants that share a colour differ in both.
export const SHAPES = [
  'M-4 0a4 4 0 1 0 8 0a4 4 0 1 0-8 0',
  'M-3.6-3.6h7.2v7.2h-7.2z',
  'M0-5L4.8 3.6H-4.8z',
  'M0-5.2L5.2 0L0 5.2L-5.2 0z',
  'M0 5L4.8-3.6H-4.8z',
  'M-1.7-5h3.4v3.3H5v3.4H1.7V5h-3.4V1.7H-5v-3.4h3.3z',
  'M5 0L-3.6 4.8V-4.8z',
];
const DASHES = [undefined, '7 3', '10 3 2 3'];

export function colourOf(slot: number): string {
  return `var(--lb-series-${slot % COLOURS})`;
}

/** A line from a separate run is dotted, which tells its baseline from the headline run's. */
export function dashOf(slot: number, isSupplement: boolean): string | undefined {
  return isSupplement ? '2 2' : DASHES[slot % DASHES.length];
}

