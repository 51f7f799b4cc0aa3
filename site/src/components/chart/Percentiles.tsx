import type { ReactNode } from 'react';
import { requireCell, scenarioOf } from '../../data/lookup.ts';
import { capitalised, formatLoad, loadTitleOf } from '../../data/words.ts';
import { useQuery } from '../../hooks/useQuery.ts';
import { Select } from '../ui/Select.tsx';
import { useStudy } from '../Study.tsx';
import { linesAcross } from './lines.ts';
import { linesOf } from './study-lines.ts';
import { StudyChart } from './StudyChart.tsx';

/** A percentile is placed at n, where one request in n is slower. On a log axis, that stretches the tail. */
const PERCENTILES = [
  { place: 2, name: 'p50', metric: 'p50_ms' },
  { place: 4, name: 'p75', metric: 'p75_ms' },
  { place: 20, name: 'p95', metric: 'p95_ms' },
  { place: 100, name: 'p99', metric: 'p99_ms' },
  { place: 1000, name: 'p99.9', metric: 'p999_ms' },
];
const NAMES = Object.fromEntries(PERCENTILES.map(({ place, name }) => [place, name]));

interface PercentilesProps {
  /** With `load`, what is shown first. The reader can choose any other. */
  scenario: string;
  load: number;
  variants?: string[];
  log?: boolean;
}

/** Latency against percentile, at one load. */
export function Percentiles({ scenario: first, load: firstLoad, ...options }: PercentilesProps): ReactNode {
  const shown = useStudy();
  const id = `${first}-percentiles`;
  const query = useQuery(`${id}.`);
  const declared = scenarioOf(shown.study, first);
  for (const variant of options.variants ?? []) requireCell(declared, variant, firstLoad);

  const choices = shown.study.scenarios.flatMap((scenario) =>
    [...new Set(scenario.cells.map(({ load }) => load))]
      .sort((a, b) => a - b)
      .map((load) => ({ key: `${scenario.name}@${load}`, scenario, load })),
  );
  const choiceOf = (key?: string) => choices.find((each) => each.key === key);
  const initial = choiceOf(`${first}@${firstLoad}`);
  if (!initial) throw new Error(`Scenario "${first}" runs no variant at load ${firstLoad}.`);
  const { key, scenario, load } = choiceOf(query.get('at')) ?? initial;
  const stops = PERCENTILES.map(({ place, metric }) => ({ place, lines: linesOf(shown, scenario, metric) }));

  return (
    <StudyChart
      id={id}
      fileName={`${scenario.name}-at-${load}-percentiles`}
      title="Latency by percentile (ms), lower is better"
      about={`${scenario.about} ${loadTitleOf(scenario)}: ${formatLoad(load)}.`}
      axes={{
        unit: 'ms',
        valueTitle: 'Latency (ms)',
        loadTitle: 'Percentile',
        logLoad: true,
        loadNames: NAMES,
      }}
      lines={linesAcross(stops, load)}
      names={scenario.cells.filter((cell) => cell.load === load).map(({ variant }) => variant)}
      variants={scenario === declared ? options.variants : undefined}
      log={options.log}
      marks={{ 'data-percentiles': first }}
      controls={
        <Select
          label="Scenario and load"
          value={key}
          options={choices.map((each) => [
            each.key,
            `${capitalised(each.scenario.label)}, at ${formatLoad(each.load)}`,
          ])}
          onChange={(at) => query.set({ at, show: undefined, point: undefined })}
        />
      }
      notes={() => [
        'p99 is the time within which 99% were answered. Of under 1,000 requests, p99.9 is the slowest.',
      ]}
    />
  );
}
