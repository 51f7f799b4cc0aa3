/** `report`: the headline run of each study and runner class. */
import path from 'node:path';
import {
  type Headline,
  type Run,
  type StudyRecord,
  type TestResult,
  caveatsOf,
  currentVerdicts,
  didYouMean,
  explanationsOf,
  failuresOf,
  headlines,
  historyOf,
  originalEffect,
  rankingOf,
  sourceOf,
  trackRecord,
} from '#analysis';
import {
  DATA_DIR,
  type StoredRun,
  type StoredStudy,
  findRunDirs,
  readOriginal,
  readSoundRuns,
  shown,
} from '#store';
import { UsageError } from '../errors.ts';
import { dataDirsOf } from './data-option.ts';
import { paragraphs, type Format } from './render/blocks.ts';
import { renderHeadline } from './render/run.ts';
import { filedUnder, sortIntoStudies } from './stored-studies.ts';

export interface ReportOptions {
  data?: string;
  format: Format | 'json';
}

interface Section {
  study: string;
  headline: Headline;
  record: StudyRecord;
}

/** Reads the rest of each run whose figures are printed. Where that is damaged, the next best run takes its place. */
function withShownRunsWhole(runs: StoredRun[]): StoredRun[] {
  const inReport = headlines(runs).flatMap(({ run, supplements, standing }) => [
    run,
    standing?.run,
    ...supplements.map((each) => each.run),
  ]);
  const sound = runs.flatMap((run) => (inReport.includes(run) ? readSoundRuns([run.dir]) : run));
  return sound.length === runs.length ? sound : withShownRunsWhole(sound);
}

function sectionsOf({ name, runs: stored }: StoredStudy, dataDirs: string[]): Section[] {
  const runs = withShownRunsWhole(stored);
  // A folder made by `run --out` has no original figures of its own.
  const originals = [...dataDirs, DATA_DIR].map((dir) => readOriginal(dir, name));
  const original = originals.find(({ length }) => length > 0) ?? [];
  return headlines(runs).map((headline) => ({ study: name, headline, record: { runs, original } }));
}

function aboutRun(run: Run, study: string) {
  const { id, profile } = run.info;
  return { study, run: id, profile, caveats: caveatsOf(run), failures: failuresOf(run) };
}

/** The JSON gives reasons and notes in words only. A key that is undefined is not printed. */
const printed = (test: TestResult): object => ({ ...test, reasonKind: undefined });

function objectsOf({ study, headline, record }: Section): object[] {
  const history = historyOf(record.runs);
  const explained = new Map(
    [headline.run, headline.standing?.run ?? []].flat().map((run) => [run, explanationsOf(run)]),
  );
  const claims = currentVerdicts(headline, record).map((result) => {
    const run = sourceOf(headline, result.claim);
    return {
      ...result,
      ranOutOfTime: undefined,
      sizes: undefined,
      tests: result.tests.map((test) => ({
        ...printed(test),
        originalEffect: originalEffect(test, record.original) ?? null,
      })),
      controls: result.controls.map((control) => ({ ...control, tests: control.tests.map(printed) })),
      explanations: explained.get(run)!.filter(({ claims }) => claims.includes(result.claim)),
      ...aboutRun(run, study),
      trackRecord: trackRecord(history, result.claim, { shown: { run, result } }),
    };
  });
  const { info } = headline.run;
  const about = aboutRun(headline.run, study);
  const ranking = rankingOf(headline, record.runs);
  // A study without claims would otherwise have no place for its failures.
  const hasLoneFailures = about.failures.length > 0 && !claims.some(({ run }) => run === info.id);
  if (!ranking && !hasLoneFailures) return claims;
  return [
    { experiment: info.plan.experiment, runner: info.runner, claim: null, ...about, ranking },
    ...claims,
  ];
}

/** A plain name stands for every study that has it, and one with a suffix for that study alone. */
function studiesFor(study: string | undefined, runDirs: string[], knownStudies: string[]): StoredStudy[] {
  if (study === undefined) return sortIntoStudies(readSoundRuns(runDirs, 'verdicts'));
  // Chosen by folder, so that a damaged run of another study does not stop this report.
  const found = sortIntoStudies(
    readSoundRuns(
      runDirs.filter((dir) => filedUnder(dir) === study.split('~')[0]),
      'verdicts',
    ),
  );
  const names = [...new Set([...knownStudies, ...runDirs.map(filedUnder), ...found.map(({ name }) => name)])];
  if (!names.includes(study)) throw new UsageError(`Unknown study "${study}". ${didYouMean(study, names)}`);
  return found.filter(({ name }) => name === study || !study.includes('~'));
}

export function report(study: string | undefined, options: ReportOptions, knownStudies: string[]): number {
  const dataDirs = dataDirsOf(options.data);
  const studies = studiesFor(study, dataDirs.flatMap(findRunDirs), knownStudies);
  const sections = studies.flatMap((each) => sectionsOf(each, dataDirs));
  if (sections.length === 0) {
    const folders = dataDirs.map((dir) => shown(path.join(dir, 'runs'))).join(' or ');
    console.error(
      `No runs${study ? ` of ${study}` : ''} in ${folders}. Make one with: run ${study ?? 'all'}`,
    );
  }
  const { format } = options;
  if (format === 'json') console.log(JSON.stringify(sections.flatMap(objectsOf), null, 2));
  else if (sections.length > 0)
    console.log(
      paragraphs(sections.map((each) => renderHeadline(each.headline, format, each.record, each.study))),
    );
  return 0;
}
