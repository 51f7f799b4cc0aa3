import type { ReactNode } from 'react';
import { RUNNERS_BY_RANK, RUNNER_LABELS } from '../../data/runners.ts';
import type { RunEntry, Runner } from '../../data/types.ts';
import { Select } from '../ui/Select.tsx';
import { useStudy } from '../Study.tsx';

const valueOf = (runner: Runner, entry?: RunEntry): string =>
  entry && !entry.isHeadline ? `${runner}/${entry.id}` : runner;

function labelOf({ id, date, profile, isHeadline }: RunEntry): string {
  return `${date} ${profile}, ${isHeadline ? 'the main run' : id.slice(id.lastIndexOf('-') + 1)}`;
}

/** Chooses for the whole page, since no figure may be compared with another run's. */
export function RunSelect({ withinClass = false }: { withinClass?: boolean }): ReactNode {
  const { study, runner, entry, choose } = useStudy();
  const options = (withinClass ? [runner] : RUNNERS_BY_RANK).flatMap((name) => {
    const runs = study.runs.filter((each) => each.runner === name);
    const start = withinClass ? '' : `${RUNNER_LABELS[name]}: `;
    return (runs.length > 0 ? runs : [undefined]).map(
      (each) => [valueOf(name, each), start + (each ? labelOf(each) : 'none yet')] as const,
    );
  });
  return (
    <Select
      label="Run"
      value={valueOf(runner, entry)}
      options={options}
      onChange={(value) => choose(...(value.split('/') as [string, string?]))}
    />
  );
}
