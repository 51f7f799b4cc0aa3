/**
 * Brings into view what a URL is about. The browser looks for an anchor only once, which under `npm start` is
 * before the page is drawn, and on the built site before the query and the run that it names have changed the page.
 */
import type { ClientModule } from '@docusaurus/types';

const READER_ACTS = ['wheel', 'touchstart', 'pointerdown', 'keydown', 'input'];
/** Long enough for a run to load on a slow connection. */
const HOLD_MS = 10_000;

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

let holding: AbortController | undefined;

function holdInView(target: Element): void {
  const hold = (holding = new AbortController());
  const observer = new ResizeObserver(() => target.scrollIntoView());
  observer.observe(document.getElementById('__docusaurus')!);
  hold.signal.addEventListener('abort', () => observer.disconnect());
  for (const type of READER_ACTS)
    addEventListener(type, () => hold.abort(), { signal: hold.signal, capture: true, passive: true });
  setTimeout(() => hold.abort(), HOLD_MS);
}

export const onRouteDidUpdate: ClientModule['onRouteDidUpdate'] = ({ location, previousLocation }) => {
  const isSamePage = location.pathname === previousLocation?.pathname;
  if (!isSamePage || location.hash !== previousLocation.hash) holding?.abort();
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
