/** A wrong call or input, found before anything was started. Exit status 2. */
export class UsageError extends Error {}

/** A run or check that failed for a reason the message names. Exit status 1. */
export class Failure extends Error {}

/** A variant that runs, and answers wrongly. */
export class WrongReply extends Failure {}

/** A program that neither answers nor ends. */
export class Hang extends Failure {
  constructor(
    readonly at: 'start' | 'reply',
    message: string,
  ) {
    super(message);
  }
}

/** A program that found its port in use: by a stranger, or by itself. */
export class PortTaken extends Failure {}

/** The instrument itself failed: its generator, a relay, pinning. No variant is to blame. */
export class LabFault extends Failure {}

/** For a step that is the lab's own work, and runs no code of a study's. */
export function asLabFault(error: unknown): never {
  throw error instanceof Failure ? new LabFault(error.message) : error;
}

/** What a variant did wrong. Any other error is the lab's own, and is thrown on. */
export function problemOf(error: unknown): string {
  if (error instanceof Failure && !(error instanceof LabFault)) return error.message;
  throw error;
}

/** The same as a value, for where a variant's failure is its result. */
export function asFailure(error: unknown): Failure {
  const problem = problemOf(error);
  return error instanceof WrongReply ? new WrongReply(problem) : new Failure(problem);
}

/** Does `work` again after an error of one kind, `attempts` times in all. */
export async function retryOn<T>(
  kind: new (message: string) => Error,
  attempts: number,
  work: () => Promise<T>,
  beforeRetry?: (error: Error) => Promise<void>,
): Promise<T> {
  for (let attempt = 1; ; attempt++) {
    try {
      return await work();
    } catch (error) {
      if (!(error instanceof kind) || attempt === attempts) throw error;
      await beforeRetry?.(error);
    }
  }
}

const CAUSES: Record<string, string> = {
  ENOSPC: 'the disk is full. Free some space',
  EDQUOT: 'the disk quota is used up. Free some space',
  EFBIG: 'the limit on file size is reached. Raise it',
  EROFS: 'the file system is read-only. Choose another place',
  EACCES: 'permission is denied. Check its owner and mode',
};

/** Plain words for a fault of the machine, not of the lab. */
export function describeSystemError(error: unknown): string | undefined {
  const { code = '', path = 'the output' } = (error ?? {}) as NodeJS.ErrnoException;
  return CAUSES[code] && `Cannot use ${path}: ${CAUSES[code]}, then try again.`;
}
