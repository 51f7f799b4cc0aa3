import Link, { type Props } from '@docusaurus/Link';
import { useLocation } from '@docusaurus/router';
import type { ReactNode } from 'react';
import { holdInView } from '../../hold-in-view.ts';

interface PageLinkProps extends Omit<Props, 'to'> {
  query: string;
  anchor: string;
}

/** A link to another view of this page. A plain `<a href="?…">` would leave a site whose addresses follow a #. */
export function PageLink({ query, anchor, ...props }: PageLinkProps): ReactNode {
  const { pathname } = useLocation();
  const follow = (): void => {
    // Docusaurus does not scroll where only the query changes.
    const target = document.getElementById(anchor);
    if (target) holdInView(target);
  };
  return (
    <Link
      {...props}
      to={`${pathname}${query && '?'}${query}#${anchor}`}
      autoAddBaseUrl={false}
      onClick={follow}
    />
  );
}
