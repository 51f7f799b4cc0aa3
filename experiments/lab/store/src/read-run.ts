import path from 'node:path';
import { existsSync } from 'node:fs';
import {
  DataError,
  RESTORE,
  type Run,
  checkCauses,
  checkRun,
  parseCauses,
  parseHistograms,
  parsePasses,
  parseResults,
  parseRunInfo,
  parseSearches,
  parseTimelines,
} from '#analysis';
import { shown } from './paths.ts';
import {
  CAUSES_FILE,
  HISTOGRAMS_FILE,
  PASSES_FILE,
  RESULTS_FILE,
  RUN_FILE,
  SEARCHES_FILE,
  TIMELINES_FILE,
  parseFile,
} from './read-files.ts';

/** A run whose files read, and every way in which its rows and its plan disagree. */
export function inspectRun(dir: string): { run: Run; problems: DataError[] } {
  const info = parseFile(path.join(dir, RUN_FILE), parseRunInfo);
  const results = path.join(dir, RESULTS_FILE);
  const run: Run = { info, rows: parseFile(results, (text, file) => parseResults(text, file, info.plan)) };
  const histograms = path.join(dir, HISTOGRAMS_FILE);
  if (existsSync(histograms)) run.histograms = parseFile(histograms, parseHistograms);
  const passes = path.join(dir, PASSES_FILE);
  if (existsSync(passes)) run.passes = parseFile(passes, parsePasses);
  const timelines = path.join(dir, TIMELINES_FILE);
  if (existsSync(timelines)) run.timelines = parseFile(timelines, parseTimelines);
  const searches = path.join(dir, SEARCHES_FILE);
  if (existsSync(searches)) run.searches = parseFile(searches, parseSearches);
  const causes = path.join(dir, CAUSES_FILE);
  if (existsSync(causes)) run.causes = parseFile(causes, parseCauses);
  const errorsIn = (file: string, found: string[]): DataError[] =>
    found.map((cause) => new DataError(shown(file), undefined, cause, RESTORE));
  return {
    run,
    problems: [
      ...errorsIn(results, checkRun(run)),
      ...errorsIn(causes, checkCauses(run.causes ?? [], run.rows)),
    ],
  };
}

/** Throws a DataError unless the rows match the plan: a file that lost rows would otherwise change verdicts. */
export function readRun(dir: string): Run {
  const { run, problems } = inspectRun(dir);
  if (problems[0]) throw problems[0];
  return run;
}
