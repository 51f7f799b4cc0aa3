import type { ReactNode } from 'react';
import type { RunView } from '../../data/types.ts';
import { NOT_MEASURED, capitalised } from '../../data/words.ts';
import chart from '../chart/Chart.module.css';
import shared from '../ui/shared.module.css';
import { Swatch } from '../chart/Marker.tsx';
import { useStudy } from '../Study.tsx';

function caution(run: RunView, variant: string): string {
  const series = run.series.filter((candidate) => candidate.variant === variant);
  const [first] = series;
  if (!first) return NOT_MEASURED;
  return [
    first.supplement && `from a separate run of ${first.supplement.date}`,
    series.some(({ changed }) => changed) && 'changed since measured',
  ]
    .filter(Boolean)
    .join('; ');
}

/** Every variant of today's manifest. */
export function Variants(): ReactNode {
  const { study, run } = useStudy();
  return (
    <table className={shared.stacked}>
      <thead>
        <tr>
          <th scope="col">Variant</th>
          <th scope="col">What it does</th>
          <th scope="col">Role</th>
        </tr>
      </thead>
      <tbody>
        {study.variants.map(({ name, label, about, role, slot }) => (
          <tr key={name} data-variant={name}>
            <th scope="row">
              <span className={chart.name}>
                <Swatch slot={slot} />
                {capitalised(label)}
              </span>
              {label !== name && (
                <div>
                  <code className={shared.number}>{name}</code>
                </div>
              )}
            </th>
            <td>
              {about} {run && <em className={shared.caution}>{caution(run, name)}</em>}
            </td>
            <td data-label="Role">{role}</td>
          </tr>
        ))}
      </tbody>
    </table>
  );
}
