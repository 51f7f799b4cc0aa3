/** HTTPS, against nginx and a real gRPC server behind it. */
import path from 'node:path';
import { execFileSync } from 'node:child_process';
import { randomUUID } from 'node:crypto';
import { mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { setTimeout as sleep } from 'node:timers/promises';
import { Server, ServerCredentials } from '@grpc/grpc-js';
import { afterAll, beforeAll, expect, onTestFinished, test } from 'vitest';
import { needTool } from '../src/tools/install.ts';
import { nginx } from './protocol-servers.ts';
import { makeStudy, startCli } from './support.ts';

const dir = mkdtempSync(path.join(tmpdir(), 'loadbearing-certificates-'));
afterAll(() => rmSync(dir, { recursive: true }));
const filesOf = (name: string) => ({
  cert: path.join(dir, `${name}.pem`),
  key: path.join(dir, `${name}.key`),
});
const CA = filesOf('ca').cert;
const ECHO = 'location / { return 200 "$server_protocol $scheme $ssl_server_name"; }';

beforeAll(async () => {
  const { file } = await needTool('openssl');
  const openssl = (args: string) => execFileSync(file, args.split(' '), { cwd: dir, stdio: 'pipe' });
  const request = (name: string, more: string) =>
    openssl(
      `req -newkey ec -pkeyopt ec_paramgen_curve:P-256 -nodes -subj /CN=${name} -keyout ${name}.key ${more}`,
    );
  const issue = (name: string, host: string, days: number) => {
    request(name, `-out ${name}.csr`);
    writeFileSync(path.join(dir, 'names'), `subjectAltName=${host}\n`);
    openssl(
      `x509 -req -in ${name}.csr -CA ca.pem -CAkey ca.key -CAcreateserial -days ${days} -extfile names -out ${name}.pem`,
    );
  };
  request('ca', '-x509 -out ca.pem');
  request('own', '-x509 -addext subjectAltName=IP:127.0.0.1 -out own.pem');
  issue('good', 'IP:127.0.0.1', 2);
  issue('expired', 'IP:127.0.0.1', 0);
  issue('elsewhere', 'DNS:shop.example', 2);
  await sleep(1100);
});

const load = (address: string, ...args: string[]) =>
  startCli(['load', `https://${address}`, '--users', '4', '--duration', '0.5', ...args], {
    LOADBEARING_LOCK: randomUUID(),
  }).done;

test.each([
  ['http1', 'HTTP/1.1 https '],
  ['h2', 'HTTP/2.0 https '],
])('%s runs over a verified connection, and goes on when nginx closes it', async (protocol, body) => {
  const { address, served } = await nginx('h2c', `keepalive_requests 50; ${ECHO}`, filesOf('good'));
  const { status, stdout, stderr } = await load(
    address,
    '--cacert',
    CA,
    '--protocol',
    protocol,
    '--expect-body',
    body,
    '--format',
    'json',
  );
  expect(status, stderr).toBe(0);
  const { figures } = JSON.parse(stdout).results[0];
  expect([figures.ok, figures.failed]).toEqual([await served(), 0]);
  expect(figures.sockets_opened).toBeGreaterThan(protocol === 'h2' ? 1 : 4);
  expect(figures.sockets_opened).toBeLessThan(figures.ok / 10 + 8);
});

test('gRPC runs over TLS, with a body of many records', async () => {
  const same = (bytes: Buffer) => bytes;
  const server = new Server();
  server.register(
    '/test.Test/Echo',
    (call: { request: Buffer }, done: (...args: unknown[]) => void) => done(null, call.request),
    same,
    same,
    'unary',
  );
  const port = await new Promise((resolve) =>
    server.bindAsync('127.0.0.1:0', ServerCredentials.createInsecure(), (_, bound) => resolve(bound)),
  );
  onTestFinished(() => server.forceShutdown());
  const { address } = await nginx('grpc', `location / { grpc_pass 127.0.0.1:${port}; }`, filesOf('good'));
  const body = 'x'.repeat(100_000);
  const { status, stderr } = await load(
    `${address}/test.Test/Echo`,
    '--cacert',
    CA,
    '--protocol',
    'grpc',
    '--body',
    body,
    '--expect-body',
    body,
  );
  expect(status, stderr).toBe(0);
});

test.each([
  ['expired', ['--cacert', CA], /certificate has expired\..*--insecure/],
  ['own', [], /certificate is self-signed\..*--cacert/],
  ['good', [], /authority that is not trusted\..*--cacert/],
  ['elsewhere', ['--cacert', CA], /is for another host than 127.0.0.1\..*Host: name.*--insecure/],
])('the %s certificate is named for what it is, and gets no request', async (name, args, message) => {
  const { address, served } = await nginx('http1', ECHO, filesOf(name));
  expect(await load(address, ...args)).toMatchObject({ status: 1, stderr: expect.stringMatching(message) });
  expect(await served()).toBe(0);
});

test.each([
  ['expired', ['--insecure']],
  ['own', ['--cacert', filesOf('own').cert]],
  ['elsewhere', ['--cacert', CA, '-H', 'Host: shop.example', '--expect-contains', 'shop.example']],
])('the flag that helps with the %s certificate does help', async (name, args) => {
  const { status, stderr } = await load((await nginx('http1', ECHO, filesOf(name))).address, ...args);
  expect(status, stderr).toBe(0);
});

test('a self-signed certificate that is given must still be for the host', async () => {
  const { address } = await nginx('http1', ECHO, filesOf('own'));
  const { stderr } = await load(address, '--cacert', filesOf('own').cert, '-H', 'Host: shop.example');
  expect(stderr).toContain('is for another host than shop.example');
});

test('a server without HTTP/2 says so', async () => {
  const { address } = await nginx('http1', ECHO, filesOf('good'));
  expect((await load(address, '-k', '--protocol', 'h2')).stderr).toMatch(
    /does not offer HTTP\/2.*--protocol http1/,
  );
});

test.each([
  ['gone.pem', 'no such file'],
  [filesOf('ca').key, 'holds no certificate'],
])('--cacert %s is a wrong call', async (file, message) => {
  expect(await load('127.0.0.1:1', '--cacert', file)).toMatchObject({
    status: 2,
    stderr: expect.stringContaining(message),
  });
});

test('a manifest reaches its server over TLS, and names a certificate that it does not trust', async () => {
  const { cert, key } = filesOf('good');
  const serve = `require('https').createServer({ cert: fs.readFileSync('${cert}'), key: fs.readFileSync('${key}') }, (_, r) => r.end('{}'))`;
  const study = makeStudy({
    defaults: {
      start: `node -e "${serve}.listen(process.env.PORT, '127.0.0.1')"`,
      ...{ readyPath: '/ready', resetPath: '/reset', request: { path: '/', expect: { body: '{}' } } },
    },
    variants: {
      trusted: { about: 'x', client: { tls: { cacert: CA } } },
      unknown: { about: 'x', client: { tls: {} } },
    },
  });
  const { stderr } = await study.run('--profile', 'smoke');
  expect(study.runs()[0]!.rows.map(({ values }) => values.failed)).toEqual([0, undefined]);
  expect(stderr).toMatch(/authority that is not trusted\. Under "client.tls", give "cacert"/);
});
