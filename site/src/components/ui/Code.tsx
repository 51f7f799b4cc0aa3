import CodeBlock from '@theme/CodeBlock';
import { type ReactNode, useContext } from 'react';
import { FoldedContext } from './More.tsx';

interface CodeProps {
  language: string;
  title?: string;
  children: string;
}

/** Plain while it is folded away. The theme's block measures itself, which would lay out all that is hidden. */
export function Code(props: CodeProps): ReactNode {
  if (!useContext(FoldedContext)) return <CodeBlock {...props} />;
  return (
    <>
      {props.title && <p>{props.title}</p>}
      <pre tabIndex={0}>
        <code>{props.children}</code>
      </pre>
    </>
  );
}
