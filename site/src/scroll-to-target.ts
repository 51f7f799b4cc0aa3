/**
 * Brings into view what a URL is about. The browser looks for an anchor only once, which under `npm start` is
 * before the page is drawn, and on the built site before the query and the run that it names have changed the page.
 */
import type { ClientModule } from '@docusaurus/types';
import { holdInView, letGo } from './hold-in-view.ts';

/** The elements that list a key of the query, up to its dot, in `data-keys`. */
function ownersOf(search: string): Element[] {
  const owners = [...document.querySelectorAll<HTMLElement>('[data-keys]')];
  return [...new URLSearchParams(search).keys()]
    .map((key) => key.replace(/\.\w+$/, ''))
    .flatMap((key) => owners.filter(({ dataset }) => dataset.keys!.split(' ').includes(key)));
}

/** Opens every <details> around an element, and says whether one was closed. */
function unfold(element: Element): boolean {
  const fold = element.closest<HTMLDetailsElement>('details:not([open])');
  if (!fold) return false;
  fold.open = true;
  unfold(element);
  return true;
}

export const onRouteDidUpdate: ClientModule['onRouteDidUpdate'] = ({ location, previousLocation }) => {
  const isSamePage = location.pathname === previousLocation?.pathname;
  if (!isSamePage) letGo();
  const anchored = document.getElementById(location.hash.slice(1));
  if (isSamePage) {
    if (anchored && location.hash !== previousLocation.hash && unfold(anchored)) anchored.scrollIntoView();
    return;
  }
  const owners = ownersOf(location.search);
  owners.forEach(unfold);
  const target = location.hash ? anchored : owners.at(-1);
  if (!target) return;
  unfold(target);
  const { top, bottom } = target.getBoundingClientRect();
  // Anywhere else, the reader has scrolled already, or a reload has brought them back to their place.
  if (scrollY === 0 || (bottom > 0 && top < innerHeight)) holdInView(target);
};
