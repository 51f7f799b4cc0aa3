import { type ReactNode, useMemo } from 'react';
import { metricOf, pointOf, requireCell, scenarioOf, variantOf } from '../../data/lookup.ts';
import { capitalised, formatAmount, formatLoad, withUnit } from '../../data/words.ts';
import type * as Model from '../../model/simulation.ts';
import type { Lane, Mechanism } from '../../model/system.ts';
import { Figure } from '../study/Figure.tsx';
import { useStudy } from '../Study.tsx';
import { Prose } from '../ui/Prose.tsx';
import shared from '../ui/shared.module.css';
import { POOL_X, WIDTH, bandsOf, placesOf } from './layout.ts';
import styles from './Model.module.css';
import { useFrame } from './useFrame.ts';

interface LaneViewProps {
  of: Mechanism;
  lane: Lane;
  value: number;
  model?: typeof Model;
  isPlaying: boolean;
}

/** The study's figure for the knob's value, or else for the value that it starts at. */
function Measured({
  of: { scenario, load, metric, knob },
  lane,
  value,
}: Omit<LaneViewProps, 'model' | 'isPlaying'>): ReactNode {
  const { study, run } = useStudy();
  requireCell(scenarioOf(study, scenario), lane.variant, load);
  const other = lane.measuredAt?.(value);
  const cell = { scenario, variant: lane.variant, load, ...other };
  if (!pointOf(run, cell.scenario, cell.variant, cell.load)?.metrics[metric]) return null;
  const isElsewhere = value !== knob.start && !other;
  return (
    <span data-measured>
      Measured{isElsewhere && ` at ${withUnit(formatLoad(knob.start), knob.unit ?? '')}`}:{' '}
      <strong>
        <Figure {...cell} metric={metric} />
      </strong>
    </span>
  );
}

/** One design: for each of its pools, the queue on the left and the places on the right. */
export function LaneView({ of, lane, value, model, isPlaying }: LaneViewProps): ReactNode {
  const { study } = useStudy();
  const system = useMemo(() => lane.system(value), [lane, value]);
  const { bands, height } = useMemo(() => {
    const all = of.knob.values.map((each) => lane.system(each).pools);
    return bandsOf(all[0]!.map((_, pool) => Math.max(...all.map((pools) => pools[pool]!.size))));
  }, [of, lane]);
  const forMs = of.forMs(value);
  const figure = useMemo(
    () => model?.readingOf(model.runModel(system, forMs), of),
    [model, system, forMs, of],
  );
  const frame = useFrame({ model, system, bands, forMs, pace: of.pace, isPlaying });
  const title = lane.title?.(value) ?? variantOf(study, lane.variant).label;
  const places = useMemo(() => system.pools.map((pool, at) => placesOf(pool, bands[at]!)), [system, bands]);

  return (
    <div className={styles.lane} data-lane={lane.variant}>
      <strong>{capitalised(title)}</strong>
      <svg
        viewBox={`0 0 ${WIDTH} ${height}`}
        role="img"
        aria-label={`Requests need ${system.pools.map(({ label }) => label).join(', then ')}`}
      >
        {system.pools.map(({ label, size, refuses }, pool) => {
          const { outside = 0, busy = 0 } = frame?.counts[pool] ?? {};
          return (
            <g key={pool}>
              <text y={bands[pool]!.labelY}>
                {frame && `${refuses ? 'Just refused' : 'Waiting'}: ${formatLoad(outside)}`}
              </text>
              <text x={POOL_X} y={bands[pool]!.labelY}>
                {capitalised(`${label} in use: ${frame ? formatLoad(busy) : '…'}`)}
                {size < Infinity && ` of ${formatLoad(size)}`}
              </text>
              <path d={places[pool]} className={styles.places} />
            </g>
          );
        })}
        {frame?.dots.map(({ key, x, y, isOdd, isStuck }) => (
          <circle
            key={key}
            r="2.7"
            style={{ transform: `translate(${x}px, ${y}px)` }}
            data-odd={isOdd}
            data-stuck={isStuck || undefined}
          />
        ))}
      </svg>
      <p className={styles.figures}>
        <span data-modelled aria-live="polite">
          Model:{' '}
          {figure === undefined ? (
            <span className={shared.muted}>…</span>
          ) : (
            <strong>{formatAmount({ value: figure }, metricOf(study, of.metric).unit)}</strong>
          )}
        </span>{' '}
        <Measured {...{ of, lane, value }} />
      </p>
      {lane.gap && (
        <Prose>
          <small className={shared.muted}>{lane.gap}</small>
        </Prose>
      )}
    </div>
  );
}
