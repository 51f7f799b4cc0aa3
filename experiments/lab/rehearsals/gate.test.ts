/** The guide to gating pull requests: its workflow under act, with the Action of the last commit. */
import path from 'node:path';
import { once } from 'node:events';
import { readFileSync, rmSync, writeFileSync } from 'node:fs';
import { createServer } from 'node:http';
import type { AddressInfo } from 'node:net';
import { json } from 'node:stream/consumers';
import { expect, onTestFinished, test } from 'vitest';
import { needTools } from '../harness/src/tools/install.ts';
import { dataFolder } from '../harness/test/data-folder.ts';
import { git } from '../harness/test/remote.ts';
import { flags, runWorkflow } from './act.ts';
import { cloneHead, installedEnv, outputOf, succeed, writeFilesOf } from './support.ts';

const slower = (source: string) =>
  source.replace('stringify(items)', 'stringify(items.map((item) => ({ ...item })))');

/** GitHub's API for the comments on pull request 7. */
async function commentsApi() {
  const api = { url: '', mayWrite: true, comments: [] as { id: number; body: string; user: object }[] };
  const server = createServer((request, reply) => {
    const { method, url = '', headers } = request;
    if (headers.authorization !== 'Bearer rehearsal-token') return reply.writeHead(401).end();
    if (method === 'GET') return reply.end(JSON.stringify(api.comments));
    if (!api.mayWrite) return reply.writeHead(403).end();
    return void json(request).then((sent) => {
      const earlier = api.comments.find(
        ({ id }) => method === 'PATCH' && url.endsWith(`/issues/comments/${id}`),
      );
      if (earlier) Object.assign(earlier, sent);
      else if (url.endsWith('/issues/7/comments'))
        api.comments.push({
          id: api.comments.length + 1,
          user: { type: 'Bot' },
          ...(sent as { body: string }),
        });
      reply.end('{}');
    });
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  onTestFinished(() => void server.close());
  return Object.assign(api, { url: `http://127.0.0.1:${(server.address() as AddressInfo).port}` });
}

test('the Action compares with the merge’s first parent, keeps one comment, and caches the generator', async () => {
  const { act, actionlint } = await needTools(['cc', 'cargo', 'act', 'actionlint']);
  const home = dataFolder();
  const [team, lab] = [path.join(home, 'origin.git'), cloneHead(path.join(home, 'lab'))];
  const api = await commentsApi();
  const commit = (change: (source: string) => string) => {
    writeFileSync(path.join(team, 'server.mjs'), change(readFileSync(path.join(team, 'server.mjs'), 'utf8')));
    git(team, 'add', '.');
    git(team, 'commit', '--allow-empty', '-m', 'A change');
    return git(team, 'rev-parse', 'HEAD');
  };
  writeFilesOf('pull-requests', team);
  git(team, 'init', '-b', 'main');
  git(team, 'remote', 'add', 'origin', 'https://github.com/team/service');
  const first = commit((source) => source);
  await succeed(team, [actionlint.file]);
  const job = (status: number) =>
    outputOf(
      runWorkflow(
        {
          ...{ act: act.file, home, checkout: team, trigger: 'pull_request', workflow: 'performance.yml' },
          event: { number: 7, pull_request: { number: 7, base: { sha: first } } },
        },
        [
          ...flags('--local-repository', { 'OWNER/loadbearing@main': lab }),
          ...flags('--secret', { GITHUB_TOKEN: 'rehearsal-token' }),
          ...flags('--env', { ...installedEnv(home), GITHUB_API_URL: api.url }),
        ],
      ),
      status,
    );
  /** As GitHub merges a pull request that began at the first commit. */
  const merge = (change: (source: string) => string) => {
    git(team, 'checkout', '-B', 'pull', first);
    commit(change);
    git(team, 'checkout', 'main');
    git(team, 'merge', '--no-ff', '-m', 'Merge', 'pull');
  };

  expect(await job(1)).toContain('no base to compare it with');

  merge(slower);
  expect(await job(1)).toMatch(/Building[^]*The gate fails on not-slower/);
  expect(api.comments.map(({ body }) => body)).toEqual([
    expect.stringMatching(/not-slower: \*\*Does not hold[^]*Where the time went/),
  ]);

  // The event's base is still the first commit, and would blame this change for the last.
  merge((source) => `// A comment.\n${source}`);
  const began = performance.now();
  expect(await job(0)).not.toContain('Building');
  console.error(`With a warm cache, the job took ${Math.round((performance.now() - began) / 1000)} s.`);
  expect(api.comments.map(({ body }) => body)).toEqual([
    expect.stringMatching(/not-slower: \*\*(Holds|Inconclusive)/),
  ]);

  api.mayWrite = false;
  rmSync(path.join(team, 'bench'), { recursive: true });
  commit((source) => source);
  expect(await job(1)).toMatch(/has no "bench\/experiment.yaml"[^]*GitHub took no comment \(status 403\)/);
});
