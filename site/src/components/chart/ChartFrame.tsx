import { type ReactNode, useState } from 'react';
import { metricOf, variantOf } from '../../data/lookup.ts';
import { titleWithUnit } from '../../data/words.ts';
import { useStudy } from '../Study.tsx';
import { spansWidely } from './axis.ts';
import styles from './Chart.module.css';
import { ChartNotes } from './ChartNotes.tsx';
import { ChartTable } from './ChartTable.tsx';
import { LazyPlot } from './LazyPlot.tsx';
import { LineName } from './LineName.tsx';
import { type ChartLine, valuesOf } from './lines.ts';
import { Toggle } from './Toggle.tsx';

/** What a page may say of any chart. */
export interface ChartOptions {
  metric: string;
  /** The variants that start switched on, with the alternatives that come from them. By default, all but the controls. */
  variants?: string[];
  /** By default, a log scale where the values span a wide range. */
  log?: boolean;
}

interface ChartFrameProps extends ChartOptions {
  name: string;
  about: string;
  loadTitle: string;
  /** The variants and metrics on offer. */
  all: string[];
  metrics: string[];
  oursOf: (metric: string) => ChartLine[];
  theirsOf: (metric: string) => ChartLine[];
}

/** A plot with its controls, legend, notes and table. */
export function ChartFrame({
  name,
  loadTitle,
  all,
  metrics,
  oursOf,
  theirsOf,
  ...props
}: ChartFrameProps): ReactNode {
  const { study } = useStudy();
  const subjects = all.filter((variant) => variantOf(study, variant).role !== 'control');

  const [metric, setMetric] = useState(props.metric);
  const [chosenLog, setLog] = useState(props.log);
  const [withOriginal, setWithOriginal] = useState(false);
  const isChosen = (variant: string | undefined): boolean => {
    if (variant === undefined) return false;
    const { role, baseline } = variantOf(study, variant);
    return props.variants?.includes(variant) || (role === 'alternative' && isChosen(baseline));
  };
  const [on, setOn] = useState(props.variants ? all.filter(isChosen) : subjects.length > 0 ? subjects : all);

  const { about, unit, better } = metricOf(study, metric);
  const ours = oursOf(metric);
  const theirs = theirsOf(metric);
  const lines = [...ours, ...(withOriginal ? theirs : [])];
  const drawn = lines.filter((line) => on.includes(line.variant));
  const log = chosenLog ?? spansWidely(valuesOf(drawn));
  const titles = { valueTitle: titleWithUnit(about, unit), loadTitle };
  const legend = lines.filter(
    (line) => !line.isOriginal || !ours.some(({ variant }) => variant === line.variant),
  );

  const missing =
    valuesOf(lines).length === 0 ? undefined : 'No variant that is switched on has this metric.';

  return (
    <figure className={styles.chart} data-scenario={name}>
      <figcaption className={styles.caption}>
        <strong>
          {titles.valueTitle}, {better} is better
        </strong>
        {props.about}
      </figcaption>
      <div className={styles.controls}>
        <label>
          Metric
          <select value={metric} onChange={(event) => setMetric(event.target.value)}>
            {[...new Set([...metrics, metric])].map((name) => (
              <option key={name} value={name}>
                {metricOf(study, name).about}
              </option>
            ))}
          </select>
        </label>
        <Toggle on={log} onChange={setLog}>
          Log scale
        </Toggle>
        {theirs.length > 0 && (
          <Toggle on={withOriginal} onChange={setWithOriginal}>
            The original’s figures
          </Toggle>
        )}
      </div>
      <LazyPlot lines={drawn} log={log} unit={unit} missing={missing} {...titles} />
      <div className={styles.legend} role="group" aria-label="Variants shown">
        {legend.map((line) => (
          <Toggle
            key={line.key}
            on={on.includes(line.variant)}
            onChange={(wanted) =>
              setOn(wanted ? [...on, line.variant] : on.filter((name) => name !== line.variant))
            }
          >
            <LineName line={line} />
          </Toggle>
        ))}
        {drawn.some((line) => line.isOriginal) && (
          <strong>Hollow: the original author’s, on their hardware</strong>
        )}
      </div>
      <ChartNotes lines={drawn} log={log} />
      {lines.length > 0 && <ChartTable lines={lines} {...titles} />}
    </figure>
  );
}
