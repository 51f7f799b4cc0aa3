import { type ReactNode, useEffect, useRef } from 'react';
import { variantLabel } from '#analysis';
import { runCommand } from '../../data/addresses.ts';
import { scenarioOf, variantOf } from '../../data/lookup.ts';
import { RUNNER_LABELS } from '../../data/runners.ts';
import type { RunOrigin } from '../../data/types.ts';
import { capitalised, describeFlag, formatLoad } from '../../data/words.ts';
import shared from '../ui/shared.module.css';
import { Source } from '../study/Source.tsx';
import { useStudy } from '../Study.tsx';
import styles from './RunBar.module.css';
import { Commit, Machine } from './Machine.tsx';
import { Code } from '../ui/Code.tsx';
import { Dispatch } from './Rerun.tsx';

interface PointDetailsProps {
  scenario: string;
  variant: string;
  load: number;
  origin: RunOrigin;
  onClose: () => void;
}

/** What it takes to check one measured point. It takes the focus when it opens, and gives it back. */
export function PointDetails({ scenario, variant, load, origin, onClose }: PointDetailsProps): ReactNode {
  const { study, run } = useStudy();
  const box = useRef<HTMLDivElement>(null);
  const opener = useRef<Element>(null);
  useEffect(() => {
    opener.current = document.activeElement;
    box.current?.focus();
  }, [scenario, variant, load]);
  const close = (): void => {
    (opener.current as HTMLElement | null)?.focus();
    onClose();
  };
  const flags = run?.series
    .find(
      (each) =>
        each.scenario === scenario && each.variant === variant && (each.supplement ?? run).id === origin.id,
    )
    ?.points.find((point) => point.load === load)?.flags;
  const { runner, profile } = origin;

  return (
    <div
      ref={box}
      className={styles.bar}
      role="group"
      aria-label="The point chosen"
      tabIndex={-1}
      onKeyDown={({ key }) => key === 'Escape' && close()}
    >
      <div className={styles.title}>
        <strong>
          {capitalised(variantLabel(study, scenario, variant))}: {scenarioOf(study, scenario).label}
          {!scenarioOf(study, scenario).require && `, at ${formatLoad(load)}`}
        </strong>
        <button type="button" className={shared.textButton} onClick={close}>
          Close
        </button>
      </div>
      <p>{variantOf(study, variant).about}</p>
      {flags?.map((flag) => (
        <p key={flag} className={shared.caution}>
          Flagged {describeFlag(flag)}.
        </p>
      ))}
      <Source variant={variant} />
      <p>
        From the {profile} run of {origin.date} on {RUNNER_LABELS[runner]}
        <Commit of={origin} />.
      </p>
      <Machine of={origin} />
      <p>
        To repeat it, run this. <Dispatch study={study} />
      </p>
      <Code language="bash">{runCommand(study, { variant, scenario, profile, runner })}</Code>
    </div>
  );
}
