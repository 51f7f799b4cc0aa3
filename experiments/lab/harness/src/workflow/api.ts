/** GitHub's REST API, as a workflow's job reaches it. */
import type { Reply } from '../host/ask.ts';

export const REPLY_MS = 10_000;

/** `path` begins within the job's repository. Undefined where there is no answer. */
export async function askGitHub(method: string, path: string, json?: object): Promise<Reply | undefined> {
  const { GITHUB_API_URL, GITHUB_REPOSITORY, GITHUB_TOKEN } = process.env;
  try {
    const reply = await fetch(`${GITHUB_API_URL}/repos/${GITHUB_REPOSITORY}/${path}`, {
      method,
      headers: { accept: 'application/vnd.github+json', authorization: `Bearer ${GITHUB_TOKEN}` },
      body: json && JSON.stringify(json),
      signal: AbortSignal.timeout(REPLY_MS),
    });
    return { ok: reply.ok, status: reply.status, text: await reply.text() };
  } catch {
    return undefined;
  }
}
