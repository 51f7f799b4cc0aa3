import Link from '@docusaurus/Link';
import clsx from 'clsx';
import type { ReactNode } from 'react';
import { VERDICT_LABELS } from '#analysis';
import { type Mark, TICKS, markOf, placeOf } from '../../data/marks.ts';
import type { ClaimView, Verdict } from '../../data/types.ts';
import { claimAnchor, glossaryLink } from '../../data/words.ts';
import shared from '../ui/shared.module.css';
import { useStudy } from '../Study.tsx';
import styles from './ClaimPlot.module.css';

/** So that colour is not all that tells the verdicts apart. */
const SIGNS: Record<Verdict, string> = {
  holds: '✓',
  'holds-for-another-reason': '≈',
  'does-not-hold': '✗',
  inconclusive: '?',
  'not-measured': '–',
};

const x = (ratio: number): string => `${placeOf(ratio)}%`;

function Track({ mark: { ours, original, min, max } }: { mark: Mark }): ReactNode {
  const [from, to] = [placeOf(min ?? 0), placeOf(max ?? Infinity)];
  return (
    <svg aria-hidden="true">
      <rect x={`${from}%`} width={`${(to - from).toFixed(1)}%`} y="4" height="16" className={styles.needed} />
      <line x1={x(1)} x2={x(1)} y2="24" className={styles.one} />
      {original !== undefined && (
        <circle cx={x(original)} cy="12" r="4.5" className={styles.theirs} data-theirs />
      )}
      {ours && (
        <g className={styles.ours} data-ours>
          <line x1={x(ours.low ?? ours.value)} x2={x(ours.high ?? ours.value)} y1="12" y2="12" />
          <circle cx={x(ours.value)} cy="12" r="3" />
        </g>
      )}
    </svg>
  );
}

function Row({ claim, to }: { claim: ClaimView; to: string }): ReactNode {
  const mark = markOf(claim);
  const { effect, shortEffect, originalEffect } = mark.test;
  // Shortened to "on 2 CPU models", so that most rows keep to one line.
  const note = claim.confirmation?.replace(/^confirmed /, '');
  const words = [
    `${claim.withheld ? 'No verdict' : VERDICT_LABELS[claim.verdict]}.`,
    originalEffect && `The original: ${originalEffect}.`,
    effect && `Ours: ${effect}.`,
  ]
    .filter(Boolean)
    .join(' ');
  return (
    <li data-mark={claim.name} data-outcome={claim.verdict}>
      <Link to={to} title={`${claim.statement} ${words}`}>
        <b aria-hidden="true">{SIGNS[claim.verdict]}</b>
        <span>
          {claim.label} {note && <small className={shared.muted}>({note})</small>}
        </span>
        <span className={shared.unseen}>. {words}</span>
        <span className={styles.effect} aria-hidden="true" data-effect>
          {shortEffect}
        </span>
        <Track mark={mark} />
      </Link>
    </li>
  );
}

interface PlotGroup {
  title?: ReactNode;
  /** The page that its marks lead to: empty for this one. */
  path: string;
  claims: ClaimView[];
}

/** Each claim's effect on one scale: the original's beside ours. */
export function Marks({ groups }: { groups: PlotGroup[] }): ReactNode {
  const claims = groups.flatMap((group) => group.claims);
  const shown = new Set(claims.map(({ verdict }) => verdict));
  return (
    <figure className={styles.plot} data-claim-plot>
      <div className={styles.groups}>
        {groups.map(({ title, path, claims: own }) => (
          <div key={path} className={styles.group}>
            <div className={styles.head}>
              <strong>{title}</strong>
              <svg aria-hidden="true">
                {TICKS.map((tick) => (
                  <text key={tick} x={x(tick)} y="18">
                    {tick}×
                  </text>
                ))}
              </svg>
            </div>
            <ul>
              {own.map((claim) => (
                <Row key={claim.name} claim={claim} to={`${path}#${claimAnchor(claim.name)}`} />
              ))}
            </ul>
          </div>
        ))}
      </div>
      <figcaption className={shared.muted}>
        {(Object.keys(SIGNS) as Verdict[])
          .filter((verdict) => shown.has(verdict))
          .map((verdict) => (
            <span key={verdict} data-outcome={verdict}>
              <b>{SIGNS[verdict]}</b> {VERDICT_LABELS[verdict]}
              {verdict === 'holds-for-another-reason' && ' than the one given'}.{' '}
            </span>
          ))}
        {claims.some((claim) => markOf(claim).original !== undefined)
          ? 'A ring is the original’s effect, and a dot ours'
          : 'A dot is the effect that we measured'}
        , with its <Link to={glossaryLink('95-interval')}>interval</Link>. The claim needs a result in the
        shaded range. Above 1×, the side that the claim names first did better, even where better means less.
        Where a claim names a figure, such as 1 ms, that is 1×. An effect past either end is drawn at that
        end.{' '}
        {claims.some((claim) => claim.verdict !== 'not-measured' && !markOf(claim).ours) &&
          'Where a dot is missing, the run gave no sound ratio.'}
      </figcaption>
    </figure>
  );
}

export function ClaimPlot(): ReactNode {
  const { study, run } = useStudy();
  return (
    <>
      <Marks groups={[{ path: '', claims: (run ?? study).claims }]} />
      <p className={clsx(shared.small, shared.muted)}>
        Below, † marks a figure with a <Link to={glossaryLink('flag')}>doubtful repetition</Link>, such as one
        on a noisy machine.
      </p>
    </>
  );
}
