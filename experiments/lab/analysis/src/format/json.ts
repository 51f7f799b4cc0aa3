/** The JSON files of the format, read. */
import type { z } from 'zod';
import { calibrationSchema, type Calibration } from './calibration.ts';
import { causesSchema, type RowCause } from './causes.ts';
import { DataError, RESTORE, refuseOversize } from './data-error.ts';
import { histogramsSchema, type RowHistogram } from './histogram.ts';
import { lineOfPath, lineOfSyntaxError } from './json-line.ts';
import { passResultsSchema, type PassResult } from './passes.ts';
import { FORMAT_VERSION, runInfoSchema, type RunInfo } from './run.ts';
import { searchesSchema, type RowSearch } from './search.ts';
import { timelinesSchema, type RowTimeline } from './timeline.ts';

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

export function parseRunInfo(text: string, file: string): RunInfo {
  return parseVersioned(text, file, runInfoSchema);
}

export function parseCalibration(text: string, file: string): Calibration {
  return parseVersioned(text, file, calibrationSchema);
}

export function parseCauses(text: string, file: string): RowCause[] {
  return parseVersioned(text, file, causesSchema);
}

export function parseHistograms(text: string, file: string): RowHistogram[] {
  return parseVersioned(text, file, histogramsSchema);
}

export function parsePasses(text: string, file: string): PassResult[] {
  return parseVersioned(text, file, passResultsSchema);
}

export function parseSearches(text: string, file: string): RowSearch[] {
  return parseVersioned(text, file, searchesSchema);
}

export function parseTimelines(text: string, file: string): RowTimeline[] {
  return parseVersioned(text, file, timelinesSchema);
}
