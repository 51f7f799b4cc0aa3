import type { ReactNode } from 'react';
import { STATUS_WORDS } from '#analysis';
import type { Status } from '../../data/types.ts';
import { describeFlag } from '../../data/words.ts';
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
        {flags.map((flag) => STATUS_WORDS[flag].label).join(', ')}
      </small>
    )
  );
}
