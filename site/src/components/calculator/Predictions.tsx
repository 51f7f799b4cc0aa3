import Link from '@docusaurus/Link';
import clsx from 'clsx';
import type { ReactNode } from 'react';
import { limitsOf } from '#analysis';
import { runnerQuery } from '../../data/addresses.ts';
import type { WaitingPoint } from '../../data/types.ts';
import { capitalised, figureId, formatAmount, formatLoad, formatMiss } from '../../data/words.ts';
import shared from '../ui/shared.module.css';
import { useStandings } from '../home/AllStudies.tsx';
import { CellFlags, ColumnHeads } from '../ui/TableParts.tsx';
import styles from './Calculator.module.css';

const TOLERANCE = 0.15;

interface Checked extends WaitingPoint {
  to: string;
  predictedRps: number;
  /** How far the prediction lies from the measurement, as a share of the measurement. */
  error: number;
}

function Table({ points, label }: { points: Checked[]; label: string }): ReactNode {
  const figure = (value: number): string => formatAmount({ value });
  return (
    <table className={clsx(shared.figures, styles.check)} tabIndex={0} aria-label={label}>
      <ColumnHeads
        titles={['Measured point', 'Predicted', 'Measured', 'Off by', 'At once', 'Trips × ms', 'Server CPU']}
      />
      <tbody>
        {points.map(({ study, scenario, variant, load, labels, service, error, flags, ...point }) => (
          <tr key={`${study} ${scenario} ${variant} ${load}`} data-about={study}>
            <th scope="row">
              <Link to={point.to}>{capitalised(labels[1])}</Link>
              <small className={shared.muted}>
                {labels[0]}, at {formatLoad(load)}
              </small>
            </th>
            <td data-label="Predicted">
              {figure(point.predictedRps)}
              {(point.orderedWindowRps ?? Infinity) < point.predictedRps && (
                <small className={shared.muted}>window {figure(point.orderedWindowRps!)}</small>
              )}
            </td>
            <td data-label="Measured" data-cells={figureId('throughput_rps', { scenario, variant, load })}>
              {formatAmount(point.measured)}
              <CellFlags flags={flags} />
            </td>
            <td data-label="Off by">{formatMiss(error)}</td>
            <td data-label="At once">{formatLoad(service.threads!)}</td>
            <td data-label="Trips × ms">
              {service.stages[0]!.roundTrips} × {figure(service.stages[0]!.latencyMs)}
            </td>
            <td data-label="Server CPU">
              {point.serverCpuPct === undefined ? '–' : `${point.serverCpuPct}%`}
            </td>
          </tr>
        ))}
      </tbody>
    </table>
  );
}

/** The calculator against what was measured. `data` is added at build time, by plugin/attach-data.ts. */
export function Predictions({ data }: { data: WaitingPoint[] }): ReactNode {
  const points = useStandings().flatMap(({ study, runner }) =>
    data
      .filter((point) => point.study === study.name && point.runner === runner)
      .map((point): Checked => {
        const predictedRps = limitsOf(point.service)[0]!.ceilingRps;
        const to = study.path + runnerQuery(study, runner);
        return { ...point, to, predictedRps, error: predictedRps / point.measured.value - 1 };
      }),
  );
  if (points.length === 0) return <p>No run on this class has a point to check it against.</p>;
  const hits = points.filter(({ error }) => Math.abs(error) <= TOLERANCE);
  const misses = points.filter((point) => !hits.includes(point));
  return (
    <div data-predictions>
      <p>
        <strong>
          It predicts {hits.length} of our {points.length} points within {100 * TOLERANCE}%.
        </strong>{' '}
        Rates are per second.
      </p>
      {misses.length > 0 && (
        <details>
          <summary>The {misses.length} that it misses</summary>
          <Table points={misses} label="Points that the calculator misses" />
        </details>
      )}
      <details>
        <summary>The {hits.length} that it predicts</summary>
        <Table points={hits} label="Points that the calculator predicts" />
      </details>
    </div>
  );
}
