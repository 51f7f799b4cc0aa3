import path from 'node:path';
import { existsSync } from 'node:fs';
import {
  type DataError,
  type Run,
  checkCauses,
  checkRun,
  parseCauses,
  parseHistograms,
  parsePasses,
  parseProfiles,
  parseResults,
  parseRunInfo,
  parseSearches,
  parseTimelines,
  parseWaits,
} from '#analysis';
import {
  CAUSES_FILE,
  HISTOGRAMS_FILE,
  PASSES_FILE,
  PROFILES_FILE,
  RESULTS_FILE,
  RUN_FILE,
  SEARCHES_FILE,
  TIMELINES_FILE,
  WAITS_FILE,
  fileError,
  parseFile,
} from './read-files.ts';

/** `verdicts` leaves out the files that no verdict needs, which are most of a run's size. */
export type Extent = 'whole' | 'verdicts';

/** A run whose files read, and every way in which its rows and its plan disagree. */
export function inspectRun(dir: string, extent: Extent = 'whole'): { run: Run; problems: DataError[] } {
  const at = (name: string): string => path.join(dir, name);
  const optional = <T>(name: string, parse: (text: string, file: string) => T): T | undefined =>
    existsSync(at(name)) ? parseFile(at(name), parse) : undefined;
  const info = parseFile(at(RUN_FILE), parseRunInfo);
  const run: Run = {
    info,
    rows: parseFile(at(RESULTS_FILE), (text, file) => parseResults(text, file, info.plan)),
    causes: optional(CAUSES_FILE, parseCauses),
    ...(extent === 'whole' && {
      histograms: optional(HISTOGRAMS_FILE, parseHistograms),
      passes: optional(PASSES_FILE, parsePasses),
      timelines: optional(TIMELINES_FILE, parseTimelines),
      searches: optional(SEARCHES_FILE, parseSearches),
      profiles: optional(PROFILES_FILE, parseProfiles),
      waits: optional(WAITS_FILE, parseWaits),
    }),
  };
  const problems = [
    ...checkRun(run).map((cause) => fileError(at(RESULTS_FILE), cause)),
    ...checkCauses(run.causes ?? [], run.rows).map((cause) => fileError(at(CAUSES_FILE), cause)),
  ];
  return { run, problems };
}

/** Throws a DataError unless the rows match the plan: a file that lost rows would otherwise change verdicts. */
export function readRun(dir: string, extent?: Extent): Run {
  const { run, problems } = inspectRun(dir, extent);
  if (problems[0]) throw problems[0];
  return run;
}
