import type { ReactNode } from 'react';
import { NOT_MEASURED, findingAnchor } from '../../data/words.ts';
import type { Amount } from '../../data/types.ts';
import { testsAt } from '../claim/Effect.tsx';
import { useClaims } from '../Study.tsx';
import styles from './Advice.module.css';
import { Advice, type AdviceProps } from './Advice.tsx';

interface RatiosProps {
  claim: string;
  /** What the ratio is of. */
  caption: string;
  test?: string | number;
  /** A label for each control to show, by its name or its position from 0. */
  controls?: Record<string, string>;
}

interface Row {
  label: string;
  amount?: Amount;
  words?: string;
  isOriginal?: boolean;
}

/** A test's ratio as a bar from 1×, on a log scale: the original's, ours, and ours with one thing changed. */
function Ratios({ claim, caption, test, controls = {} }: RatiosProps): ReactNode {
  const { study, run } = useClaims();
  const ours = (label: string, control?: string): Row => {
    const { measured } = testsAt(study, run, { claim, test, control });
    const { amount, effect, found } = measured ?? {};
    // An overload has two figures, but no ratio.
    return { label, amount, words: amount ? effect : (found?.amounts ?? effect) };
  };
  const { originalValue: value, originalEffect: words } = testsAt(study, run, { claim, test }).declared;
  const rows: Row[] = [
    ...(value ? [{ label: 'The original', amount: { value }, words, isOriginal: true }] : []),
    ours('Ours'),
    ...Object.entries(controls).map(([control, label]) => ours(label, control)),
  ];
  const logs = [1, 1.5, ...rows.flatMap(({ amount }) => [amount?.value, amount?.low, amount?.high])]
    .filter((ratio): ratio is number => ratio !== undefined && ratio > 0)
    .map(Math.log);
  const [least, most] = [Math.min(...logs), Math.max(...logs)];
  // Rounded, so that the browser's logarithm draws what the build's did.
  const x = (ratio: number): string =>
    `${(ratio > 0 ? (100 * (Math.log(ratio) - least)) / (most - least) : 0).toFixed(1)}%`;

  return (
    <table className={styles.ratios}>
      <caption>{caption}. Bars start at 1×, on a log scale.</caption>
      <tbody>
        {rows.map(({ label, amount, words, isOriginal }) => (
          <tr key={label}>
            <th scope="row">{label}</th>
            <td>
              {words ?? NOT_MEASURED}
              {amount && (
                <svg aria-hidden="true" stroke="var(--ifm-font-color-base)">
                  <line
                    x1={x(1)}
                    x2={x(amount.value)}
                    y1="4"
                    y2="4"
                    strokeWidth="8"
                    stroke={isOriginal ? 'var(--lb-rule)' : 'var(--lb-series-0)'}
                  />
                  <line x1={x(amount.low ?? 1)} x2={x(amount.high ?? 1)} y1="4" y2="4" strokeWidth="2" />
                  <line x1={x(1)} x2={x(1)} y1="-2" y2="10" />
                </svg>
              )}
            </td>
          </tr>
        ))}
      </tbody>
    </table>
  );
}

/** A card for the home page. */
export function Finding({
  title,
  children,
  ...props
}: AdviceProps & RatiosProps & { title: string }): ReactNode {
  return (
    <article id={findingAnchor(props.claim)} className={styles.finding} data-finding={props.claim}>
      <Advice {...props}>
        <h3>{title}</h3>
        {children}
        <Ratios {...props} />
      </Advice>
    </article>
  );
}
