import ErrorBoundary from '@docusaurus/ErrorBoundary';
import { useWindowSize } from '@docusaurus/theme-common';
import useIsBrowser from '@docusaurus/useIsBrowser';
import { type ReactNode, useContext, useRef } from 'react';
import { useIdleTurn } from '../../hooks/useIdleTurn.ts';
import { useIsNear } from '../../hooks/useIsNear.ts';
import { useLoaded } from '../../hooks/useLoaded.ts';
import { LoadFailure } from '../ui/LoadFailure.tsx';
import { FoldedContext } from '../ui/More.tsx';
import styles from './Chart.module.css';
import { valuesOf } from './lines.ts';
import type { PlotProps } from './Plot.tsx';

// Recharts weighs nearly as much as the rest of the site, and draws nothing at build time.
const loadPlot = () => import('./Plot.tsx');

const placeholder = (content: ReactNode): ReactNode => <div className={styles.placeholder}>{content}</div>;

/** A plot's place in the page. `missing` says why, should its lines have no values. */
export function LazyPlot({
  missing = 'Not measured.',
  ...plot
}: PlotProps & { missing?: ReactNode }): ReactNode {
  const isBrowser = useIsBrowser();
  const box = useRef<HTMLDivElement>(null);
  const isNear = useIsNear(box);
  const isFolded = useContext(FoldedContext);
  // A phone is spared the charts that its reader never reaches.
  const isDesktop = useWindowSize() === 'desktop';
  const hasTurn = useIdleTurn(isDesktop && !isFolded);
  const hasValues = valuesOf(plot.lines).length > 0;
  const { data, failure, retry } = useLoaded(hasValues && (isNear || hasTurn) ? loadPlot : undefined);
  const content = (): ReactNode => {
    if (!hasValues) return placeholder(missing);
    if (!isBrowser) return placeholder('The chart needs JavaScript. Its figures are in the table below.');
    if (failure) return placeholder(<LoadFailure what="The chart" failure={failure} retry={retry} />);
    if (!data) return placeholder('Loading the chart…');
    return (
      <ErrorBoundary
        fallback={() => placeholder('The chart could not be drawn. Its figures are in the table below.')}
      >
        <data.default {...plot} />
      </ErrorBoundary>
    );
  };
  return (
    <div ref={box} className={styles.plot}>
      {content()}
    </div>
  );
}
