/** Adds runs to a branch of the remote. Each commit is built on that branch's tip, so nothing can conflict. */
import path from 'node:path';
import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { Failure, problemOf } from '../errors.ts';
import type { Artifact } from './artifacts.ts';
import { BOT, mustGit, retryIfMoved } from './repository.ts';

function commitOn(tip: string, runs: Artifact[]): string {
  const scratch = mkdtempSync(path.join(tmpdir(), 'loadbearing-index-'));
  const index = { GIT_INDEX_FILE: path.join(scratch, 'index') };
  try {
    mustGit(['read-tree', tip], index);
    for (const { dir, place, files } of runs) {
      for (const file of files) {
        const blob = mustGit(['hash-object', '-w', '--no-filters', path.join(dir, file)]);
        mustGit(['update-index', '--add', '--cacheinfo', '100644', blob, `data/${place}/${file}`], index);
      }
    }
    const studies = new Set(runs.map(({ place }) => place.split('/')[1]));
    const subject = `Add ${runs.length === 1 ? 'a run' : 'runs'} of ${[...studies].join(', ')} on ${runs[0]!.place.split('/')[2]}`;
    return mustGit(['commit-tree', mustGit(['write-tree'], index), '-p', tip, '-m', subject], {
      GIT_AUTHOR_NAME: BOT.name,
      GIT_AUTHOR_EMAIL: BOT.email,
      GIT_COMMITTER_NAME: BOT.name,
      GIT_COMMITTER_EMAIL: BOT.email,
    });
  } finally {
    rmSync(scratch, { recursive: true, force: true });
  }
}

/** Returns a commit that holds the runs. A run that the branch already has is left as it is. */
export function pushRuns(runs: Artifact[], branch: string): Promise<string> {
  return retryIfMoved(branch, () => {
    mustGit(['fetch', '--quiet', 'origin', `refs/heads/${branch}`]);
    const tip = mustGit(['rev-parse', 'FETCH_HEAD']);
    const added = runs.filter(({ place }) => !mustGit(['ls-tree', '--full-tree', tip, `data/${place}`]));
    if (added.length === 0) return tip;
    const commit = commitOn(tip, added);
    try {
      mustGit(['push', '--quiet', 'origin', `${commit}:refs/heads/${branch}`]);
      return commit;
    } catch (error) {
      const advice = `Let GitHub Actions push to ${branch}, then run this job again: the artifacts are kept.`;
      throw new Failure(`${problemOf(error)}\n${advice}`);
    }
  });
}
