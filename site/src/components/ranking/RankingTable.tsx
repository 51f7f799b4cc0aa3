import type { ReactNode } from 'react';
import {
  RANKS_EXPLAINED,
  type RankedVariant,
  byRatio,
  describeJoined,
  describeRange,
  describeRank,
  describeRatio,
} from '#analysis';
import { colourOf } from '../../data/palette.ts';
import type { RankingView } from '../../data/types.ts';
import { capitalised, figureId, formatAmount } from '../../data/words.ts';
import { useQuery } from '../../hooks/useQuery.ts';
import shared from '../ui/shared.module.css';
import styles from './Ranking.module.css';

function Cell({
  ranking,
  row,
  index,
}: {
  ranking: RankingView;
  row: RankedVariant;
  index: number;
}): ReactNode {
  const { columns, variants, looks, baseline } = ranking;
  const [column, cell] = [columns[index]!, row.cells[index]!];
  const { ratio, figure } = cell;
  if (!ratio) return <td className={shared.caution}>{describeRatio(cell)}</td>;
  const most = Math.max(...variants.map(({ cells }) => cells[index]!.ratio?.value ?? 0));
  const interval =
    ratio.low !== null && ratio.high !== null && describeRange(ratio.low, ratio.high, ratio.isRange);
  const rank = describeRank(variants, index, cell);
  return (
    <td>
      {rank && (
        <span className={styles.rank} data-rank={cell.rank}>
          <span className={shared.unseen}>Rank </span>
          {rank}
        </span>
      )}{' '}
      {figure && !row.joined && (
        <strong data-cells={figureId(column.metric, { ...column, variant: row.variant })}>
          {formatAmount({ ...figure, atLeast: figure.lowerBound }, column.unit)}
        </strong>
      )}
      <span
        className={styles.bar}
        style={{ width: `${(100 * ratio.value) / most}%`, background: colourOf(looks[row.variant]!.slot) }}
      />
      <small className={shared.muted}>
        {row.variant === baseline ? 'the baseline' : describeRatio(cell, false)}
        {interval && ` (${interval})`}
      </small>
    </td>
  );
}

/** The column that it is sorted by is in the URL. */
export function RankingTable({ ranking, id = 'ranking' }: { ranking: RankingView; id?: string }): ReactNode {
  const { columns, variants, looks, baseline } = ranking;
  const query = useQuery(`${id}.`);
  const keys = columns.map(({ scenario, load, metric }) => `${scenario}-${load}-${metric}`);
  const sorted = Math.max(0, keys.indexOf(query.get('by') ?? ''));
  const rows = variants.toSorted((a, b) => byRatio(columns[sorted]!, a.cells[sorted]!, b.cells[sorted]!));
  const labelOf = (variant: string): string => capitalised(looks[variant]?.label ?? variant);
  return (
    <div className={styles.block} id={id} data-keys={id} data-ranking>
      <table className={styles.ranking} tabIndex={0} aria-label="Ranking">
        <thead>
          <tr>
            <th scope="col">Variant</th>
            {columns.map(({ title, better }, index) => (
              <th
                key={keys[index]}
                scope="col"
                aria-sort={index !== sorted ? undefined : better === 'lower' ? 'ascending' : 'descending'}
              >
                <button
                  type="button"
                  className={shared.textButton}
                  onClick={() => query.set({ by: index > 0 ? keys[index] : undefined })}
                >
                  {title}
                </button>
                <small className={shared.muted}>{better} is better</small>
              </th>
            ))}
          </tr>
        </thead>
        <tbody>
          {rows.map((row) => (
            <tr key={row.variant} data-variant={row.variant}>
              <th scope="row">
                {labelOf(row.variant)}
                {row.joined && ' †'}
              </th>
              {keys.map((key, index) => (
                <Cell key={key} {...{ ranking, row, index }} />
              ))}
            </tr>
          ))}
        </tbody>
      </table>
      <p className={shared.small}>
        Under each figure is its ratio to {labelOf(baseline)}, side by side, with the interval.{' '}
        {RANKS_EXPLAINED} Choose a heading to sort by it.
      </p>
      {rows.map(
        ({ variant, joined }) =>
          joined && (
            <p key={variant} className={shared.small}>
              † {describeJoined(labelOf(variant), joined)}
            </p>
          ),
      )}
      {rows.map(
        ({ variant, failure }) =>
          failure && (
            <details key={variant} data-failure>
              <summary className={shared.caution}>Why {labelOf(variant)} failed</summary>
              <pre tabIndex={0}>{failure}</pre>
            </details>
          ),
      )}
    </div>
  );
}
