import type { ReactNode } from 'react';
import { KINDS, formatNumber } from '#analysis';
import { pointOf, scenarioOf, variantOf } from '../../data/lookup.ts';
import { capitalised, formatShare } from '../../data/words.ts';
import { Figure } from '../study/Figure.tsx';
import { useStudy } from '../Study.tsx';
import shared from '../ui/shared.module.css';

/** What each profiled variant's CPU for a request goes to. */
export function CpuByKind({ scenario }: { scenario: string }): ReactNode {
  const { study, run } = useStudy();
  scenarioOf(study, scenario);
  const rows = (run?.profiles ?? [])
    .flatMap((profile) => {
      const cpuUs = pointOf(run, scenario, profile.variant, profile.load)?.metrics.cpu_us_per_op?.value;
      return profile.scenario === scenario && profile.kinds && cpuUs ? { ...profile, cpuUs } : [];
    })
    .sort((a, b) => a.cpuUs - b.cpuUs);
  if (rows.length === 0) return <p className={shared.small}>This run has no profiles of that scenario.</p>;
  return (
    <div data-cpu-by-kind>
      <table className={shared.figures} tabIndex={0} aria-label="CPU for a request, by kind of work">
        <thead>
          <tr>
            {['Variant', 'In all', ...KINDS, 'In the kernel'].map((title) => (
              <th key={title} scope="col">
                {title[0]!.toUpperCase() + title.slice(1)}
              </th>
            ))}
          </tr>
        </thead>
        <tbody>
          {rows.map(({ variant, load, kinds, kernelShare, cpuUs }) => (
            <tr key={variant} data-variant={variant}>
              <th scope="row">{capitalised(variantOf(study, variant).label)}</th>
              <td>
                <Figure {...{ scenario, variant, load }} metric="cpu_us_per_op" />
              </td>
              {KINDS.map((kind) => (
                <td key={kind}>
                  {kinds![kind] ? formatNumber(Number((kinds![kind] * cpuUs).toPrecision(2))) : '–'}
                </td>
              ))}
              <td>{kernelShare === undefined ? '–' : formatShare(kernelShare)}</td>
            </tr>
          ))}
        </tbody>
      </table>
      <p className={shared.small}>
        Microseconds of CPU for a request, sorted into kinds by the names of the sampled functions. HTTP is
        the server, the web framework and the client. The kernel’s share is part of the other columns. A dash
        means that the profile showed none.
      </p>
    </div>
  );
}
