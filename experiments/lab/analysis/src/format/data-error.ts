/** A data file that cannot be read as it stands. */
export class DataError extends Error {
  constructor(file: string, line: number | undefined, cause: string, advice: string) {
    super(`${file}${line === undefined ? '' : `:${line}`}: ${cause}. ${advice}`);
  }
}

/** Fits a local run and a file dropped on the site, as well as one that git holds. */
export const RESTORE = 'Use an unedited copy of the file, or measure again.';

/** Ten times the largest run that the harness should write. */
export const MAX_FILE_BYTES = 20 * 1024 * 1024;

export function refuseOversize(bytes: number, file: string): void {
  if (bytes <= MAX_FILE_BYTES) return;
  throw new DataError(
    file,
    undefined,
    'the file is over the limit of 20 MB',
    'Check that it is the right file.',
  );
}

/** A file's own text inside a message, kept to one short line. */
export function quoted(text: string): string {
  return JSON.stringify(text.length > 60 ? `${text.slice(0, 60)}…` : text);
}
