/** A wrong call or input, found before anything was started. Exit status 2. */
export class UsageError extends Error {}

/** A run or check that failed for a reason the message names. Exit status 1. */
export class Failure extends Error {}

export function messageOf(error: unknown): string {
  return error instanceof Error ? error.message : String(error);
}
