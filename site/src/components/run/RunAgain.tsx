import type { ReactNode } from 'react';
import { runCommand } from '../../data/addresses.ts';
import { useStudy } from '../Study.tsx';
import { Code } from '../ui/Code.tsx';
import { Dispatch } from './Rerun.tsx';

/** How a reader measures the whole study on their own machine. */
export function RunAgain(): ReactNode {
  const { study } = useStudy();
  return (
    <>
      <Code language="bash">{runCommand(study, { profile: 'standard', runner: 'local' })}</Code>
      <p>
        <Dispatch study={study} />
      </p>
    </>
  );
}
