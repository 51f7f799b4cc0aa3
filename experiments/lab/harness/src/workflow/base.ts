/** The two checkouts that a gate compares, side by side in the job's workspace. */
import path from 'node:path';
import { existsSync } from 'node:fs';
import { fromCaller, git } from '#store';
import { UsageError } from '../errors.ts';
import { mustGit } from './repository.ts';

const CHANGE = 'change';

/** The path of the change's manifest. */
export function manifestOfChange(manifest: string): string {
  const file = fromCaller(path.join(CHANGE, manifest));
  if (existsSync(file)) return file;
  throw new UsageError(
    `The repository has no ${JSON.stringify(manifest)}. Add that manifest, or name another.`,
  );
}

/**
 * A pull request is checked out as a merge into its base branch, whose first parent is that branch as it was merged.
 * The event's own `base.sha` can be hours older, and would blame the change for other people's commits.
 */
export function checkOutBase(): void {
  if (process.env.GITHUB_EVENT_NAME === 'pull_request_target')
    throw new UsageError(
      'pull_request_target checks out the base branch, and not the change. Use pull_request.',
    );
  const base = git(fromCaller(CHANGE), 'rev-parse', '--verify', '--quiet', 'HEAD^1');
  if (!base)
    throw new UsageError(
      'The commit has no parent in this checkout, so there is no base to compare it with.',
    );
  // A self-hosted runner keeps its workspace.
  git(fromCaller(CHANGE), 'worktree', 'remove', '--force', '../base');
  mustGit(['-C', CHANGE, 'worktree', 'add', '--detach', '../base', base]);
  console.error(`Comparing with ${base}.`);
}
