import Link from '@docusaurus/Link';
import useBrokenLinks from '@docusaurus/useBrokenLinks';
import type { ReactNode } from 'react';
import { claimHistory, runCommand } from '../../data/addresses.ts';
import { claimOf } from '../../data/lookup.ts';
import type { ControlView, Gap, TestView } from '../../data/types.ts';
import { NOT_MEASURED, claimAnchor } from '../../data/words.ts';
import shared from '../ui/shared.module.css';
import { useStudy } from '../Study.tsx';
import { VerdictBadge } from '../ui/VerdictBadge.tsx';
import styles from './Claim.module.css';
import { Flip } from './Flip.tsx';
import { IntervalGraphic } from './IntervalGraphic.tsx';

const ROLES: Record<ControlView['role'], string> = {
  rival: 'Rival control',
  confirms: 'Confirming control',
  context: 'Context',
};

const ROLE_MEANINGS: Partial<Record<ControlView['role'], string>> = {
  rival: 'It removes a cause that the author did not name.',
  confirms: 'It removes the cause that the author named.',
};

const GAPS: Record<Gap, string> = {
  gone: 'The gap is gone.',
  remains: 'The gap remains.',
  undecided: 'Whether the gap is gone is undecided.',
};

function Test({ test }: { test: TestView }): ReactNode {
  const details = [
    test.bounds && `Must be ${test.bounds}.`,
    test.originalEffect && `The original: ${test.originalEffect}.`,
    test.reason,
  ].filter(Boolean);
  return (
    <li>
      <span className={styles.words}>
        <span>{test.label}</span>
        <span>
          <strong>{test.effect ?? NOT_MEASURED}</strong>
          {test.outcome && ` · ${test.outcome}`}
        </span>
        {details.length > 0 && <small className={shared.muted}>{details.join(' ')}</small>}
      </span>
      <IntervalGraphic test={test} />
    </li>
  );
}

/** A control decides no verdict by its bounds, so it shows none. */
function Control({ control: { role, about, gap, tests } }: { control: ControlView }): ReactNode {
  return (
    <div className={styles.group}>
      <strong>{ROLES[role]}:</strong> {about}. <span className={shared.muted}>{ROLE_MEANINGS[role]}</span>{' '}
      {gap && <strong>{GAPS[gap]}</strong>}
      {tests.map((test, index) => (
        <div key={index}>
          <span className={shared.muted}>{test.label}:</span> {test.effect ?? NOT_MEASURED}
          {test.reason && <small className={shared.muted}> {test.reason}</small>}
        </div>
      ))}
    </div>
  );
}

/** One claim with its evidence. The scoreboards link here, so a write-up without it fails the build. */
export function Claim({ name }: { name: string }): ReactNode {
  const { study, runner, run } = useStudy();
  const claim = claimOf(study, run, name);
  useBrokenLinks().collectAnchor(claimAnchor(name));
  return (
    <div id={claimAnchor(name)} className={styles.claim} data-claim={name}>
      <div className={styles.head}>
        <VerdictBadge claim={claim} />
        <Link to={claimHistory(study, runner, name)} aria-label={`History of ${name}`}>
          History
        </Link>
      </div>
      <Flip claim={claim} />
      <p className={styles.statement}>{claim.statement}</p>
      <p className={shared.muted}>
        {claim.original
          ? `The original reported: ${claim.original}`
          : !study.isExternal && 'A common belief.'}
      </p>
      {claim.notes
        .filter((note) => claim.tests.every(({ reason }) => reason !== note))
        .map((note) => (
          <p key={note} className={shared.caution}>
            {note}
          </p>
        ))}
      <div className={styles.group}>
        <ul className={styles.tests}>
          {claim.tests.map((test, index) => (
            <Test key={index} test={test} />
          ))}
        </ul>
      </div>
      {claim.controls.map((control, index) => (
        <Control key={index} control={control} />
      ))}
      <p className={shared.muted}>
        Test it again: <code>{runCommand(study, { claim: name, runner: 'local' })}</code>
      </p>
    </div>
  );
}
