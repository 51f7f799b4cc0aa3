import Link from '@docusaurus/Link';
import type { ReactNode } from 'react';
import { VERDICT_LABELS } from '#analysis';
import { claimHistory, runCommand } from '../../data/addresses.ts';
import type { ClaimView, ControlView, Gap, TestView, Verdict } from '../../data/types.ts';
import { NOT_MEASURED } from '../../data/words.ts';
import shared from '../ui/shared.module.css';
import { Dispatch } from '../run/Rerun.tsx';
import { useStudy } from '../Study.tsx';
import { Citation, OtherCpus } from './Basis.tsx';
import styles from './Claim.module.css';
import { IntervalGraphic } from './IntervalGraphic.tsx';
import { Measured } from './Said.tsx';

const GAPS: Record<Gap, string> = {
  gone: 'the difference disappears',
  remains: 'the difference remains',
  undecided: 'we could not tell whether the difference remains',
};

export function describeControl({ about, gap }: ControlView): string {
  return gap ? `${about}, ${GAPS[gap]}.` : `${about}.`;
}

function Test({ test }: { test: TestView }): ReactNode {
  const details = [
    test.threshold && `The claim needs it ${test.threshold}.`,
    test.originalEffect && `The original: ${test.originalEffect}.`,
  ].filter(Boolean);
  return (
    <li>
      <span className={styles.words}>
        <span className={shared.muted}>{test.label}</span>
        <span>
          <strong>{test.effect ?? NOT_MEASURED}</strong> {details.join(' ')}
        </span>
      </span>
      <IntervalGraphic test={test} />
    </li>
  );
}

function describeRecord({ record = {} }: ClaimView): string {
  const parts = Object.entries(record).map(
    ([verdict, runs]) => `“${VERDICT_LABELS[verdict as Verdict]}” in ${runs} run${runs === 1 ? '' : 's'}`,
  );
  return parts.join(', ') || 'no run has tested it on this class of machine';
}

/** All that it takes to check, cite or repeat a claim. */
export function Evidence({ claim }: { claim: ClaimView }): ReactNode {
  const { study, runner, entry } = useStudy();
  const cited = claim.restsOn?.at(-1) ?? (entry && { run: entry.id, date: entry.date });
  const { name, tests } = claim;
  const controls = claim.controls.filter((control) => control.tests.some(({ found }) => found));
  return (
    <>
      <ul className={styles.tests}>
        {tests.map((test, index) => (
          <Test key={index} test={test} />
        ))}
      </ul>
      <p className={shared.small}>Above 1× is better for the one named first.</p>
      {controls.map((control, index) => (
        <p key={index} data-control={control.name}>
          <strong>{describeControl(control)}</strong>{' '}
          {control.tests.map((test, position) => (
            <Measured key={position} test={test} />
          ))}
        </p>
      ))}
      <dl className={styles.uses}>
        <dt>
          <Link to={claimHistory(study, runner, name)} aria-label={`Track record of ${name}`}>
            Track record
          </Link>
        </dt>
        <dd>
          <span data-record>{describeRecord(claim)}</span>.
          <OtherCpus claim={claim} agreeing />
        </dd>
        {cited && (
          <>
            <dt>Cite it</dt>
            <dd data-cite>
              <Citation runner={runner} run={cited.run} claim={name}>
                A link to this verdict, from the run of {cited.date}
              </Citation>
              , which no later run changes
            </dd>
          </>
        )}
        <dt>Test it again</dt>
        <dd>
          <code>{runCommand(study, { claim: name, runner: 'local' })}</code>{' '}
          <Dispatch study={study} claim={name} />
        </dd>
      </dl>
    </>
  );
}
