/** Values that are taken for each started server. */
import path from 'node:path';
import { existsSync } from 'node:fs';
import getPort from 'get-port';
import { expect, test } from 'vitest';
import { answers } from '../src/host/answers.ts';
import { dataFolder } from './data-folder.ts';
import { FIXTURES, PATIENT, cli, makeStudy, start } from './support.ts';

const SERVER = path.join(FIXTURES, 'login-server.mjs');
const PASSWORD = (process.env.LOGIN_PASSWORD = 'correct "horse"');
const REQUEST = { path: '/login', body: '{"password":"{{password}}"}' };
const COMMAND = `node -e 'fetch(\`http://\${process.env.SERVER_ADDR}/login\`, { method: "POST", redirect: "manual", headers: { "content-type": "application/json" }, body: JSON.stringify({ password: process.env.LOGIN_PASSWORD }) }).then((reply) => reply.json()).then(({ data }) => console.log(data.token))'`;

function studyWith(
  login: object,
  { headers = { authorization: 'Bearer {{token}}' } as object, env = {} } = {},
) {
  const requests = path.join(dataFolder(), 'requests');
  const study = makeStudy({
    values: { token: { login }, ...('body' in login && { password: { env: 'LOGIN_PASSWORD' } }) },
    defaults: {
      start: `exec node ${SERVER}`,
      env: { PASSWORD, REQUESTS: requests },
      request: { path: '/', headers, expect: { body: 'ok' } },
    },
    variants: { before: { about: 'x' }, after: { about: 'x', from: 'before', env } },
  });
  return { run: () => study.run('--profile', 'smoke'), hadLoad: () => existsSync(requests) };
}

test.each([
  ['a field', { ...REQUEST, field: 'data.token' }, undefined],
  ['a cookie', { ...REQUEST, cookie: 'sid' }, { cookie: 'sid={{token}}' }],
  ['a command', { command: COMMAND }, undefined],
])('each server gets its own token, from %s', async (_, login, headers) => {
  const { status, stdout, stderr } = await studyWith(login, { headers }).run();
  expect(status, stderr).toBe(0);
  expect(stdout).toContain('after / before');
});

test.each([
  [
    { ...REQUEST, field: 'data.token' },
    /Variant "after": The login for value "token" got status 401\. The request was POST \/login/,
  ],
  [{ ...REQUEST, field: 'token' }, /got status 303, without a JSON field "token"/],
  [{ command: 'echo null' }, /The login for value "token" printed only "null"/],
])('a login that fails ends the run before any load: %j', async (login, message) => {
  const study = studyWith(login, { env: { PASSWORD: 'another' } });
  const { status, stderr } = await study.run();
  expect([status, study.hadLoad()]).toEqual([1, false]);
  expect(stderr).toMatch(message);
  expect(stderr).not.toContain('horse');
});

test('the token is masked where a reply holds it', async () => {
  const { stderr } = await studyWith({ ...REQUEST, field: 'data.token' }, { env: { LEAK: '1' } }).run();
  expect(stderr).toContain('body "****');
  expect(stderr).not.toMatch(/[\da-f]{8}-[\da-f]{4}-/);
});

test.each([
  [REQUEST, 'exactly one of field, cookie'],
  [{ command: 'true', field: 'token' }, 'takes no other key'],
  [{ path: '/login/{{token}}', field: 'token' }, 'no value that it can use'],
])('%j is a wrong manifest', async (login, message) => {
  expect(await studyWith(login).run()).toMatchObject({ status: 2, stderr: expect.stringContaining(message) });
});

test('load logs in to each URL', async () => {
  const ports = [await getPort(), await getPort()];
  for (const port of ports) {
    start(process.execPath, [SERVER], { PORT: port, PASSWORD });
    await expect.poll(() => answers(`127.0.0.1:${port}`), PATIENT).toBe(true);
  }
  const urls = ports.map((port) => `http://127.0.0.1:${port}/`);
  const login = ['--value', `token=login:${COMMAND}`, '-H', 'Authorization: Bearer {{token}}'];
  const { status, stderr } = await cli('load', ...urls, '--rate', '20', '--duration', '0.5', ...login);
  expect(status, stderr).toBe(0);
});
