/** `report`: the headline run of each study and runner class. */
import path from 'node:path';
import {
  type Entry,
  type Headline,
  type OriginalFigure,
  type Run,
  type TestResult,
  caveatsOf,
  didYouMean,
  disturbedFigure,
  failuresOf,
  headlines,
  historyOf,
  judge,
  originalEffect,
  trackRecord,
} from '#analysis';
import { DATA_DIR, type StoredStudy, findRunDirs, readOriginal, readSoundRuns, shown } from '#store';
import { UsageError } from '../errors.ts';
import { dataDirsOf } from './data-option.ts';
import { paragraphs, type Format } from './render/blocks.ts';
import { renderHeadline } from './render/run.ts';
import { renderTrackRecord } from './render/track-record.ts';
import { filedUnder, sortIntoStudies } from './stored-studies.ts';

export interface ReportOptions {
  data?: string;
  format: Format | 'json';
}

interface Section {
  study: string;
  headline: Headline;
  figures: OriginalFigure[];
  history: Entry[];
}

function sectionsOf({ name, runs }: StoredStudy, dataDirs: string[]): Section[] {
  // A folder made by `run --out` has no original figures of its own.
  const originals = [...dataDirs, DATA_DIR].map((dir) => readOriginal(dir, name));
  const figures = originals.find(({ length }) => length > 0) ?? [];
  const history = historyOf(runs);
  return headlines(runs).map((headline) => ({ study: name, headline, figures, history }));
}

function aboutRun(run: Run, study: string) {
  const { id, profile } = run.info;
  return { study, run: id, profile, caveats: caveatsOf(run), failures: failuresOf(run) };
}

function claimsOf(run: Run, { study, figures, history }: Section) {
  // The JSON gives reasons in words only, as `reason` and `notes`. A key that is undefined is not printed.
  const printed = (test: TestResult): object => ({
    ...test,
    reasonKind: undefined,
    disturbed: disturbedFigure(test, run.info.plan, run.rows),
  });
  const about = aboutRun(run, study);
  return judge(run).map((claim) => ({
    ...claim,
    ranOutOfTime: undefined,
    tests: claim.tests.map((test) => ({
      ...printed(test),
      originalEffect: originalEffect(test, figures) ?? null,
    })),
    controls: claim.controls.map((control) => ({ ...control, tests: control.tests.map(printed) })),
    ...about,
    trackRecord: trackRecord(history, claim.claim),
  }));
}

function objectsOf(section: Section): object[] {
  const { run, standing } = section.headline;
  const stands = ({ claim }: { claim: string }): boolean => standing?.claims.includes(claim) ?? false;
  const claims = [
    ...claimsOf(run, section).filter((claim) => !stands(claim)),
    ...(standing ? claimsOf(standing.run, section).filter(stands) : []),
  ];
  const about = aboutRun(run, section.study);
  // A study without claims would otherwise have no place for its failures.
  if (claims.some((claim) => !stands(claim)) || about.failures.length === 0) return claims;
  return [
    { experiment: run.info.plan.experiment, runner: run.info.runner, claim: null, ...about },
    ...claims,
  ];
}

/** A plain name stands for every study that has it, and one with a suffix for that study alone. */
function studiesFor(study: string | undefined, runDirs: string[], knownStudies: string[]): StoredStudy[] {
  if (study === undefined) return sortIntoStudies(readSoundRuns(runDirs));
  // Chosen by folder, so that a damaged run of another study does not stop this report.
  const found = sortIntoStudies(
    readSoundRuns(runDirs.filter((dir) => filedUnder(dir) === study.split('~')[0])),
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
  else if (sections.length > 0) {
    const blocks = sections.flatMap(({ study: name, headline, figures, history }) => [
      renderHeadline(headline, format, figures, name),
      renderTrackRecord(headline.run, history, format),
    ]);
    console.log(paragraphs(blocks));
  }
  return 0;
}
