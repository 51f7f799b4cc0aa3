const READER_ACTS = ['wheel', 'touchstart', 'pointerdown', 'keydown', 'input'];
/** Long enough for a run to load on a slow connection. */
const HOLD_MS = 10_000;

let holding: AbortController | undefined;

export const letGo = (): void => holding?.abort();

/** Keeps an element at the top while the page above it changes, until the reader does something. */
export function holdInView(target: Element): void {
  letGo();
  const hold = (holding = new AbortController());
  const observer = new ResizeObserver(() => target.scrollIntoView());
  observer.observe(document.getElementById('__docusaurus')!);
  hold.signal.addEventListener('abort', () => observer.disconnect());
  for (const type of READER_ACTS)
    addEventListener(type, () => hold.abort(), { signal: hold.signal, capture: true, passive: true });
  setTimeout(() => hold.abort(), HOLD_MS);
}
