import type { ReactNode } from 'react';
import { formatNumber } from '#analysis';
import type { TestView } from '../../data/types.ts';
import styles from './Claim.module.css';

const WIDTH = 220;
const INSET = 24;
const INK = 'var(--ifm-font-color-base)';
/** Nearer than this, two labels would overlap. */
const LABEL_WIDTH = 30;

/** A log scale, since an effect may be a thousand times its threshold, that always spans a visible ratio. */
function scaleFor(values: number[]): (value: number) => number {
  const logs = values.filter((value) => value > 0).map(Math.log);
  const middle = (Math.min(...logs) + Math.max(...logs)) / 2;
  const span = Math.max(Math.max(...logs) - Math.min(...logs), 0.2);
  return (value) => {
    const x = value > 0 ? WIDTH / 2 + ((Math.log(value) - middle) / span) * (WIDTH - 2 * INSET) : 0;
    // Rounded, so that the browser's logarithm draws what the build's did.
    return Math.round(x * 10) / 10;
  };
}

/** A test's interval against the shaded range in which it passes. A lower or upper bound trails off to its open side. */
export function IntervalGraphic({
  test: { amount, min, max, effect, threshold, bound },
}: {
  test: TestView;
}): ReactNode {
  const limits = [min, max].filter((limit) => limit !== undefined);
  if (!amount || !limits.some((limit) => limit > 0)) return null;
  const { value, low = value, high = value } = amount;
  const x = scaleFor([...limits, low, value, high]);
  const from = min === undefined ? 0 : x(min);
  const to = max === undefined ? WIDTH : x(max);
  const crowded = limits.length === 2 && to - from < LABEL_WIDTH;
  return (
    <svg
      className={styles.graphic}
      width={WIDTH}
      height="34"
      role="img"
      aria-label={`${effect}; must be ${threshold}`}
    >
      <rect x={from} y="2" width={to - from} height="18" fill="var(--lb-good-wash)" />
      <path d={`M0 20H${WIDTH}`} stroke="var(--lb-rule)" />
      {limits.map((limit) => (
        <g key={limit} transform={`translate(${x(limit)})`}>
          <path d="M0 2V23" stroke="var(--lb-good)" />
          <text y="33" textAnchor={crowded ? (limit === min ? 'end' : 'start') : 'middle'}>
            {formatNumber(limit)}
          </text>
        </g>
      ))}
      <path d={`M${x(low)} 7v8m0-4H${x(high)}m0-4v8`} stroke={INK} strokeWidth="1.3" fill="none" />
      {bound && (
        <path d={`M${x(value)} 11H${bound === 'lower' ? WIDTH : 0}`} stroke={INK} strokeDasharray="2 3" />
      )}
      <circle cx={x(value)} cy="11" r="3" fill={INK} />
    </svg>
  );
}
