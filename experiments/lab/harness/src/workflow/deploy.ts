/** Publishes a built site to gh-pages, never an older commit over a newer. */
import path from 'node:path';
import { existsSync, mkdtempSync, readdirSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { fromCaller, git } from '#store';
import { Failure } from '../errors.ts';
import { BOT, mustGit, retryIfMoved } from './repository.ts';

export const BRANCH = 'gh-pages';
/** Names the commit that a site was built from. */
export const STAMP = 'commit.txt';
/** Holds the custom domain. GitHub commits one when a domain is entered under Settings > Pages. */
const CNAME = 'CNAME';

export interface Site {
  dir: string;
  commit: string;
  domain: string | undefined;
  /** Whether SITE_URL gave the address. If not, a custom domain that the branch has would be lost by oversight. */
  addressChosen: boolean;
}

class Superseded extends Error {}

export function isNewer(other: string | null, commit: string): boolean {
  if (other === null || other === commit || !/^[0-9a-f]{40}$/.test(other)) return false;
  mustGit(['fetch', '--quiet', 'origin']);
  return git(fromCaller('.'), 'merge-base', '--is-ancestor', commit, other) !== null;
}

/** The push is not forced, so it succeeds only on top of the very site whose stamp was read. */
async function publishOnce({ dir, commit, domain, addressChosen }: Site): Promise<void> {
  const { default: ghPages } = await import('gh-pages');
  const scratch = (process.env.CACHE_DIR = mkdtempSync(path.join(tmpdir(), 'loadbearing-pages-')));
  const beforeAdd = (clone: object): Promise<undefined> => {
    const { cwd } = clone as { cwd: string };
    const published = git(cwd, 'show', `HEAD:${STAMP}`);
    if (isNewer(published, commit)) throw new Superseded(`The site is at ${published}, which is newer.`);
    const liveDomain = git(cwd, 'show', `HEAD:${CNAME}`);
    if (liveDomain && !addressChosen) {
      throw new Failure(
        `it has the custom domain ${JSON.stringify(liveDomain)}, and this site was built for another address. Set the ` +
          "repository variable SITE_URL: to https:// and that domain to keep it, or to the site's github.io address to drop it.",
      );
    }
    // A first deployment starts from the default branch, whose dot-files gh-pages would leave in.
    for (const name of readdirSync(cwd)) {
      if (name !== '.git' && !existsSync(path.join(dir, name)))
        rmSync(path.join(cwd, name), { recursive: true });
    }
    // In the clone, since `dir` is the caller's.
    writeFileSync(path.join(cwd, STAMP), `${commit}\n`);
    if (domain) writeFileSync(path.join(cwd, CNAME), `${domain}\n`);
    else rmSync(path.join(cwd, CNAME), { force: true });
    return Promise.resolve(undefined);
  };
  const repo = mustGit(['remote', 'get-url', 'origin']);
  // The folder's own repository would overwrite the clone's.
  const src = ['**/*', '!.git', '!.git/**'];
  const options = {
    repo,
    src,
    branch: BRANCH,
    dotfiles: true,
    user: BOT,
    message: `Deploy ${commit}`,
    beforeAdd,
  };
  try {
    await new Promise<void>((resolve, reject) => {
      void ghPages.publish(dir, options, (error?: Error) => (error ? reject(error) : resolve()));
    });
  } catch (error) {
    if (!(error instanceof Superseded))
      throw new Failure(`Cannot publish to ${BRANCH}: ${(error as Error).message}`);
    console.error(`${error.message} Nothing was published.`);
  } finally {
    rmSync(scratch, { recursive: true, force: true });
  }
}

export async function publishSite(site: Site): Promise<void> {
  await retryIfMoved(BRANCH, () => publishOnce(site));
}
