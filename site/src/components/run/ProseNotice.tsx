import type { ReactNode } from 'react';
import { VERDICT_LABELS } from '#analysis';
import { RUNNER_LABELS } from '../../data/runners.ts';
import type { RunEntry, StudyData } from '../../data/types.ts';
import type { RunChoice } from '../../hooks/useRun.ts';
import shared from '../ui/shared.module.css';

interface ProseNoticeProps {
  study: StudyData;
  /** The run that the prose was written for, where the site has it. */
  explained?: RunEntry;
  choice: RunChoice;
}

function Switch({
  to,
  choose,
  children,
}: Pick<RunChoice, 'choose'> & { to: RunEntry; children: string }): ReactNode {
  return (
    <button
      type="button"
      className={shared.textButton}
      onClick={() => choose(to.runner, to.isHeadline ? undefined : to.id)}
    >
      {children}
    </button>
  );
}

const named = ({ date, runner }: RunEntry): string => `${date} (${RUNNER_LABELS[runner]})`;

/** Says why a write-up's prose is not shown, or that there is a newer run than the one that it explains. */
export function ProseNotice({ study, explained, choice: { entry, choose } }: ProseNoticeProps): ReactNode {
  if (!explained || entry !== explained) {
    return (
      <p role="note" className={shared.warning} data-without-prose>
        {entry ? `You are looking at the run of ${named(entry)}.` : 'This class of machine has no run.'} Our
        advice and explanations were written for{' '}
        {explained ? `the run of ${named(explained)}` : 'a run that this site does not have'}, so they are
        left out.{' '}
        {explained && (
          <Switch to={explained} choose={choose}>
            Show that run
          </Switch>
        )}
      </p>
    );
  }
  const headline = study.runs.find(({ runner, isHeadline }) => isHeadline && runner === study.defaultRunner);
  if (!study.isBehind || !headline) return null;
  const changed = study.overturned.map(({ label, verdict }) => `“${label}”: ${VERDICT_LABELS[verdict]}`);
  return (
    <p role="note" className={shared.warning} data-behind>
      This page explains the run of {named(explained)}. The main run is now that of {named(headline)}, which
      gives {changed.length === 0 ? 'the same verdicts' : `other verdicts. ${changed.join('; ')}`}.{' '}
      <Switch to={headline} choose={choose}>
        Show its figures
      </Switch>
    </p>
  );
}
