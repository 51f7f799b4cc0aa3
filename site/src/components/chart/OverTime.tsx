import type { ReactNode } from 'react';
import { STATUS_WORDS, ratesOverTime, valuesOverTime } from '#analysis';
import { pointOf, requireCell, scenarioOf, variantsIn } from '../../data/lookup.ts';
import { titleWithUnit } from '../../data/words.ts';
import { useQuery } from '../../hooks/useQuery.ts';
import { useStudy } from '../Study.tsx';
import { Select } from '../ui/Select.tsx';
import { linesFrom } from './study-lines.ts';
import { StudyChart } from './StudyChart.tsx';

/** One key of a timeline. A counter is drawn as its rise per second, and a gauge as it is. */
type Series = { title: string; unit: string } & ({ counter: string } | { gauge: string });

interface OverTimeProps {
  scenario: string;
  load: number;
  /** The reader chooses among them. */
  series: Series[];
  variants?: string[];
  log?: boolean;
}

const keyOf = (series: Series): string => ('counter' in series ? series.counter : series.gauge);

/** Variants side by side through one repetition's window, with the scenario's events marked. */
export function OverTime({ scenario: name, load, series, ...options }: OverTimeProps): ReactNode {
  const shown = useStudy();
  const scenario = scenarioOf(shown.study, name);
  for (const variant of options.variants ?? variantsIn(scenario)) requireCell(scenario, variant, load);
  const id = `${name}-${keyOf(series[0]!)}`;
  const query = useQuery(`${id}.`);
  const chosen = series.find((each) => keyOf(each) === query.get('metric')) ?? series[0]!;
  const read = 'counter' in chosen ? ratesOverTime : valuesOverTime;
  const valueTitle = titleWithUnit(chosen.title, chosen.unit);

  return (
    <StudyChart
      {...options}
      id={id}
      fileName={`${name}-${keyOf(chosen)}`}
      title={`${valueTitle}, second by second`}
      about={`${scenario.about} One repetition is shown.`}
      axes={{
        unit: chosen.unit,
        valueTitle,
        loadTitle: 'Seconds',
        logLoad: false,
        moments: scenario.events?.map(({ atS, about }) => ({ at: atS, about })),
      }}
      names={variantsIn(scenario)}
      lines={linesFrom(shown, name, (point, variant) =>
        point.load === load && point.timeline
          ? read(point.timeline, keyOf(chosen)).map(([timeS, value]) => ({
              load: Math.round(timeS),
              amount: { value },
              flags: [],
              cell: { scenario: name, variant, load },
            }))
          : [],
      )}
      marks={{ 'data-over-time': name }}
      notes={(drawn) =>
        drawn.map(({ variant, label }) => {
          const { isTimelineFlagged, flags = [] } = pointOf(shown.run, name, variant, load) ?? {};
          return (
            isTimelineFlagged &&
            `With ${label}, ${flags.map((flag) => STATUS_WORDS[flag].reason).join(', and ')}.`
          );
        })
      }
      controls={
        series.length > 1 && (
          <Select
            label="Metric"
            value={keyOf(chosen)}
            options={series.map((each) => [keyOf(each), each.title])}
            onChange={(metric) => query.set({ metric })}
          />
        )
      }
    />
  );
}
