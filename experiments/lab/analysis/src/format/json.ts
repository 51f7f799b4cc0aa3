/** The JSON files of the format, read. */
import * as z from 'zod';
import { memoize } from '../memoize.ts';
import { calibrationSchema } from './calibration.ts';
import { causesSchema } from './causes.ts';
import { DataError, RESTORE, refuseOversize } from './data-error.ts';
import { histogramsSchema } from './histogram.ts';
import { lineOfPath, lineOfSyntaxError } from './json-line.ts';
import { upgradeProvenance, upgradeRun } from './older-runs.ts';
import { passResultsSchema } from './passes.ts';
import { profilesSchema, waitsSchema } from './profiles.ts';
import { FORMAT_VERSION, runInfoSchema } from './run.ts';
import { searchesSchema } from './search.ts';
import { timelinesSchema } from './timeline.ts';

/** On first use, so that a command compiles only the schemas of the files that it reads. */
const compiled = memoize((schema: z.ZodType) => z.compile(schema));

function parseVersioned<T>(source: string, file: string, schema: z.ZodType<T>): T {
  refuseOversize(source.length, file);
  const text = source.replace(/^\uFEFF/, '');
  let json: unknown;
  try {
    json = JSON.parse(text);
  } catch (error) {
    const line = lineOfSyntaxError(text, (error as SyntaxError).message);
    throw new DataError(file, line, 'this is not valid JSON, so the file is cut off or damaged', RESTORE);
  }
  // Before the schema, whose complaints about a newer file would hide the real cause.
  const format = (json as { format?: unknown } | null)?.format;
  if (typeof format === 'number' && format > FORMAT_VERSION) {
    const cause = `format ${format} is newer than format ${FORMAT_VERSION}, which this version reads`;
    throw new DataError(file, lineOfPath(text, ['format']), cause, 'Update Loadbearing.');
  }
  const parsed = schema.safeParse(json);
  if (parsed.success) return parsed.data;
  const { path = [], message = 'invalid' } = parsed.error.issues[0] ?? {};
  throw new DataError(file, lineOfPath(text, path), `${path.join('.') || 'the file'}: ${message}`, RESTORE);
}

function parserOf<T>(schema: z.ZodType<T>): (text: string, file: string) => T {
  return (text, file) => parseVersioned(text, file, compiled(schema) as typeof schema);
}

export const parseRunInfo = parserOf(runInfoSchema.transform(upgradeRun));
export const parseCalibration = parserOf(calibrationSchema.transform(upgradeProvenance));
export const parseCauses = parserOf(causesSchema);
export const parseHistograms = parserOf(histogramsSchema);
export const parsePasses = parserOf(passResultsSchema);
export const parseProfiles = parserOf(profilesSchema);
export const parseSearches = parserOf(searchesSchema);
export const parseTimelines = parserOf(timelinesSchema);
export const parseWaits = parserOf(waitsSchema);
