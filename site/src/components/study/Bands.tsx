import type { ReactNode } from 'react';
import { BAND_EDGES_MS } from '#analysis';
import { pointOf, requireCell, scenarioOf, variantsIn } from '../../data/lookup.ts';
import { formatLoad } from '../../data/words.ts';
import { useStudy } from '../Study.tsx';
import shared from '../ui/shared.module.css';
import { Table } from '../ui/Table.tsx';
import { NotMeasured } from './Figure.tsx';

const [FAST, SLOW] = BAND_EDGES_MS.map(formatLoad);
const TITLES = [`Under ${FAST} ms`, `${FAST} to ${SLOW} ms`, `${SLOW} ms or more`];

/** The share of each variant's requests in each latency band. */
export function Bands({ scenario, load }: { scenario: string; load: number }): ReactNode {
  const { study, run } = useStudy();
  const declared = scenarioOf(study, scenario);
  const variants = variantsIn(declared);
  for (const variant of variants) requireCell(declared, variant, load);

  return (
    <Table className={shared.figures} aria-label="Requests by latency" data-bands={scenario}>
      <thead>
        <tr>
          {['Variant', ...TITLES].map((title) => (
            <th key={title} scope="col">
              {title}
            </th>
          ))}
        </tr>
      </thead>
      <tbody>
        {variants.map((variant) => {
          const bands = pointOf(run, scenario, variant, load)?.bands;
          return (
            <tr key={variant}>
              <th scope="row">{variant}</th>
              {TITLES.map((title, index) => (
                <td key={title}>{bands ? `${bands[index]}%` : <NotMeasured />}</td>
              ))}
            </tr>
          );
        })}
      </tbody>
    </Table>
  );
}
