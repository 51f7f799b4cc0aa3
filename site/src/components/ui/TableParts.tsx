import type { ReactNode } from 'react';
import type { Status } from '../../data/types.ts';
import { FLAG_LABELS, describeFlag } from '../../data/words.ts';
import shared from './shared.module.css';

export function ColumnHeads({ titles }: { titles: string[] }): ReactNode {
  return (
    <thead>
      <tr>
        {titles.map((title) => (
          <th key={title} scope="col">
            {title}
          </th>
        ))}
      </tr>
    </thead>
  );
}

/** A cell's flags, with their reasons on hover. */
export function CellFlags({ flags }: { flags: Status[] }): ReactNode {
  return (
    flags.length > 0 && (
      <small className={shared.caution} title={flags.map(describeFlag).join('; ')}>
        {flags.map((flag) => FLAG_LABELS[flag]).join(', ')}
      </small>
    )
  );
}
