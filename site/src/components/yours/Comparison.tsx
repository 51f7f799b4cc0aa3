import { type ReactNode, useState } from 'react';
import { METRICS, labelOf, variantLabel } from '#analysis';
import { amountFromCsv, pointOf } from '../../data/lookup.ts';
import { CHART_METRICS } from '../../data/metrics.ts';
import type { Amount, RunView, Status, StudyData, Upload } from '../../data/types.ts';
import { capitalised, formatAmount, formatInterval, formatLoad, titleWithUnit } from '../../data/words.ts';
import shared from '../ui/shared.module.css';
import { DownloadButton } from '../chart/DownloadButton.tsx';
import { Select } from '../ui/Select.tsx';
import { CellFlags, ColumnHeads } from '../ui/TableParts.tsx';
import styles from './Comparison.module.css';

interface Side {
  amount?: Amount;
  flags: Status[];
  collectingPct?: number;
}

function Cell({ amount, flags, collectingPct }: Side): ReactNode {
  return (
    <td>
      {amount ? formatAmount(amount) : '–'}
      {amount && <small className={shared.muted}>{formatInterval(amount)}</small>}
      <CellFlags flags={flags} collectingPct={collectingPct} />
    </td>
  );
}

const cellsOf = ({ amount, flags }: Side) => [
  ...[amount?.value, amount?.low, amount?.high],
  [...flags, ...(amount?.atLeast ? ['lower-bound'] : [])].join(' '),
];

/** Of two lower bounds, nothing can be said. */
function ratioOf(yours?: Amount, ours?: Amount): Amount | undefined {
  if (!yours || !ours?.value || (yours.atLeast && ours.atLeast)) return undefined;
  // Our figures come with six digits.
  const value = Number((yours.value / ours.value).toPrecision(5));
  return { value, atLeast: yours.atLeast, atMost: ours.atLeast };
}

interface ComparisonProps {
  upload: Upload;
  /** Absent where the site has no such study. */
  study?: StudyData;
  run?: RunView;
}

/** Every point of a reader's file, beside the run shown. Their ratio has no interval, since the two are not paired. */
export function Comparison({ upload, study, run }: ComparisonProps): ReactNode {
  const known = study?.metrics ?? METRICS;
  const metrics = [...CHART_METRICS, ...(study?.ownMetrics ?? [])].filter(
    (name, index) => index === 0 || upload.cells.some((cell) => cell.metrics[name]),
  );
  const [chosen, setChosen] = useState<string>();
  const metric = metrics.find((name) => name === chosen) ?? metrics[0]!;
  const title = titleWithUnit(known[metric]!.about, known[metric]!.unit);
  const rows = upload.cells.map(
    ({ scenario, variant, load, loadModel, flags, collectingPct, metrics: { [metric]: figure } }) => {
      const isAlike = study?.scenarios.some((each) => each.name === scenario && each.loadModel === loadModel);
      const point = isAlike ? pointOf(run, scenario, variant, load) : undefined;
      const sides: Side[] = [
        { amount: figure && { ...figure, atLeast: figure.lowerBound }, flags, collectingPct },
        ...(study
          ? [
              {
                amount: amountFromCsv(point, metric),
                flags: point?.flags ?? [],
                collectingPct: point?.collectingPct,
              },
            ]
          : []),
      ];
      return { scenario, variant, load, sides, ratio: ratioOf(sides[0]!.amount, sides[1]?.amount) };
    },
  );
  const owners = study ? ['Yours', 'Ours'] : ['Yours'];
  const csv = () => [
    [
      'scenario',
      'variant',
      'load',
      ...owners.flatMap((owner) =>
        [metric, 'low_95', 'high_95', 'flags'].map((column) => `${owner.toLowerCase()}_${column}`),
      ),
      ...(study ? ['unpaired_ratio'] : []),
    ],
    ...rows.map(({ scenario, variant, load, sides, ratio }) => [
      scenario,
      variant,
      load,
      ...sides.flatMap(cellsOf),
      ...(study ? [ratio?.value] : []),
    ]),
  ];

  return (
    <div data-comparison>
      <div className={shared.controls}>
        <Select
          label="Compare"
          value={metric}
          options={metrics.map((name) => [name, known[name]!.about])}
          onChange={setChosen}
        />
        <DownloadButton name="your-results" rows={csv} />
      </div>
      <p className={shared.small}>
        {title} at your {rows.length === 1 ? 'point' : `${rows.length} points`}, with the interval below where
        there is one. A file has no histograms, so each percentile{study && ' on both sides'} is its middle
        repetition’s.{' '}
        {study &&
          'The ratio is unpaired: it includes whatever differs between the machines and the days, so trust the order of variants more.'}
      </p>
      <table
        className={`${shared.figures} ${shared.tall} ${styles.comparison}`}
        tabIndex={0}
        aria-label={`${title} in your file`}
      >
        <ColumnHeads titles={['Variant', ...owners, ...(study ? ['Yours / ours, unpaired'] : [])]} />
        <tbody>
          {rows.map(({ scenario, variant, load, sides, ratio }, index) => (
            <tr key={index}>
              <th scope="row">
                {study ? capitalised(variantLabel(study, scenario, variant)) : variant}
                <small className={shared.muted}>
                  {labelOf(study?.scenarios ?? [], scenario)} at {formatLoad(load)}
                </small>
              </th>
              {sides.map((side, position) => (
                <Cell key={position} {...side} />
              ))}
              {study && <td data-ratio>{ratio ? formatAmount(ratio, '×') : '–'}</td>}
            </tr>
          ))}
        </tbody>
      </table>
    </div>
  );
}
