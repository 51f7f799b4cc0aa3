import type { ReactNode } from 'react';
import { CartesianGrid, Line, LineChart, ReferenceLine, Tooltip, XAxis, YAxis, ZIndexLayer } from 'recharts';
import { axisFor, namedAxis, spansWidely, tickLabel } from './axis.ts';
import { Ceilings, ceilingsOf } from './Ceilings.tsx';
import { type Axes, type ChartLine, type LinePoint, loadsOf, pointAt, valuesOf } from './lines.ts';
import { strokeOf } from './Marker.tsx';
import { PlotTooltip } from './PlotTooltip.tsx';
import { PointMarks } from './PointMarks.tsx';

/** An interval's end or a ceiling further than this from the data would flatten it, and is left to the table. */
const REACH = 2;
/** Above Recharts' lines, below its cursor. */
const MARKS_LAYER = 600;
const AXIS_STYLE = { stroke: 'var(--lb-rule)', tick: { fill: 'var(--lb-muted)' }, tickFormatter: tickLabel };

export interface PlotProps {
  lines: ChartLine[];
  log: boolean;
  axes: Axes;
  onOpen: (line: ChartLine, point: LinePoint) => void;
}

function extent(lines: ChartLine[]): number[] {
  const values = valuesOf(lines);
  const [least, most] = [Math.min(...values) / REACH, Math.max(...values) * REACH];
  const near = lines
    .flatMap((line) =>
      line.points.flatMap(({ amount, ceilingRps }) => [amount?.low, amount?.high, ceilingRps]),
    )
    .filter((value): value is number => value !== undefined && value >= least && value <= most);
  // The last two keep a marker off the frame of a log axis, and an arrow inside it.
  return [...values, ...near, Math.min(...values) / 1.1, Math.max(...values) * 1.02];
}

export default function Plot({ lines, log, axes, onOpen }: PlotProps): ReactNode {
  const { valueTitle, loadTitle, logLoad, loadNames, rules = [], moments = [] } = axes;
  const loads = loadsOf(lines);
  const x = loadNames
    ? namedAxis(Object.keys(loadNames).map(Number), logLoad ?? false)
    : axisFor(loads, logLoad ?? spansWidely(loads));
  const y = axisFor([...extent(lines), ...rules], log);
  const valueAt = (line: ChartLine, stretch: number | undefined, load: number): number | null => {
    const point = pointAt(line, load);
    const value = point?.stretch === stretch ? point?.amount?.value : undefined;
    return value !== undefined && value >= y.domain[0] ? value : null;
  };
  const scaled = (title: string, scale: string): string => (scale === 'log' ? `${title}, log scale` : title);

  return (
    <LineChart
      // Recharts takes up a new scale one render late, and would put a linear axis's zeros on the log one.
      key={`${x.scale} ${y.scale}`}
      responsive
      width="100%"
      height="100%"
      data={loads.map((load) => ({ load }))}
      margin={{ top: 20, right: 14, bottom: 4, left: 0 }}
      aria-label={`${valueTitle} against ${loadTitle.toLowerCase()}. The table below has the same figures.`}
    >
      <CartesianGrid stroke="var(--lb-grid)" vertical={false} />
      <XAxis
        {...x}
        {...AXIS_STYLE}
        type="number"
        dataKey="load"
        height={44}
        {...(loadNames && { tickFormatter: (load: number) => loadNames[load] ?? '' })}
        padding={loadNames ? { left: 24, right: 24 } : { left: x.scale === 'log' ? 14 : 0, right: 6 }}
        label={{
          value: loadNames ? loadTitle : scaled(loadTitle, x.scale),
          position: 'insideBottom',
          fill: 'var(--lb-muted)',
        }}
      />
      <YAxis
        {...y}
        {...AXIS_STYLE}
        type="number"
        width={56}
        interval={0}
        label={{
          value: scaled(valueTitle, y.scale),
          angle: -90,
          position: 'insideLeft',
          textAnchor: 'middle',
          fill: 'var(--lb-muted)',
        }}
      />
      <Tooltip
        isAnimationActive={false}
        cursor={{ stroke: 'var(--lb-rule)' }}
        content={<PlotTooltip lines={lines} axes={axes} />}
      />
      <Ceilings ceilings={ceilingsOf(lines)} axis={y} />
      {rules.map((value) => (
        <ReferenceLine key={value} y={value} stroke="var(--lb-muted)" strokeDasharray="2 4" />
      ))}
      {moments.map(({ at, about }) => (
        <ReferenceLine
          key={at}
          x={at}
          stroke="var(--lb-muted)"
          strokeDasharray="2 4"
          label={{ value: about, position: 'top', fill: 'var(--lb-muted)' }}
        />
      ))}
      {lines.flatMap((line) =>
        [...new Set(line.points.map(({ stretch }) => stretch))].map((stretch) => (
          <Line
            key={`${line.key} ${stretch}`}
            name={line.key}
            dataKey={({ load }: { load: number }) => valueAt(line, stretch, load)}
            {...strokeOf(line)}
            dot={false}
            activeDot={false}
            connectNulls
            isAnimationActive={false}
          />
        )),
      )}
      <ZIndexLayer zIndex={MARKS_LAYER}>
        {lines.map((line) => (
          <PointMarks key={line.key} line={line} axis={y} onOpen={onOpen} />
        ))}
      </ZIndexLayer>
    </LineChart>
  );
}
