import ErrorBoundary from '@docusaurus/ErrorBoundary';
import useIsBrowser from '@docusaurus/useIsBrowser';
import { type ReactNode, Suspense, lazy, useRef } from 'react';
import { useIdleTurn } from '../../hooks/useIdleTurn.ts';
import { useIsNear } from '../../hooks/useIsNear.ts';
import styles from './Chart.module.css';
import { valuesOf } from './lines.ts';
import type { PlotProps } from './Plot.tsx';

// Recharts weighs nearly as much as the rest of the site, and draws nothing at build time.
const Plot = lazy(() => import('./Plot.tsx'));

const placeholder = (content: ReactNode): ReactNode => <div className={styles.placeholder}>{content}</div>;
const LOADING = placeholder('Loading the chart…');

/** A plot's place in the page. `missing` says why, should its lines have no values. */
export function LazyPlot({
  missing = 'Not measured.',
  ...plot
}: PlotProps & { missing?: ReactNode }): ReactNode {
  const isBrowser = useIsBrowser();
  const box = useRef<HTMLDivElement>(null);
  const isNear = useIsNear(box);
  const hasTurn = useIdleTurn(isBrowser);
  const content = (): ReactNode => {
    if (valuesOf(plot.lines).length === 0) return placeholder(missing);
    if (!isBrowser) return placeholder('The chart needs JavaScript. Its figures are in the table below.');
    if (!isNear && !hasTurn) return LOADING;
    return (
      <ErrorBoundary
        fallback={() => placeholder('The chart could not be drawn. Its figures are in the table below.')}
      >
        <Suspense fallback={LOADING}>
          <Plot {...plot} />
        </Suspense>
      </ErrorBoundary>
    );
  };
  return (
    <div ref={box} className={styles.plot}>
      {content()}
    </div>
  );
}
