import { useEffect, useState } from 'react';

/** Long enough for a reader's scrolling and typing to go first. */
const PAUSE_MS = 150;

const waiting = new Set<() => void>();
let timer: ReturnType<typeof setTimeout> | undefined;

function schedule(): void {
  timer ??= setTimeout(() => {
    timer = undefined;
    const [next] = waiting;
    if (!next) return;
    waiting.delete(next);
    next();
    schedule();
  }, PAUSE_MS);
}

/** Turns true for one caller after another, so that heavy work that is off the screen never comes all at once. */
export function useIdleTurn(isReady: boolean): boolean {
  const [hasTurn, setTurn] = useState(false);
  useEffect(() => {
    if (!isReady) return;
    const take = (): void => setTurn(true);
    waiting.add(take);
    schedule();
    return () => void waiting.delete(take);
  }, [isReady]);
  return hasTurn;
}
