/** The checkout that a job stands in, and its remote. */
import { spawnSync } from 'node:child_process';
import { fromCaller } from '#store';
import { Failure } from '../errors.ts';

export const BOT = {
  name: 'github-actions[bot]',
  email: '41898282+github-actions[bot]@users.noreply.github.com',
};

const MAX_PUSHES = 10;

/** Lends GITHUB_TOKEN to this process's git calls, so that it is never in a file or on a command line. */
export function authorize(): void {
  const { GITHUB_TOKEN, GITHUB_SERVER_URL = 'https://github.com', GIT_CONFIG_COUNT = '0' } = process.env;
  if (!GITHUB_TOKEN) return;
  const credentials = Buffer.from(`x-access-token:${GITHUB_TOKEN}`).toString('base64');
  Object.assign(process.env, {
    GIT_CONFIG_COUNT: String(Number(GIT_CONFIG_COUNT) + 1),
    [`GIT_CONFIG_KEY_${GIT_CONFIG_COUNT}`]: `http.${GITHUB_SERVER_URL}/.extraheader`,
    [`GIT_CONFIG_VALUE_${GIT_CONFIG_COUNT}`]: `AUTHORIZATION: basic ${credentials}`,
  });
}

/** What git prints. If it fails, the error quotes git's message. */
export function mustGit(args: string[], env: Record<string, string> = {}): string {
  const { status, stdout, stderr, error } = spawnSync('git', args, {
    cwd: fromCaller('.'),
    env: { ...process.env, ...env },
    encoding: 'utf8',
  });
  if (status !== 0) throw new Failure(`git ${args[0]} failed: ${error?.message ?? stderr.trim()}`);
  return stdout.trim();
}

/** The commit that a branch of the remote is at; empty where there is no such branch. */
function remoteTip(branch: string): string {
  return mustGit(['ls-remote', 'origin', `refs/heads/${branch}`]).slice(0, 40);
}

/** Calls `push` again if it fails and someone else has pushed to the branch meanwhile. */
export async function retryIfMoved<T>(branch: string, push: () => T | Promise<T>): Promise<T> {
  for (let attempt = 1; ; attempt++) {
    const tip = remoteTip(branch);
    try {
      return await push();
    } catch (error) {
      if (attempt === MAX_PUSHES || remoteTip(branch) === tip) throw error;
      console.error(`${branch} moved meanwhile. Committing on its new tip.`);
    }
  }
}
