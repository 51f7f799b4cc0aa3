/** One comment on a pull request for each gate, which later runs rewrite. */
import { readFileSync } from 'node:fs';
import { hashOf } from '../study/hash.ts';
import { askGitHub } from './api.ts';

/** GitHub refuses more than 65,536 characters. */
const MOST_CHARS = 60_000;
const PAGE = 100;

interface Comment {
  id: number;
  body: string;
  user: { type: string } | null;
}

/** Anyone can write the marker, so only a bot's comment counts. */
async function findComment(issue: string, marker: string): Promise<Comment | undefined> {
  for (let page = 1; ; page++) {
    const reply = await askGitHub('GET', `${issue}/comments?per_page=${PAGE}&page=${page}`);
    const comments = reply?.ok ? (JSON.parse(reply.text) as Comment[]) : [];
    const own = comments.find(({ body, user }) => user?.type === 'Bot' && body.startsWith(marker));
    if (own || comments.length < PAGE) return own;
  }
}

/** `key` tells one gate from another. A fork's pull request has a token that can only read, so a refusal is only noted. */
export async function comment(key: string, markdown: string): Promise<void> {
  const { GITHUB_EVENT_PATH, GITHUB_TOKEN } = process.env;
  if (!GITHUB_EVENT_PATH || !GITHUB_TOKEN) return;
  const { pull_request } = JSON.parse(readFileSync(GITHUB_EVENT_PATH, 'utf8')) as {
    pull_request?: { number: number };
  };
  if (!pull_request) return;
  const [issue, marker] = [`issues/${pull_request.number}`, `<!-- loadbearing ${hashOf(key)} -->`];
  const body = `${marker}\n${markdown.slice(0, MOST_CHARS)}`;
  const earlier = await findComment(issue, marker);
  const reply = await (earlier
    ? askGitHub('PATCH', `issues/comments/${earlier.id}`, { body })
    : askGitHub('POST', `${issue}/comments`, { body }));
  if (reply?.ok) return;
  console.error(
    `Note: GitHub took no comment (${reply ? `status ${reply.status}` : 'no answer'}). It needs the permission "pull-requests: write", which a fork's pull request never has. The job's summary has the verdict.`,
  );
}
