import path from 'node:path';
import { DataError, type Judged, type StudyRecord } from '#analysis';
import {
  DATA_DIR,
  type StoredRun,
  type StoredStudy,
  findRunDirs,
  isPublished,
  readOriginal,
  readRun,
  sharesKey,
  shown,
  studiesOf,
} from '#store';
import { loadStudy, manifestOf, standardPlan, studyNames } from '../study/catalog.ts';

/** The name that a run is filed under, which several studies may share. */
export const filedUnder = (runDir: string): string => path.basename(path.dirname(path.dirname(runDir)));

export function sortIntoStudies(runs: readonly StoredRun[]): StoredStudy[] {
  const plans = studyNames().map((name) => [name, () => standardPlan(loadStudy(manifestOf(name)))] as const);
  return studiesOf(runs, new Map(plans));
}

/**
 * What is stored of a new run's study, in its own data folder and the published one. A run that is damaged, or of
 * another study with the same name, is named and left out: neither may cost a measurement.
 */
export function recordOf(
  { plan, source }: Pick<Judged['info'], 'plan' | 'source'>,
  dataDir: string,
): StudyRecord {
  const dirs = [...new Set([DATA_DIR, dataDir])]
    .flatMap(findRunDirs)
    .filter((dir) => filedUnder(dir) === plan.experiment);
  const runs = dirs.flatMap((dir) => {
    try {
      const run = readRun(dir);
      const { study } = run.info.source;
      if (
        run.info.plan.experiment === plan.experiment &&
        (!study || !source.study || sharesKey(study, source.study))
      )
        return run;
      if (!isPublished(dir))
        console.error(`Note: ${shown(dir)} is a run of another study, and adds to no verdict here.`);
    } catch (error) {
      if (!(error instanceof DataError)) throw error;
      console.error(`Warning: a damaged run adds to no verdict. ${error.message}`);
    }
    return [];
  });
  return { runs, original: readOriginal(DATA_DIR, plan.experiment) };
}
