import path from 'node:path';
import { type StoredRun, type StoredStudy, studiesOf } from '#store';
import { loadStudy, manifestOf, standardPlan, studyNames } from '../study/catalog.ts';

/** The name that a run is filed under, which several studies may share. */
export const filedUnder = (runDir: string): string => path.basename(path.dirname(path.dirname(runDir)));

export function sortIntoStudies(runs: readonly StoredRun[]): StoredStudy[] {
  const plans = studyNames().map((name) => [name, () => standardPlan(loadStudy(manifestOf(name)))] as const);
  return studiesOf(runs, new Map(plans));
}
