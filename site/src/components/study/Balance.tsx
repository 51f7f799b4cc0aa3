import type { ReactNode } from 'react';
import { overallRate } from '#analysis';
import { metricOf, pointOf, requireCell, scenarioOf, variantOf } from '../../data/lookup.ts';
import { colourOf } from '../../data/palette.ts';
import { capitalised, formatAmount } from '../../data/words.ts';
import shared from '../ui/shared.module.css';
import { useStudy } from '../Study.tsx';
import styles from './Balance.module.css';
import { NotMeasured } from './Figure.tsx';

interface BalanceProps {
  scenario: string;
  load: number;
  variants: string[];
  /** The program's counters are this word and a number, such as "lane0". */
  part: string;
}

/** How evenly a self-driving program's parts shared the work of one repetition. */
export function Balance({ scenario, load, variants, part }: BalanceProps): ReactNode {
  const { study, run } = useStudy();
  const { unit } = metricOf(study, 'throughput_rps');
  const rows = variants.map((variant) => {
    requireCell(scenarioOf(study, scenario), variant, load);
    const timeline = pointOf(run, scenario, variant, load)?.timeline;
    const keys = Object.keys(timeline?.metrics ?? {}).filter((key) => key.replace(/\d+$/, '') === part);
    return { variant, rates: keys.map((key) => overallRate(timeline!, key) ?? 0) };
  });
  const most = Math.max(1, ...rows.flatMap(({ rates }) => rates));

  return (
    <table
      className={`${shared.figures} ${styles.balance}`}
      tabIndex={0}
      aria-label={`Work by ${part}`}
      data-balance={scenario}
    >
      <thead>
        <tr>
          <th scope="col">Variant</th>
          <th scope="col">Each {part}</th>
          <th scope="col">Least</th>
          <th scope="col">Most</th>
        </tr>
      </thead>
      <tbody>
        {rows.map(({ variant, rates }) => (
          <tr key={variant} data-variant={variant}>
            <th scope="row">{capitalised(variantOf(study, variant).label)}</th>
            <td>
              <div className={styles.parts} style={{ color: colourOf(variantOf(study, variant).slot) }}>
                {rates.map((value, index) => (
                  <span
                    key={index}
                    title={`${part} ${index}: ${formatAmount({ value }, unit)}`}
                    style={{ height: `${(100 * value) / most}%` }}
                  />
                ))}
              </div>
            </td>
            {[Math.min, Math.max].map((pick) => (
              <td key={pick.name}>
                {rates.length > 0 ? formatAmount({ value: pick(...rates) }, unit) : <NotMeasured />}
              </td>
            ))}
          </tr>
        ))}
      </tbody>
    </table>
  );
}
