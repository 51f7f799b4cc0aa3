/** Has GitHub Pages build a published site, and sees it go live. */
import { setTimeout as sleep } from 'node:timers/promises';
import { Failure } from '../errors.ts';
import { REPLY_MS, askGitHub } from './api.ts';
import { BRANCH, STAMP, isNewer } from './deploy.ts';

const POLL_MS = 5000;

/**
 * GitHub's docs say that a push by GITHUB_TOKEN starts no Pages build. In practice it may, so a refusal here is only
 * noted, and the live site decides. Outside a workflow, a person's own push starts the build.
 */
export async function requestBuild(): Promise<void> {
  const { GITHUB_API_URL, GITHUB_REPOSITORY, GITHUB_TOKEN } = process.env;
  if (!GITHUB_API_URL || !GITHUB_REPOSITORY || !GITHUB_TOKEN) return;
  const reply = await askGitHub('POST', 'pages/builds');
  if (reply?.ok) return console.error('Asked GitHub for a Pages build.');
  const causes: Record<number, string> = {
    403: 'the job needs the permission "pages: write", and Pages must deploy from a branch',
    404: 'Pages is not set up for this repository',
  };
  const answer = reply
    ? [`status ${reply.status}`, causes[reply.status] ?? []].flat().join(': ')
    : 'no answer';
  console.error(`Note: GitHub did not take the request for a Pages build (${answer}).`);
}

async function servedAt(url: URL): Promise<string> {
  try {
    // The query gets past the cache in front of GitHub Pages.
    const reply = await fetch(`${url.href}?${Date.now()}`, { signal: AbortSignal.timeout(REPLY_MS) });
    const body = await reply.text();
    return reply.ok ? body.trim().slice(0, 40) : `status ${reply.status}`;
  } catch {
    return 'no answer';
  }
}

/** Gives the commit that the site serves, once that is `commit` or a newer one. */
export async function untilLive(site: string, commit: string, waitS: number): Promise<string> {
  const url = new URL(STAMP, site.endsWith('/') ? site : `${site}/`);
  const deadline = performance.now() + waitS * 1000;
  for (;;) {
    const served = await servedAt(url);
    if (served === commit || isNewer(served, commit)) return served;
    if (performance.now() > deadline) {
      throw new Failure(
        `After ${waitS} s, ${url.href} gives ${JSON.stringify(served)} and not ${commit}. ` +
          `In the repository's Settings > Pages, deploy from the branch ${BRANCH}, at its root.`,
      );
    }
    await sleep(Math.min(POLL_MS, waitS * 1000));
  }
}
