import useIsBrowser from '@docusaurus/useIsBrowser';
import { type ReactNode, Suspense, lazy } from 'react';
import styles from './Chart.module.css';
import { valuesOf } from './lines.ts';
import type { PlotProps } from './Plot.tsx';

// Recharts weighs nearly as much as the rest of the site, and draws nothing at build time.
const Plot = lazy(() => import('./Plot.tsx'));

const placeholder = (text: string): ReactNode => <p className={styles.placeholder}>{text}</p>;

/** A plot's place in the page. `missing` says why, should its lines have no values. */
export function LazyPlot({
  missing = 'Not measured on this class of machine.',
  ...plot
}: PlotProps & { missing?: string }): ReactNode {
  const isBrowser = useIsBrowser();
  const content = (): ReactNode => {
    if (valuesOf(plot.lines).length === 0) return placeholder(missing);
    if (!isBrowser) return placeholder('The chart needs JavaScript. Its figures are in the table below.');
    return (
      <Suspense fallback={placeholder('Loading the chart…')}>
        <Plot {...plot} />
      </Suspense>
    );
  };
  return <div className={styles.plot}>{content()}</div>;
}
