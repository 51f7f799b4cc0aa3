/** The data files, and the pages that are made of nothing else. */
import { NAMESAKE, isPublished } from '#store';
import { historyPath, runViewPath, runnerQuery } from '../src/data/addresses.ts';
import type { StudyIndex, SummaryData } from '../src/data/types.ts';
import { calibrationView } from './calibration-view.ts';
import type { Content } from './content.ts';
import { historyView } from './history-view.ts';
import {
  CALIBRATION_FILE,
  CAPACITY_FILE,
  INDEX_FILE,
  SUMMARY_FILE,
  WAITING_FILE,
  studyFile,
} from './modules.ts';
import { newestFirst } from './own-study.ts';
import { historiesOf, runViews, studyView } from './study-view.ts';
import { summaryView } from './summary-view.ts';
import { capacityPoints, waitingPoints } from './waiting-view.ts';

interface Route {
  address: string;
  /** Within src/components. */
  component: string;
  file: string;
}

export function pagesOf(
  { repository, studies, calibrations }: Content,
  writeUpOf: (study: string) => string | undefined,
  opensOnOwn: boolean,
): { files: Map<string, unknown>; routes: Route[]; summary: SummaryData } {
  const summary: SummaryData = { repository, studies: [] };
  const index: StudyIndex = [];
  const waiting = studies.flatMap(({ name, plan, headlines }) =>
    headlines.flatMap(({ run }) => waitingPoints(name, run, plan)),
  );
  const files = new Map<string, unknown>([
    [SUMMARY_FILE, summary],
    [INDEX_FILE, index],
    [WAITING_FILE, waiting],
    [
      CAPACITY_FILE,
      studies.flatMap(({ name, plan, headlines }) =>
        headlines.flatMap(({ run }) => capacityPoints(name, run, plan)),
      ),
    ],
    [CALIBRATION_FILE, calibrationView(calibrations)],
  ]);
  const routes: Route[] = [
    { address: '/', component: opensOnOwn ? 'yours/OpenOnOwn.tsx' : 'home/Home.tsx', file: SUMMARY_FILE },
    { address: '/your-results/', component: 'yours/YourResultsPage.tsx', file: INDEX_FILE },
  ];

  const [lastOwn] = newestFirst(studies.flatMap(({ runs }) => runs).filter(({ dir }) => !isPublished(dir)));
  for (const input of studies) {
    const histories = historiesOf(input);
    const views = runViews(input, histories);
    const study = studyView(input, views);
    const { name, experiment, title, version } = study;
    const writeUp = writeUpOf(name);
    // The first namesake of a bundled study gets the plain address, unless that study is there.
    const isPlain = name === experiment + NAMESAKE && writeUpOf(experiment) !== undefined;
    const path = writeUp ?? `/results/${isPlain ? experiment : name}/`;
    const brief = summaryView(study, views, path, input.writtenFor);
    summary.studies.push(brief);
    index.push({ name, title, path, version });
    if (opensOnOwn && lastOwn && input.runs.includes(lastOwn))
      summary.lastOwn = path + runnerQuery(study, lastOwn.info.runner);

    files.set(studyFile(name), study);
    for (const view of views) files.set(runViewPath(name, view), view);
    if (!writeUp) routes.push({ address: path, component: 'study/Results.tsx', file: studyFile(name) });

    const history = `history-${name}.json`;
    files.set(history, historyView(brief, input.plan, histories));
    routes.push({ address: historyPath(name), component: 'history/History.tsx', file: history });
  }
  return { files, routes, summary };
}
