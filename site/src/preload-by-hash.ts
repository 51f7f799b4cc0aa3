/**
 * Stands in for Docusaurus's own where addresses follow a #. That one loads the page for `location.pathname` before it
 * first draws, which is then the wrong page. If the right one arrives in mid-draw, as from a warm cache, it is never shown.
 */
// @ts-expect-error: the query keeps the bundler from replacing this import too.
import original from '@docusaurus/core/lib/client/preload.js?original';

export default function preload(pathname: string): Promise<unknown> {
  const afterHash = /^#([^?#]+)/.exec(location.hash)?.[1] ?? '/';
  return (original as typeof preload)(pathname === location.pathname ? afterHash : pathname);
}
