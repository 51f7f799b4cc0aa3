import useBrokenLinks from '@docusaurus/useBrokenLinks';
import { type ReactNode, createContext, useState } from 'react';
import { useEarlyInput } from '../../hooks/useEarlyInput.ts';
import shared from './shared.module.css';

/** True inside a closed <More>, where nothing heavy need be drawn yet. */
export const FoldedContext = createContext(false);

interface MoreProps {
  title: ReactNode;
  /** An anchor, which opens it. */
  id?: string;
  children: ReactNode;
}

/** What is one click away. It is in the built page, and opens without a script. */
export function More({ title, id, children }: MoreProps): ReactNode {
  const [isOpen, setOpen] = useState(false);
  const ref = useEarlyInput<HTMLDetailsElement>(({ open }) => setOpen(open));
  useBrokenLinks().collectAnchor(id);
  return (
    <details
      ref={ref}
      id={id}
      className={shared.more}
      data-more
      onToggle={({ currentTarget }) => setOpen(currentTarget.open)}
    >
      <summary>{title}</summary>
      <FoldedContext value={!isOpen}>{children}</FoldedContext>
    </details>
  );
}
