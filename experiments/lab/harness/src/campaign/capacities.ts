/** Gives a cell what it takes from the capacities that its run has found so far. */
import { type Row, isUnusable } from '#analysis';
import { type Cell, atRate } from '../study/cell.ts';

/** In the order of their repetitions. Disturbed ones count only where there is no other. */
function capacitiesOf(rows: Row[], of: { scenario: string; variant: string }): number[] {
  const found = rows
    .filter(
      ({ scenario, variant, values }) =>
        scenario === of.scenario && variant === of.variant && values.capacity_rps,
    )
    .sort((a, b) => a.repetition - b.repetition);
  const sound = found.filter(({ status }) => !isUnusable(status));
  return (sound.length > 0 ? sound : found).map(({ values }) => values.capacity_rps!);
}

/** Undefined where its load is a multiple of a capacity that was not found. */
export function withCapacities(cell: Cell, rows: Row[]): Cell | undefined {
  const { search, anchor } = cell.timing;
  // The first and not the latest, so that no repetition leans on the one before it.
  if (search) return { ...cell, earlierRps: capacitiesOf(rows, cell)[0] };
  if (!anchor) return cell;
  const capacity = capacitiesOf(rows, anchor).at(-1);
  return capacity === undefined ? undefined : atRate(cell, cell.load * capacity);
}
