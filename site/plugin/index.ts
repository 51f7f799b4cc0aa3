/** Reads the manifests and the results, and writes one data file for each page that needs one. */
import { cpSync, existsSync, mkdirSync } from 'node:fs';
import path from 'node:path';
import type { LoadContext, Plugin } from '@docusaurus/types';
import { type Calibration, headlines } from '../../experiments/lab/analysis/src/index.ts';
import { currentPlans, manifestOf } from '../../experiments/lab/harness/src/catalog.ts';
import { repositoryName } from '../../experiments/lab/harness/src/source.ts';
import { readCalibrations, readOriginal, readRuns } from '../../experiments/lab/harness/src/store/read.ts';
import { stacksFile, stacksIn } from '../../experiments/lab/harness/src/store/stacks.ts';
import type { HomeData } from '../src/data/types.ts';
import { calibrationView } from './calibration-view.ts';
import { type Folders, dataFolders } from './folders.ts';
import { CALIBRATION_FILE, HOME_FILE, PLUGIN_NAME, moduleOf, studyFile } from './modules.ts';
import { servedPath } from './profile-view.ts';
import { type StudyInput, scoreboardView, studyView } from './study-view.ts';

interface Content {
  studies: StudyInput[];
  calibrations: Calibration[];
}

function readContent({ all, published }: Folders): Content {
  const chosen = headlines(readRuns(all));
  const known: Pick<StudyInput, 'dir' | 'plan'>[] = currentPlans();
  // A reader's own study has its manifest elsewhere. The plan that its run stores stands in for it.
  for (const { run } of chosen) {
    const { plan } = run.info;
    if (known.every((each) => each.plan.experiment !== plan.experiment)) known.unshift({ plan });
  }
  const studies = known.map(({ dir, plan }) => ({
    dir,
    plan,
    original:
      published.map((folder) => readOriginal(folder, plan.experiment)).find((each) => each.length > 0) ?? [],
    headlines: chosen.filter(({ run }) => run.info.plan.experiment === plan.experiment),
  }));
  return { studies, calibrations: readCalibrations(published) };
}

/** Only finished results, so that a measurement in progress does not set off rebuilds beside it. */
function watchedPaths({ all, published }: Folders): string[] {
  const runs = all.map((folder) => path.join(folder, 'runs'));
  // The watcher never notices a folder that is created after it starts, as the first local run's would be.
  for (const folder of runs) mkdirSync(folder, { recursive: true });
  const sources = currentPlans().flatMap(({ dir, plan }) =>
    plan.variants.flatMap((variant) => variant.sources.map((file) => path.join(dir, file))),
  );
  return [
    ...runs.map((folder) => path.join(folder, '*/*/*/run.json')),
    ...published.flatMap((folder) =>
      ['*/*/*/calibration.json', '*/*.csv'].map((glob) => path.join(folder, glob)),
    ),
    manifestOf('*'),
    ...sources,
  ];
}

export function resultsPlugin({ siteDir, baseUrl }: LoadContext): Plugin<unknown> {
  const folders = dataFolders();
  const writeUpOf = (study: string): string | undefined =>
    existsSync(path.join(siteDir, 'docs/studies', `${study}.mdx`)) ? `/docs/studies/${study}/` : undefined;

  const plugin: Plugin<Content> = {
    name: PLUGIN_NAME,
    loadContent: () => readContent(folders),
    getPathsToWatch: () => watchedPaths(folders),

    async contentLoaded({ content, actions: { createData, addRoute } }): Promise<void> {
      const home: HomeData = { repository: repositoryName(), studies: [] };
      for (const input of content.studies) {
        const study = studyView(input);
        await createData(studyFile(study.name), JSON.stringify(study));
        const writeUp = writeUpOf(study.name);
        home.studies.push(scoreboardView(study, writeUp ?? `/results/${study.name}/`));
        if (writeUp) continue;
        addRoute({
          path: `${baseUrl}results/${study.name}/`,
          exact: true,
          component: '@site/src/components/Results.tsx',
          modules: { data: moduleOf(studyFile(study.name)) },
        });
      }
      await createData(CALIBRATION_FILE, JSON.stringify(calibrationView(content.calibrations)));
      await createData(HOME_FILE, JSON.stringify(home));
      addRoute({
        path: baseUrl,
        exact: true,
        component: '@site/src/components/Home.tsx',
        modules: { data: moduleOf(HOME_FILE) },
      });
    },

    // The development server serves a run's files from where they lie; a build gets copies.
    configureWebpack: () =>
      ({
        devServer: {
          static: folders.all.map((folder) => ({
            directory: path.join(folder, 'runs'),
            publicPath: `${baseUrl}runs`,
            serveIndex: false,
            watch: false,
          })),
        },
      }) as object,

    postBuild({ content, outDir }): void {
      for (const { run } of content.studies.flatMap((study) => study.headlines)) {
        for (const file of ['results.csv', ...stacksIn(run.dir).map(stacksFile)])
          cpSync(path.join(run.dir, file), path.join(outDir, servedPath(run, file)));
      }
    },
  };
  return plugin as Plugin<unknown>;
}
