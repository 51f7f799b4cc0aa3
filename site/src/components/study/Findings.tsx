import type { ReactNode } from 'react';
import type { Finding } from '#analysis';
import { passOf, variantOf } from '../../data/lookup.ts';
import { capitalised, formatLoad } from '../../data/words.ts';
import shared from '../ui/shared.module.css';
import { useStudy } from '../Study.tsx';
import styles from './Findings.module.css';
import { NotMeasured } from './Figure.tsx';

function Found({
  finding: { what, count, stack },
  requests,
}: {
  finding: Finding;
  requests: number;
}): ReactNode {
  const words = (
    <>
      <strong>
        {formatLoad(count)} in {formatLoad(requests)} requests:
      </strong>{' '}
      {what}
    </>
  );
  if (stack.length === 0) return <div>{words}</div>;
  return (
    <details>
      <summary>{words}</summary>
      <pre>{stack.join('\n')}</pre>
    </details>
  );
}

/** What each variant found in an unmeasured pass. */
export function Findings({ pass }: { pass: string }): ReactNode {
  const { study, run } = useStudy();
  const { about, variants } = passOf(study, pass);
  const found = (variant: string): ReactNode => {
    const result = run?.passes.find((each) => each.pass === pass && each.variant === variant);
    if (!result) return <NotMeasured />;
    const { findings, requests } = result;
    if (findings.length === 0) return `Nothing in ${formatLoad(requests)} requests`;
    return findings.map((finding) => <Found key={finding.what} finding={finding} requests={requests} />);
  };
  return (
    <table className={`${shared.stacked} ${styles.findings}`} data-pass={pass}>
      <caption>{about}</caption>
      <thead>
        <tr>
          <th scope="col">Variant</th>
          <th scope="col">Found</th>
        </tr>
      </thead>
      <tbody>
        {variants.map((variant) => (
          <tr key={variant} data-variant={variant}>
            <th scope="row">{capitalised(variantOf(study, variant).label)}</th>
            <td>{found(variant)}</td>
          </tr>
        ))}
      </tbody>
    </table>
  );
}
