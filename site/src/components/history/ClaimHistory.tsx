import type { ReactNode } from 'react';
import { VERDICT_LABELS } from '#analysis';
import type { HistoryClaim, HistoryRun, Verdict } from '../../data/types.ts';
import { titleWithUnit } from '../../data/words.ts';
import shared from '../ui/shared.module.css';
import { ChartFrame } from '../chart/ChartFrame.tsx';
import { ColumnHeads } from '../ui/TableParts.tsx';
import type { ChartLine } from '../chart/lines.ts';

/** Of a claim's verdicts, the last so many are spelled out. The table has them all. */
const RECENT = 6;

function describeVerdict({ changedSince }: HistoryClaim, run: string, verdict: Verdict): string {
  const isChanged = changedSince.includes(run) && verdict !== 'not-measured';
  return VERDICT_LABELS[verdict] + (isChanged ? ', by the tests that the claim had then' : '');
}

function TrackRecord({ claim }: { claim: HistoryClaim }): ReactNode {
  const { statement, record } = claim;
  if (record.length === 0) return null;
  return (
    <table className={shared.stacked} aria-label={`Track record: ${statement}`}>
      <ColumnHeads titles={['Tested on', 'Processor', 'Method', 'Result', 'Verdict']} />
      <tbody>
        {record.map(({ run, date, cpu, method, effects, verdict }) => (
          <tr key={run}>
            <th scope="row">{date}</th>
            <td>{cpu}</td>
            <td data-label="Method">version {method}</td>
            <td>{effects.join('; ')}</td>
            <td>{describeVerdict(claim, run, verdict)}</td>
          </tr>
        ))}
      </tbody>
    </table>
  );
}

/** A chart for each unit among a claim's tests. */
export function ClaimHistory({ claim, runs }: { claim: HistoryClaim; runs: HistoryRun[] }): ReactNode {
  const verdicts = claim.verdicts.map((verdict, index) =>
    runs[index]!.profile === 'quick' ? 'No verdict' : describeVerdict(claim, runs[index]!.id, verdict),
  );
  const loadNames = Object.fromEntries(runs.map((_, index) => [index + 1, `Run ${index + 1}`]));
  const lineOf = (test: HistoryClaim['tests'][number]): ChartLine => ({
    key: test.label,
    variant: test.label,
    slot: claim.tests.indexOf(test),
    kind: 'ours',
    note: test.threshold && `must be ${test.threshold}`,
    points: test.effects.map((amount, index) => ({
      load: index + 1,
      amount: amount ?? undefined,
      flags: [],
      stretch: runs.slice(0, index + 1).findLastIndex(({ changes }) => changes.length > 0),
      runId: runs[index]!.id,
      note: verdicts[index],
    })),
  });
  const badges = claim.verdicts.map((verdict, index) => (
    <span key={index} className={shared.badge} data-verdict={verdict}>
      Run {index + 1}: {verdicts[index]}
    </span>
  ));

  return (
    <>
      <div className={shared.controls}>{badges.slice(-RECENT)}</div>
      {[...new Set(claim.tests.map(({ unit }) => unit))].map((unit, position) => {
        const tests = claim.tests.filter((test) => test.unit === unit);
        const valueTitle = titleWithUnit(unit === '×' ? 'Ratio' : 'Value', unit);
        const rules = [...new Set(tests.flatMap(({ min, max }) => [min ?? [], max ?? []].flat()))];
        return (
          <ChartFrame
            key={unit}
            id={position === 0 ? claim.name : `${claim.name}-${position + 1}`}
            fileName={`history-${claim.name}${position === 0 ? '' : `-${position + 1}`}`}
            title={`${valueTitle} in each run`}
            about="Dashed rules are the tests’ thresholds."
            axes={{ unit, valueTitle, loadTitle: 'Runs, oldest first', loadNames, rules }}
            lines={tests.map(lineOf)}
            log={unit === '×' || undefined}
            compact
            marks={{ 'data-history': claim.name }}
          />
        );
      })}
      <TrackRecord claim={claim} />
    </>
  );
}
