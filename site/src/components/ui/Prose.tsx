import { type ReactNode, createContext, useContext } from 'react';

/** Whether the run on show is the one that the prose around here was written for. */
export const ProseContext = createContext(true);

/** Put around every passage by plugin/guard-prose.ts. */
export function Prose({ children }: { children: ReactNode }): ReactNode {
  return useContext(ProseContext) ? children : null;
}

/** Prose that is true whatever was measured, such as what the original did. It is shown with every run. */
export function Background({ children }: { children: ReactNode }): ReactNode {
  return children;
}
