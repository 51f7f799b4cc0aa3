import Link from '@docusaurus/Link';
import useBrokenLinks from '@docusaurus/useBrokenLinks';
import type { ReactNode } from 'react';
import { useQuery } from '../../hooks/useQuery.ts';
import { More } from '../ui/More.tsx';
import shared from '../ui/shared.module.css';
import styles from './Chart.module.css';
import { spansWidely } from './axis.ts';
import { Bars, barNotes } from './Bars.tsx';
import { ChartNotes } from './ChartNotes.tsx';
import { ChartTable } from './ChartTable.tsx';
import { DownloadButton } from './DownloadButton.tsx';
import { LazyPlot } from './LazyPlot.tsx';
import { LineName } from './LineName.tsx';
import { type Axes, type ChartLine, type LinePoint, loadsOf, valuesOf } from './lines.ts';
import { linesAsRows } from './rows.ts';
import { Toggle } from './Toggle.tsx';

export interface ChartFrameProps {
  /** Unique in its page. The chart's state is in the URL, under keys that begin with it. */
  id: string;
  title: string;
  about: string;
  /** Of its download, without the extension. It says what the chart shows now, as the id does not. */
  fileName: string;
  axes: Axes;
  lines: ChartLine[];
  /** The names that can be switched off, and those that start switched on. By default, all the lines'. */
  names?: string[];
  initial?: string[];
  /** By default, a log scale where the values span a wide range. */
  log?: boolean;
  /** Draws bars where all the lines have one load. */
  barsAtOneLoad?: boolean;
  compact?: boolean;
  /** While another run loads, `lines` are those of the one before. They keep the chart's size, unseen. */
  isLoading?: boolean;
  controls?: ReactNode;
  /** Stands in the plot's place where no line has a value. */
  missing?: ReactNode;
  notes?: (drawn: ChartLine[], areBars: boolean) => (string | false | undefined)[];
  details?: (line: ChartLine, point: LinePoint, close: () => void) => ReactNode;
  marks?: Record<`data-${string}`, string>;
}

const pointKey = (line: ChartLine, point: LinePoint): string => `${line.key}@${point.load}`;

/** A plot with its controls, legend, notes and table. */
export function ChartFrame({ id, title, about, axes, ...props }: ChartFrameProps): ReactNode {
  const query = useQuery(`${id}.`);
  useBrokenLinks().collectAnchor(`chart-${id}`);
  const isOn = (key: string, otherwise = false): boolean => (query.get(key) ?? `${+otherwise}`) === '1';
  const turn = (key: string) => (on: boolean) => query.set({ [key]: `${+on}` });

  const { names = props.lines.map((line) => line.variant), initial = names } = props;
  const on = query.get('show')?.split('|') ?? initial;
  const show = (name: string, wanted: boolean): void =>
    query.set({ show: names.filter((each) => (each === name ? wanted : on.includes(each))).join('|') });

  const lines = props.lines.filter((line) => line.kind !== 'original' || isOn('original'));
  // A name from a reader's file has no switch, so that it never gets into the URL.
  const drawn = lines.filter(({ variant }) => on.includes(variant) || !names.includes(variant));
  const areBars = Boolean(props.barsAtOneLoad) && loadsOf(lines).length === 1 && valuesOf(drawn).length > 0;
  const log = !areBars && isOn('log', props.log ?? spansWidely(valuesOf(drawn)));
  const legend = lines.filter(
    (line) => line.kind !== 'original' || lines.find(({ variant }) => variant === line.variant) === line,
  );

  const open = (line: ChartLine, point: LinePoint): void => query.set({ point: pointKey(line, point) });
  const asked = query.get('point');
  const details = lines.flatMap((line) =>
    line.points
      .filter((point) => point.cell && pointKey(line, point) === asked)
      .map((point) => props.details?.(line, point, () => query.set({ point: undefined }))),
  );
  const missing =
    valuesOf(lines).length > 0 ? 'No series that is switched on has this metric.' : props.missing;
  const switches = (
    <div className={shared.controls} role="group" aria-label="Variants shown">
      {legend.map((line) =>
        names.includes(line.variant) ? (
          <Toggle
            key={line.key}
            on={on.includes(line.variant)}
            onChange={(wanted) => show(line.variant, wanted)}
          >
            <LineName line={line} />
          </Toggle>
        ) : (
          <LineName key={line.key} line={line} />
        ),
      )}
    </div>
  );

  return (
    <figure
      id={`chart-${id}`}
      className={styles.chart}
      data-compact={props.compact}
      data-keys={id}
      aria-busy={props.isLoading}
      {...props.marks}
    >
      <figcaption className={styles.caption}>
        <strong>
          {title}{' '}
          <Link to={`#chart-${id}`} className="hash-link" aria-label={`Link to the chart: ${title}`} />
        </strong>
        {about}
      </figcaption>
      <div className={shared.controls}>
        {props.controls}
        {!areBars && (
          <Toggle on={log} onChange={turn('log')}>
            Log scale
          </Toggle>
        )}
        {props.lines.some((line) => line.kind === 'original') && (
          <Toggle on={isOn('original')} onChange={turn('original')}>
            The original’s figures
          </Toggle>
        )}
      </div>
      {areBars ? (
        <Bars lines={drawn} axes={axes} isLoading={props.isLoading} onOpen={open} />
      ) : (
        <LazyPlot
          lines={props.isLoading ? [] : drawn}
          log={log}
          axes={axes}
          missing={props.isLoading ? <span role="status">Loading the run…</span> : missing}
          onOpen={open}
        />
      )}
      {/* Bars carry their own names. */}
      {areBars ? <More title="Choose what to compare">{switches}</More> : switches}
      <ChartNotes
        lines={areBars ? [] : drawn}
        log={log}
        axes={axes}
        more={[...(props.notes?.(drawn, areBars) ?? []), ...(areBars ? barNotes(drawn) : [])]}
      />
      {details[0]}
      {lines.length > 0 && (
        <div className={styles.foot}>
          <ChartTable
            lines={lines}
            axes={axes}
            isOpen={isOn('table')}
            onToggle={turn('table')}
            onOpen={open}
          />
          <DownloadButton name={props.fileName} rows={() => linesAsRows(drawn, axes)} />
        </div>
      )}
    </figure>
  );
}
