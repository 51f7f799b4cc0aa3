import { type ReactNode, useState } from 'react';
import {
  type Timed,
  ratesOverTime,
  valuesOverTime,
} from '../../../../experiments/lab/analysis/src/over-time.ts';
import { metricOf, pointOf, requireCell, scenarioOf, variantsIn } from '../../data/lookup.ts';
import { titleWithUnit } from '../../data/words.ts';
import { useStudy } from '../Study.tsx';
import styles from './Chart.module.css';
import { ChartTable } from './ChartTable.tsx';
import { LazyPlot } from './LazyPlot.tsx';
import { LineName } from './LineName.tsx';
import type { ChartLine } from './lines.ts';

const TIME_TITLE = 'Seconds into the window';

function lineOf(name: string, slot: number, values: Timed[]): ChartLine {
  const points = values.map(([timeS, value]) => ({
    load: Number(timeS.toFixed(1)),
    amount: { value },
    flags: [],
  }));
  return { key: name, variant: name, slot, isOriginal: false, isSupplement: false, points };
}

function Panel({ lines, about, unit }: { lines: ChartLine[]; about: string; unit: string }): ReactNode {
  const titles = { valueTitle: titleWithUnit(about, unit), loadTitle: TIME_TITLE };
  return (
    <div data-panel={about}>
      <LazyPlot lines={lines} log={false} logLoad={false} unit={unit} {...titles} />
      <div className={styles.legend}>
        {lines.map((line) => (
          <LineName key={line.key} line={line} />
        ))}
      </div>
      {lines.length > 0 && <ChartTable lines={lines} {...titles} />}
    </div>
  );
}

interface TimelineProps {
  scenario: string;
  load: number;
  /** The one shown first. */
  variant: string;
  /** Titles, by the program's own keys. Counters are drawn as rates, and gauges as they are. */
  counters: Record<string, string>;
  gauges: Record<string, string>;
}

/** What a self-driving program counted, through one repetition's window. */
export function Timeline({ scenario, load, counters, gauges, ...props }: TimelineProps): ReactNode {
  const { study, run } = useStudy();
  const declared = scenarioOf(study, scenario);
  requireCell(declared, props.variant, load);
  const [variant, setVariant] = useState(props.variant);
  const timeline = pointOf(run, scenario, variant, load)?.timeline;
  const linesOf = (
    titles: Record<string, string>,
    read: typeof ratesOverTime,
    firstSlot: number,
  ): ChartLine[] =>
    timeline
      ? Object.entries(titles).map(([key, title], index) =>
          lineOf(title, firstSlot + index, read(timeline, key)),
        )
      : [];

  return (
    <figure className={styles.chart} data-timeline={scenario}>
      <figcaption className={styles.caption}>
        <strong>One repetition over time</strong>
        {declared.about}
      </figcaption>
      <div className={styles.controls}>
        <label>
          Variant
          <select value={variant} onChange={(event) => setVariant(event.target.value)}>
            {variantsIn(declared).map((name) => (
              <option key={name}>{name}</option>
            ))}
          </select>
        </label>
      </div>
      <div className={styles.panels}>
        <Panel lines={linesOf(counters, ratesOverTime, 0)} {...metricOf(study, 'throughput_rps')} />
        <Panel
          lines={linesOf(gauges, valuesOverTime, Object.keys(counters).length)}
          about={Object.values(gauges).join(', ')}
          unit=""
        />
      </div>
    </figure>
  );
}
