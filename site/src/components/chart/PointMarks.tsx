import type { ReactNode } from 'react';
import { useXAxisScale, useYAxisScale } from 'recharts';
import { colourOf } from '../../data/palette.ts';
import type { Axis } from './axis.ts';
import type { ChartLine, LinePoint } from './lines.ts';
import { Marker } from './Marker.tsx';

interface PointMarksProps {
  line: ChartLine;
  axis: Axis;
  onOpen: (line: ChartLine, point: LinePoint) => void;
}

/** A line's markers, with their interval bars, flags and lower-bound arrows. */
export function PointMarks({ line, axis, onOpen }: PointMarksProps): ReactNode {
  const xScale = useXAxisScale();
  const yScale = useYAxisScale();
  const [bottom, top] = axis.domain;
  const y = (value: number): number => yScale?.(Math.min(Math.max(value, bottom), top)) ?? 0;
  if (!xScale || !yScale) return null;

  return (
    <g
      data-line={line.variant}
      data-original={line.kind === 'original'}
      data-kind={line.kind}
      stroke={colourOf(line.slot)}
      fill="none"
    >
      {line.points.map((point) => {
        const { load, amount, flags, cell } = point;
        if (!amount || amount.value < bottom) return null;
        const { value, low, high, atLeast, atMost } = amount;
        // An end that runs off the axis gets no cap, so that it does not look like the interval's end.
        const cap = (end: number): string =>
          end >= bottom && end <= top ? `M-4 ${y(end) - y(value)}h8` : '';
        return (
          <g key={load} transform={`translate(${xScale(load)} ${y(value)})`}>
            {low !== undefined && high !== undefined && (
              <path d={`M0 ${y(low) - y(value)}V${y(high) - y(value)}${cap(low)}${cap(high)}`} />
            )}
            {atLeast && <path d="M0-5V-17m-4 5l4-5l4 5" strokeWidth="1.5" data-lower-bound />}
            {atMost && <path d="M0 5V17m-4-5l4 5l4-5" strokeWidth="1.5" />}
            {flags.length > 0 && <circle r="8.5" stroke="var(--lb-caution)" strokeWidth="1.5" data-flagged />}
            <Marker slot={line.slot} kind={line.kind} />
            {cell && (
              <circle
                r="9"
                fill="transparent"
                stroke="none"
                cursor="pointer"
                data-point={load}
                onClick={() => onOpen(line, point)}
              />
            )}
          </g>
        );
      })}
    </g>
  );
}
