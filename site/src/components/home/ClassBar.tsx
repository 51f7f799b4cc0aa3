import type { ReactNode } from 'react';
import { NoRun } from '../Rerun.tsx';
import shared from '../shared.module.css';
import { AllFlips, ClassChoice, useStandings } from './AllStudies.tsx';

/** The choice of runner class for a page of advice, and what a reader should know of that class. */
export function ClassBar(): ReactNode {
  const standings = useStandings();
  const [first] = standings;
  return (
    <>
      <div className={shared.controls}>
        <ClassChoice />
      </div>
      {first && standings.every(({ run }) => !run) && (
        <NoRun study={{ ...first.study, name: 'all', isExternal: false }} runner={first.runner} />
      )}
      <AllFlips />
    </>
  );
}
