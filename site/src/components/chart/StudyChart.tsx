import type { ReactNode } from 'react';
import { askedBaselines, variantOf } from '../../data/lookup.ts';
import { PointDetails } from '../run/PointDetails.tsx';
import { NoRun } from '../run/Rerun.tsx';
import { RunSelect } from '../run/RunSelect.tsx';
import { useStudy } from '../Study.tsx';
import { ChartFrame, type ChartFrameProps } from './ChartFrame.tsx';
import type { ChartLine } from './lines.ts';
import { isAllChanged } from './study-lines.ts';

interface StudyChartProps extends ChartFrameProps {
  /** The variants that start switched on, in this order, with the alternatives that come from them. By default, all but the controls. */
  variants?: string[];
  /** Leaves those alternatives off. */
  only?: boolean;
}

/** A chart of the run shown. Where `names` is given, they are variants. */
export function StudyChart({ variants, only, controls, notes, ...frame }: StudyChartProps): ReactNode {
  const { study, runner, entry, run, isLoading, upload } = useStudy();
  const isChosen = (variant: string | undefined): boolean => {
    if (variant === undefined) return false;
    const { role, baseline } = variantOf(study, variant);
    if (!variants) return role !== 'control';
    if (variants.includes(variant)) return true;
    return role === 'alternative' && !only && isChosen(baseline);
  };
  const asked = askedBaselines(run).flatMap(({ variant, baseline }) => [variant, baseline]);
  const chosen = frame.names?.filter((name) => isChosen(name) || asked.includes(name));
  const rankOf = ({ variant }: ChartLine): number =>
    variants?.includes(variant) ? variants.indexOf(variant) : (variants?.length ?? 0);
  const has = (lines: ChartLine[], kind: ChartLine['kind']): boolean =>
    lines.some((line) => line.kind === kind);

  return (
    <ChartFrame
      {...frame}
      lines={frame.lines.toSorted((a, b) => rankOf(a) - rankOf(b))}
      isLoading={isLoading}
      fileName={[study.name, frame.fileName, run?.id].filter(Boolean).join('-')}
      initial={chosen?.length ? chosen : undefined}
      controls={
        <>
          {controls}
          <RunSelect />
        </>
      }
      missing={
        entry ? (
          'Not measured on this class of machine, in this run.'
        ) : (
          <NoRun study={study} runner={runner} />
        )
      }
      notes={(drawn, areBars) => [
        run?.provisional && `Provisional: from a ${run.profile} run.`,
        isAllChanged(run) && 'The study’s code or its list of libraries has changed since this run.',
        has(drawn, 'original') &&
          study.original &&
          `${areBars ? 'The original’s figures' : 'Hollow markers'} are not our measurements. ${study.original.author} published them (${study.original.date}), from ${study.original.hardware}.`,
        has(drawn, 'yours') &&
          `${areBars ? 'Yours' : 'Boxed markers on wide lines'} are from your file, ${upload?.file}. Beside it, our percentiles too are their middle repetition’s.`,
        ...(notes?.(drawn, areBars) ?? []),
      ]}
      details={({ run: origin }, { cell }, close) => (
        <PointDetails {...cell!} origin={origin!} onClose={close} />
      )}
    />
  );
}
