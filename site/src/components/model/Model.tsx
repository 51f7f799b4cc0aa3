import { type ReactNode, useEffect, useRef, useState } from 'react';
import { midSentence } from '#analysis';
import { metricOf } from '../../data/lookup.ts';
import { formatLoad, withUnit } from '../../data/words.ts';
import { useEarlyInput } from '../../hooks/useEarlyInput.ts';
import { useIsNear } from '../../hooks/useIsNear.ts';
import { useIsOnScreen } from '../../hooks/useIsOnScreen.ts';
import { useLoaded } from '../../hooks/useLoaded.ts';
import { useQuery } from '../../hooks/useQuery.ts';
import type { Mechanism, System } from '../../model/system.ts';
import chart from '../chart/Chart.module.css';
import { useStudy } from '../Study.tsx';
import { LoadFailure } from '../ui/LoadFailure.tsx';
import shared from '../ui/shared.module.css';
import { LaneView } from './LaneView.tsx';
import styles from './Model.module.css';

const loadModel = () => import('../../model/simulation.ts');

const holdsUp = ({ pools, kinds }: System): boolean =>
  pools.some(({ isOrdered }) => isOrdered) || kinds.some(({ steps }) => steps.some(({ keeps }) => keeps));

/** A mechanism as requests that wait, with one number for the reader to change. That number is in the URL. */
export function Model({ of }: { of: Mechanism }): ReactNode {
  const { study } = useStudy();
  const { id, title, about, knob, colours, pace, lanes } = of;
  const query = useQuery(`model-${id}.`);
  const value = knob.values.find((each) => `${each}` === query.get('value')) ?? knob.start;
  const choose = (position: string): void => query.set({ value: `${knob.values[Number(position)]}` });
  const slider = useEarlyInput<HTMLInputElement>(
    (input) => input.value !== input.defaultValue && choose(input.value),
  );
  const box = useRef<HTMLElement>(null);
  const { data: model, failure, retry } = useLoaded(useIsNear(box) ? loadModel : undefined);
  const isOnScreen = useIsOnScreen(box);
  const [isWanted, setWanted] = useState(false);
  useEffect(() => setWanted(!matchMedia('(prefers-reduced-motion: reduce)').matches), []);
  const words = withUnit(formatLoad(value), knob.unit ?? '');

  return (
    <figure
      ref={box}
      id={`model-${id}`}
      className={`${chart.chart} ${styles.model}`}
      data-keys={`model-${id}`}
      data-model={id}
    >
      <figcaption className={chart.caption}>
        <strong>
          <span className={shared.badge}>A model</span> {title}
        </strong>
        {about}
      </figcaption>
      <div className={shared.controls}>
        <label>
          {knob.label}
          <input
            ref={slider}
            type="range"
            autoComplete="off"
            max={knob.values.length - 1}
            value={knob.values.indexOf(value)}
            aria-valuetext={words}
            onChange={({ target }) => choose(target.value)}
          />
          <strong className={styles.value} aria-hidden="true">
            {words}
          </strong>
        </label>
        <button type="button" className={shared.textButton} onClick={() => setWanted(!isWanted)}>
          {isWanted ? 'Pause' : 'Play'}
        </button>
      </div>
      <LoadFailure what="The model" failure={failure} retry={retry} />
      <div className={styles.lanes}>
        {lanes.map((lane) => (
          <LaneView key={lane.variant} {...{ of, lane, value, model }} isPlaying={isWanted && isOnScreen} />
        ))}
      </div>
      <p className={chart.notes}>
        {colours ? `Blue dots are ${colours[0]}, and orange ones ${colours[1]}.` : 'Each dot is a request.'}{' '}
        {lanes.some((lane) => holdsUp(lane.system(value))) &&
          'A hollow one keeps its place while it waits for something else. '}
        {pace < 1000 && `Time runs ${formatLoad(1000 / pace)} times slower here. `}
        Each figure is the {midSentence(metricOf(study, of.metric).about)}.
        <noscript> The model needs JavaScript.</noscript>
      </p>
    </figure>
  );
}
