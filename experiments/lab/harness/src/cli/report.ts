/** `report`: the headline run of each study and runner class. */
import path from 'node:path';
import {
  type Entry,
  type Headline,
  type OriginalFigure,
  type TestResult,
  didYouMean,
  failuresOf,
  headlines,
  historyOf,
  judge,
  originalEffect,
  trackRecord,
} from '#analysis';
import { DATA_DIR, findRunDirs, readOriginal, readSoundRuns, shown } from '#store';
import { UsageError } from '../errors.ts';
import { dataDirsOf } from './data-option.ts';
import { paragraphs, type Format } from './render/blocks.ts';
import { renderHeadline } from './render/run.ts';
import { renderTrackRecord } from './render/track-record.ts';

export interface ReportOptions {
  data?: string;
  format: Format | 'json';
}

const studyOf = (runDir: string): string => path.basename(path.dirname(path.dirname(runDir)));

/** A folder made by `run --out` has no original figures of its own. */
function originalOf({ run }: Headline, dataDirs: string[]): OriginalFigure[] {
  const found = [...dataDirs, DATA_DIR].map((dir) => readOriginal(dir, run.info.plan.experiment));
  return found.find((figures) => figures.length > 0) ?? [];
}

/** The JSON gives reasons in words only, as `reason` and `notes`. A key that is undefined is not printed. */
const printed = (test: TestResult): object => ({ ...test, reasonKind: undefined });

function claimsOf({ run, caveats }: Headline, figures: OriginalFigure[], history: Entry[]): object[] {
  const about = { run: run.info.id, profile: run.info.profile, caveats, failures: failuresOf(run) };
  const claims = judge(run).map((claim) => ({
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
  // A study without claims would otherwise have no place for its failures.
  if (claims.length > 0 || about.failures.length === 0) return claims;
  return [{ experiment: run.info.plan.experiment, runner: run.info.runner, claim: null, ...about }];
}

export function report(study: string | undefined, options: ReportOptions, knownStudies: string[]): number {
  const dataDirs = dataDirsOf(options.data);
  const runDirs = dataDirs.flatMap(findRunDirs);
  const studies = [...new Set([...knownStudies, ...runDirs.map(studyOf)])];
  if (study !== undefined && !studies.includes(study)) {
    throw new UsageError(`Unknown study "${study}". ${didYouMean(study, studies)}`);
  }
  // Chosen by folder, so that a damaged run of another study does not stop this report.
  const runs = readSoundRuns(runDirs.filter((dir) => study === undefined || studyOf(dir) === study));
  const found = headlines(runs);
  const historyFor = ({ run }: Headline): Entry[] =>
    historyOf(runs.filter(({ info }) => info.plan.experiment === run.info.plan.experiment));
  if (found.length === 0) {
    const folders = dataDirs.map((dir) => shown(path.join(dir, 'runs'))).join(' or ');
    console.error(
      `No runs${study ? ` of ${study}` : ''} in ${folders}. Make one with: run ${study ?? 'all'}`,
    );
  }
  const { format } = options;
  if (format === 'json') {
    const claims = found.flatMap((each) => claimsOf(each, originalOf(each, dataDirs), historyFor(each)));
    console.log(JSON.stringify(claims, null, 2));
  } else if (found.length > 0) {
    const blocks = found.flatMap((each) => [
      renderHeadline(each, format, originalOf(each, dataDirs)),
      renderTrackRecord(each.run, historyFor(each), format),
    ]);
    console.log(paragraphs(blocks));
  }
  return 0;
}
