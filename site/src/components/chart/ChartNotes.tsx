import type { ReactNode } from 'react';
import { FLAG_REASONS, formatLoad } from '../../data/words.ts';
import { useStudy } from '../Study.tsx';
import styles from './Chart.module.css';
import type { ChartLine } from './lines.ts';

function flagNotes(lines: ChartLine[]): string[] {
  const flags = new Set(lines.flatMap((line) => line.points.flatMap((point) => point.flags)));
  return [...flags].map((flag) => {
    const places = lines.flatMap(({ variant, points }) => {
      const loads = points
        .filter((point) => point.flags.includes(flag))
        .map((point) => formatLoad(point.load));
      return loads.length > 0 ? [`${variant} at ${loads.join(', ')}`] : [];
    });
    return `Ringed, ${flag}: ${FLAG_REASONS[flag]} (${places.join('; ')}).`;
  });
}

/** Explains the marks that the lines on show use, and no others. */
export function ChartNotes({ lines, log }: { lines: ChartLine[]; log: boolean }): ReactNode {
  const { study, run } = useStudy();
  const amounts = lines.flatMap((line) => line.points.map((point) => point.amount));
  const notes = [
    run?.provisional && `Provisional: from a ${run.profile} run.`,
    amounts.some((amount) => amount?.low !== undefined) &&
      'Bars are 95% intervals across fresh processes, often smaller than the marker. Points measured once have none.',
    amounts.some((amount) => amount?.atLeast) &&
      'An arrow (≥ in the table) marks a lower bound: some requests had not finished.',
    log && amounts.some((amount) => amount?.value === 0) && 'A log scale cannot show the points that are 0.',
    ...flagNotes(lines),
    lines.some((line) => line.points.some((point) => point.flags.length > 0)) &&
      'A ringed point leaves out its flagged repetitions, unless it has no others.',
    lines.some((line) => line.isOriginal) &&
      study.original &&
      `Hollow markers are not our measurements. ${study.original.author} published them (${study.original.date}), from ${study.original.hardware}.`,
  ].filter((note) => typeof note === 'string');
  return (
    <ul className={styles.notes}>
      {notes.map((note) => (
        <li key={note}>{note}</li>
      ))}
    </ul>
  );
}
