import type { ReactNode } from 'react';
import { RunBar } from './run/RunBar.tsx';
import { Study, type StudyProps, useStudy } from './Study.tsx';
import { Baselines } from './study/Baselines.tsx';

/** Without its run's data, every part of the page would say that nothing was measured. */
function IfLoaded({ children }: { children: ReactNode }): ReactNode {
  return useStudy().failure ? <RunBar /> : children;
}

/** All of a page that shows one study's results. Above a write-up come the variants that the reader has measured. */
export function StudyPage({ children, ...props }: StudyProps): ReactNode {
  return (
    <Study {...props}>
      <IfLoaded>
        {props.hasProse && <Baselines onlyAsked />}
        {children}
      </IfLoaded>
    </Study>
  );
}
