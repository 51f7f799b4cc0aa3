import clsx from 'clsx';
import type { ReactNode } from 'react';
import { type Service, limitsOf } from '#analysis';
import type { CapacityPoint } from '../../data/types.ts';
import { capitalised, figureId, formatAmount, formatMiss } from '../../data/words.ts';
import shared from '../ui/shared.module.css';
import { useStanding } from '../home/AllStudies.tsx';
import { PageLink } from '../ui/PageLink.tsx';
import { CellFlags, ColumnHeads } from '../ui/TableParts.tsx';
import { nameOf } from './Bottleneck.tsx';
import styles from './Calculator.module.css';
import { CALCULATOR_ANCHOR, queryOf } from './inputs.ts';

interface CapacitiesProps {
  study: string;
  /** Each variant as a reader would type it in, but for its CPU. */
  services: Record<string, Service>;
  /** The scenario whose CPU per request is used. That of the search itself would give the answer away. */
  cpuFrom: string;
  /** Added at build time, by plugin/attach-data.ts. */
  data: CapacityPoint[];
}

/** The calculator against the capacities that a study measured. */
export function Capacities({ study, services, cpuFrom, data }: CapacitiesProps): ReactNode {
  const { runner } = useStanding(study);
  const rows = data
    .filter((point) => point.study === study && point.runner === runner && point.variant in services)
    .flatMap((point) => {
      const cpuUs = point.cpuUs[cpuFrom];
      const cpuMs = cpuUs && Number((cpuUs / 1000).toPrecision(3));
      const service = { ...services[point.variant]!, cpus: point.cpus, cpuMs };
      const [limit] = limitsOf(service);
      return limit ? { ...point, service, limit } : [];
    });
  if (rows.length === 0) return <p>No run on this class has a capacity to check it against.</p>;
  return (
    <table
      className={clsx(shared.figures, styles.check)}
      tabIndex={0}
      aria-label="Capacities, predicted and measured"
      data-capacities
      data-about={study}
    >
      <ColumnHeads titles={['Open in the calculator', 'Bottleneck', 'Predicted', 'Measured', 'Off by']} />
      <tbody>
        {rows.map(({ scenario, variant, load, label, service, limit, capacity, flags }) => (
          <tr key={variant} data-variant={variant}>
            <th scope="row">
              <PageLink query={queryOf(service)} anchor={CALCULATOR_ANCHOR}>
                {capitalised(label)}
              </PageLink>
            </th>
            <td data-label="Bottleneck">{nameOf(limit, service)}</td>
            <td data-label="Predicted">{formatAmount({ value: limit.ceilingRps }, 'req/s')}</td>
            <td data-label="Measured" data-cells={figureId('capacity_rps', { scenario, variant, load })}>
              {formatAmount(capacity, 'req/s')}
              <CellFlags flags={flags} />
            </td>
            <td data-label="Off by">{formatMiss(limit.ceilingRps / capacity.value - 1)}</td>
          </tr>
        ))}
      </tbody>
    </table>
  );
}
