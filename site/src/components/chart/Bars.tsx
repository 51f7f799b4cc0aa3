import clsx from 'clsx';
import type { ReactNode } from 'react';
import { STATUS_WORDS, isDisturbed } from '#analysis';
import { colourOf } from '../../data/palette.ts';
import { NOT_MEASURED, formatAmount, formatInterval, formatLoad } from '../../data/words.ts';
import shared from '../ui/shared.module.css';
import { CellFlags } from '../ui/TableParts.tsx';
import styles from './Bars.module.css';
import { collectingNotes } from './ChartNotes.tsx';
import { LineName } from './LineName.tsx';
import { type Axes, type ChartLine, type LinePoint, loadsOf } from './lines.ts';

const ROOM_FOR_ARROW = 1.08;

interface BarsProps {
  /** Each has one point, and all at the same load. */
  lines: ChartLine[];
  axes: Axes;
  /** The bars are then those of the run before, and only keep their place. */
  isLoading?: boolean;
  onOpen: (line: ChartLine, point: LinePoint) => void;
}

/** What ChartNotes says of a plot's marks, for bars. */
export function barNotes(lines: ChartLine[]): (string | false)[] {
  const points = lines.flatMap((line) => line.points);
  const flags = [...new Set(points.flatMap((point) => point.flags))];
  const disturbed = flags.filter(isDisturbed).map((flag) => STATUS_WORDS[flag].reason);
  return [
    points.some(({ amount }) => amount?.low !== undefined) &&
      'Brackets and thin lines are intervals. A figure without one was measured once.',
    points.some(({ amount }) => amount?.atLeast) &&
      'A bar with an arrow (≥) is only a lower bound, so it cannot be ranked against a longer one.',
    points.some(({ ceilingRps }) => ceilingRps) &&
      'A ceiling is how many can wait at once, divided by how long each waits.',
    ...flags
      .filter((flag) => !isDisturbed(flag))
      .map((flag) => `Where a bar says so, ${STATUS_WORDS[flag].reason} in at least one repetition.`),
    disturbed.length > 0 &&
      `† In some repetitions ${disturbed.join(', or ')}. A figure leaves those out, unless it has no others.`,
    ...collectingNotes(lines),
    points.some(({ cell }) => cell) && 'Choose a figure for its source, machine and command.',
  ];
}

/** Stands in for a plot where there is one load, and so no curve to draw. */
export function Bars({ lines, axes, isLoading, onOpen }: BarsProps): ReactNode {
  const points = lines.map((line) => line.points[0]!);
  // An interval may be many times its value, and is cut off before it squeezes the bars.
  const ends = points.flatMap(({ amount }) =>
    amount
      ? Math.min(amount.high ?? amount.value, 1.5 * amount.value) * (amount.atLeast ? ROOM_FOR_ARROW : 1)
      : [],
  );
  const most = Math.max(...ends) || 1;
  const along = (value: number): number => 100 * Math.min(Math.max(value / most, 0), 1);
  return (
    <div className={styles.bars} data-bars>
      <p className={shared.small}>
        {isLoading ? (
          <span role="status">Loading the run…</span>
        ) : (
          (axes.loadWords ?? `${axes.loadTitle}: ${formatLoad(loadsOf(lines)[0]!)}`)
        )}
      </p>
      {lines.map((line, index) => {
        const point = points[index]!;
        const { amount, flags, cell } = point;
        const figure = amount ? formatAmount(amount, axes.unit) : NOT_MEASURED;
        return (
          <div key={line.key} className={styles.row} data-bar={line.variant} data-kind={line.kind}>
            <LineName line={line} />
            <span>
              {cell ? (
                <button
                  type="button"
                  className={shared.textButton}
                  data-cells={point.figure}
                  onClick={() => onOpen(line, point)}
                >
                  {figure}
                </button>
              ) : (
                figure
              )}{' '}
              {amount?.low !== undefined && (
                <small className={shared.muted}>({formatInterval(amount)}) </small>
              )}
              {point.ceilingRps && (
                <small className={shared.muted}>ceiling {formatAmount({ value: point.ceilingRps })} </small>
              )}
              {flags.some(isDisturbed) && <span className={shared.caution}>† </span>}
              <CellFlags
                flags={flags.filter((flag) => !isDisturbed(flag))}
                collectingPct={point.collectingPct}
              />
            </span>
            <div className={styles.track}>
              <div
                className={clsx(styles.bar, amount?.atLeast && shared.openEnded)}
                data-lower-bound={amount?.atLeast}
                style={{ width: `${along(amount?.value ?? 0)}%`, background: colourOf(line.slot) }}
                data-length
              />
              {amount?.low !== undefined && amount.high !== undefined && (
                <div
                  className={styles.interval}
                  style={{ left: `${along(amount.low)}%`, right: `${100 - along(amount.high)}%` }}
                />
              )}
            </div>
          </div>
        );
      })}
    </div>
  );
}
