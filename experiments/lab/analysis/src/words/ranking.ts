/** A ranking's cells in words, the same in a terminal and on the site. */
import type { RankedCell, RankedVariant, Unranked } from '../summary/ranking.ts';
import { describeEffect, describeSize } from './describe.ts';

export const UNRANKED_WORDS: Record<Unranked, string> = {
  failed: 'failed',
  overloaded: 'overloaded',
  failing: 'failed more requests',
  'not-measured': 'not measured',
};

export const RANKS_EXPLAINED = 'Those that are too close to tell apart share a rank.';

/** "2", or "=2" where another has that rank too. */
export function describeRank(
  variants: readonly RankedVariant[],
  column: number,
  { rank }: RankedCell,
): string {
  if (rank === undefined) return '';
  return `${variants.filter(({ cells }) => cells[column]!.rank === rank).length > 1 ? '=' : ''}${rank}`;
}

export function describeRatio({ ratio, unranked }: RankedCell, withInterval = true): string {
  if (!ratio) return unranked ? UNRANKED_WORDS[unranked] : 'no ratio';
  return (withInterval ? describeEffect : describeSize)({
    ...ratio,
    kind: 'ratio',
    unit: '',
    ratio: ratio.value,
  });
}

export function describeJoined(
  label: string,
  { run, cpuModel }: NonNullable<RankedVariant['joined']>,
): string {
  return `${label} was measured apart from the others, beside the baseline on ${cpuModel} (run ${run}).`;
}
