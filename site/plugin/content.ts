/** Sorts the runs into studies. */
import path from 'node:path';
import { type Calibration, type ListedStudy, type Plan, headlines } from '#analysis';
import {
  type StoredRun,
  findRunDirs,
  readCalibrations,
  readOriginal,
  readSoundRuns,
  repositoryName,
  studiesOf,
} from '#store';
import type { Folders } from './folders.ts';
import { planOfRuns } from './own-study.ts';
import type { StudyInput } from './study-view.ts';

export interface Content {
  repository: string | null;
  studies: (StudyInput & { runs: StoredRun[] })[];
  calibrations: Calibration[];
}

export function readContent({ all, published }: Folders, listed: ListedStudy[]): Content {
  const repository = repositoryName();
  const bundled = new Map(listed.map(({ plan }) => [plan.experiment, () => plan]));
  const stored = studiesOf(readSoundRuns(all.flatMap(findRunDirs)), bundled);
  const runsByName = new Map(stored.map(({ name, runs }) => [name, runs]));

  const studyOf = (name: string, plan: Plan, dir?: string): Content['studies'][number] => {
    const runs = runsByName.get(name) ?? [];
    const original =
      published.map((folder) => readOriginal(folder, name)).find(({ length }) => length > 0) ?? [];
    return { name, dir, plan, repository, original, runs, headlines: headlines(runs) };
  };
  const studies = [
    ...[...runsByName]
      .filter(([name]) => !bundled.has(name))
      .map(([name, runs]) => studyOf(name, planOfRuns(runs))),
    ...listed.map(({ manifest, plan }) => studyOf(plan.experiment, plan, path.dirname(manifest))),
  ];
  return { repository, studies, calibrations: readCalibrations(published) };
}
