import type { ReactNode } from 'react';
import { variantOf } from '../../data/lookup.ts';
import { capitalised } from '../../data/words.ts';
import { useStudy } from '../Study.tsx';
import styles from './Flow.module.css';
import { Source } from './Source.tsx';

interface Stage {
  name: string;
  note: string;
  /** Drawn as a stack. */
  many?: boolean;
  /** It is what sets this variant apart. */
  differs?: boolean;
}

/** A variant as a diagram of stages, above its source. */
export function Flow({ variant, stages }: { variant: string; stages: Stage[] }): ReactNode {
  const { about, label } = variantOf(useStudy().study, variant);
  return (
    <figure className={styles.flow} data-flow={variant}>
      <figcaption>
        <strong>{capitalised(label)}.</strong> {about}
      </figcaption>
      <ol>
        {stages.map(({ name, note, many, differs }) => (
          <li key={name} data-many={many} data-differs={differs}>
            <strong>{name}</strong>
            {note}
          </li>
        ))}
      </ol>
      <Source variant={variant} />
    </figure>
  );
}
