import type { ReactNode } from 'react';
import { usePlotArea, useXAxisScale, useYAxisScale } from 'recharts';
import { colourOf } from '../../data/palette.ts';
import { formatAmount } from '../../data/words.ts';
import type { Axis } from './axis.ts';
import type { ChartLine } from './lines.ts';

interface Ceiling {
  colour: string;
  steps: { load: number; rps: number }[];
}

/** Variants that share a ceiling get one line, in no variant's colour. */
export function ceilingsOf(lines: ChartLine[]): Ceiling[] {
  const ceilings = new Map<string, Ceiling>();
  for (const { points, slot } of lines) {
    const steps = points.flatMap(({ load, ceilingRps }) => (ceilingRps ? [{ load, rps: ceilingRps }] : []));
    const key = [...new Set(steps.map((step) => step.rps))].join();
    if (key) ceilings.set(key, { steps, colour: ceilings.has(key) ? 'var(--lb-muted)' : colourOf(slot) });
  }
  return [...ceilings.values()];
}

export function Ceilings({ ceilings, axis }: { ceilings: Ceiling[]; axis: Axis }): ReactNode {
  const area = usePlotArea();
  const x = useXAxisScale();
  const y = useYAxisScale();
  if (!area || !x || !y) return null;

  return ceilings.map(({ steps, colour }, index) => {
    const inside = steps.filter(({ rps }) => rps >= axis.domain[0] && rps <= axis.domain[1]);
    const [first] = inside;
    if (!first) return null;
    const flat = steps.every(({ rps }) => rps === first.rps);
    const path = flat
      ? `M${area.x} ${y(first.rps)}h${area.width}`
      : `M${inside.map(({ load, rps }) => `${x(load)} ${y(rps)}`).join('L')}`;
    return (
      <g key={index} data-ceiling>
        <path
          d={path}
          stroke={colour}
          strokeDasharray="1 4"
          strokeWidth="1.5"
          strokeLinecap="round"
          fill="none"
        />
        <text
          x={flat ? area.x + 4 : x(first.load)}
          y={(y(first.rps) ?? 0) - 6}
          fill={colour}
          fontSize="11"
          stroke="var(--lb-page)"
          strokeWidth="3"
          paintOrder="stroke"
        >
          ceiling {flat && formatAmount({ value: first.rps })}
        </text>
      </g>
    );
  });
}
