import { Redirect, useHistory, useLocation } from '@docusaurus/router';
import { useBaseUrlUtils } from '@docusaurus/useBaseUrl';
import type { ReactNode } from 'react';
import type { SummaryData } from '../../data/types.ts';
import Home from '../home/Home.tsx';

/** The home page under `site`. Opening its bare address leads to the reader's own study. */
export default function OpenOnOwn({ data }: { data: SummaryData }): ReactNode {
  const { withBaseUrl } = useBaseUrlUtils();
  // A location that a link inside the site led to has a key, even after a reload. After a #, none has.
  const { action } = useHistory();
  const { key, search, hash } = useLocation();
  if (!data.lastOwn || key || action === 'PUSH' || search || hash) return <Home data={data} />;
  return <Redirect to={withBaseUrl(data.lastOwn)} />;
}
