import type { ReactNode } from 'react';
import { formatNumber } from '#analysis';
import { sizesFor } from '../../data/sizing.ts';
import { typedNumber } from '../../data/typed-number.ts';
import { NOT_MEASURED, capitalised, formatLoad, withUnit } from '../../data/words.ts';
import { useEarlyInput } from '../../hooks/useEarlyInput.ts';
import { useQuery } from '../../hooks/useQuery.ts';
import { useStudy } from '../Study.tsx';
import { Select } from '../ui/Select.tsx';
import shared from '../ui/shared.module.css';
import styles from './Ranking.module.css';

const HEADROOMS_PCT = ['30', '50', '70'];
const MOST_RATE = 1e7;

const formatMemory = (mb: number): string =>
  withUnit(formatNumber(mb < 1000 ? mb : mb / 1024), mb < 1000 ? 'MB' : 'GB');

/** Instances and memory for the reader's own rate. It needs a ranking with `capacity_rps` and `rss_mb`. */
export function Sizing(): ReactNode {
  const { ranking } = useStudy().run ?? {};
  const query = useQuery('sizing.');
  const input = useEarlyInput<HTMLInputElement>(
    ({ value, defaultValue }) => value !== defaultValue && query.set({ rate: value }),
  );
  if (!ranking) return null;
  const typed = query.get('rate') ?? '5000';
  const headroom = HEADROOMS_PCT.find((each) => each === query.get('headroom')) ?? '50';
  const rate = typedNumber(typed);
  const isValid = rate > 0 && rate <= MOST_RATE;
  const sizes = isValid ? sizesFor(ranking, rate, Number(headroom) / 100) : [];
  return (
    <div className={styles.block} id="sizing" data-keys="sizing" data-sizing>
      <div className={shared.controls}>
        <label className={styles.field}>
          Requests a second at your peak
          <input
            ref={input}
            inputMode="decimal"
            value={typed}
            aria-invalid={!isValid}
            onChange={({ target }) => query.set({ rate: target.value })}
          />
        </label>
        <Select
          label="Capacity to keep free"
          value={headroom}
          options={HEADROOMS_PCT.map((pct) => [pct, `${pct}%`] as const)}
          onChange={(pct) => query.set({ headroom: pct })}
        />
      </div>
      <p role="status" className={shared.caution}>
        {!isValid && `Enter a number above 0, up to ${formatLoad(MOST_RATE)}.`}
      </p>
      {isValid && (
        <table className={shared.figures} tabIndex={0} aria-label="Instances and memory">
          <thead>
            <tr>
              <th scope="col">Variant</th>
              <th scope="col">Instances</th>
              <th scope="col">Memory in all</th>
            </tr>
          </thead>
          <tbody>
            {sizes.map(({ variant, instances, atMost, memoryMb }) => (
              <tr key={variant} data-variant={variant}>
                <th scope="row">{capitalised(ranking.looks[variant]!.label)}</th>
                <td>{instances ? `${atMost ? '≤\u00a0' : ''}${formatLoad(instances)}` : NOT_MEASURED}</td>
                <td>{memoryMb ? formatMemory(memoryMb) : NOT_MEASURED}</td>
              </tr>
            ))}
          </tbody>
        </table>
      )}
    </div>
  );
}
