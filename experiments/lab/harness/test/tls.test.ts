/** HTTPS, against nginx and a real gRPC server behind it. */
import http2 from 'node:http2';
import https from 'node:https';
import path from 'node:path';
import { execFileSync } from 'node:child_process';
import { randomUUID } from 'node:crypto';
import { mkdtempSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { setTimeout as sleep } from 'node:timers/promises';
import type { TLSSocket } from 'node:tls';
import { Server, ServerCredentials } from '@grpc/grpc-js';
import { afterAll, beforeAll, expect, onTestFinished, test } from 'vitest';
import { needTool } from '../src/tools/install.ts';
import { buildGenerator, burst, listen, nginx, send } from './protocol-servers.ts';
import { makeStudy, startCli } from './support.ts';

const dir = mkdtempSync(path.join(tmpdir(), 'loadbearing-certificates-'));
afterAll(() => rmSync(dir, { recursive: true }));
const filesOf = (name: string) => ({
  cert: path.join(dir, `${name}.pem`),
  key: path.join(dir, `${name}.key`),
});
const pemsOf = (name: string) => ({
  cert: readFileSync(filesOf(name).cert),
  key: readFileSync(filesOf(name).key),
});
const CA = filesOf('ca').cert;
const ECHO = 'location / { return 200 "$server_protocol $scheme $ssl_server_name"; }';

beforeAll(async () => {
  const { file } = await needTool('openssl');
  const openssl = (args: string) => execFileSync(file, args.split(' '), { cwd: dir, stdio: 'pipe' });
  const request = (name: string, more: string, curve = 'P-256') =>
    openssl(
      `req -newkey ec -pkeyopt ec_paramgen_curve:${curve} -nodes -subj /CN=${name} -keyout ${name}.key ${more}`,
    );
  const issue = (name: string, extension: string, days = 2, by = 'ca') => {
    request(name, `-out ${name}.csr`);
    writeFileSync(path.join(dir, 'names'), `${extension}\n`);
    openssl(
      `x509 -req -in ${name}.csr -CA ${by}.pem -CAkey ${by}.key -CAcreateserial -days ${days} -extfile names -out ${name}.pem`,
    );
  };
  request('ca', '-x509 -out ca.pem');
  request('own', '-x509 -addext subjectAltName=IP:127.0.0.1 -out own.pem');
  request('nameless', '-x509 -out nameless.pem');
  request('p521', '-x509 -addext subjectAltName=IP:127.0.0.1 -out p521.pem', 'P-521');
  issue('good', 'subjectAltName=IP:127.0.0.1');
  issue('expired', 'subjectAltName=IP:127.0.0.1', 0);
  issue('elsewhere', 'subjectAltName=DNS:shop.example');
  issue('middle', 'basicConstraints=critical,CA:TRUE');
  issue('chainless', 'subjectAltName=IP:127.0.0.1', 2, 'middle');
  request('old', '-out old.csr');
  // OpenSSL makes this of version 1 before 3.2, and of version 3 since.
  openssl('x509 -req -in old.csr -CA ca.pem -CAkey ca.key -days 2 -CAcreateserial -out old.pem');
  await Promise.all([sleep(1100), buildGenerator()]);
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
  ['chainless', ['--cacert', CA], /came without its intermediate.*send its whole chain/],
  ['nameless', ['--cacert', filesOf('nameless').cert], /has no subjectAltName.*Issue it again/],
  ['old', ['--cacert', CA], /has no subjectAltName.*Issue it again/],
  ['p521', ['--cacert', filesOf('p521').cert], /a key on P-521\..*TLS 1.3 with --insecure/],
  ['elsewhere', ['--cacert', CA], /is for another host than 127.0.0.1\..*Host: name.*--insecure/],
])('the %s certificate is named for what it is, and gets no request', async (name, args, message) => {
  const { address, served } = await nginx('http1', ECHO, filesOf(name));
  expect(await load(address, ...args)).toMatchObject({ status: 1, stderr: expect.stringMatching(message) });
  expect(await served()).toBe(0);
});

test.each([
  ['expired', ['--insecure']],
  ['own', ['--cacert', filesOf('own').cert]],
  ['chainless', ['--cacert', filesOf('chainless').cert]],
  ['old', ['--insecure']],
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

const serve = (options: http2.SecureServerOptions) =>
  listen(
    http2.createSecureServer({ ...pemsOf('good'), allowHTTP1: true, ...options }, (_, r) => r.end('ok')),
  );
const INSECURE = { server_name: '127.0.0.1', insecure: true };

test('an expired certificate is refused, though it is the one that was given', async () => {
  const tls = { server_name: '127.0.0.1', ca_pem: String(pemsOf('expired').cert) };
  expect((await send(await serve(pemsOf('expired')), { tls })).first_failure).toContain('has expired');
});

test('a key on P-521 works where nothing is verified', async () => {
  expect((await send(await serve(pemsOf('p521')), { tls: INSECURE })).ok).toBe(3);
});

test('a server with only CBC ciphers is told which to enable', async () => {
  const address = await serve({ maxVersion: 'TLSv1.2', ciphers: 'ECDHE-ECDSA-AES128-SHA256' });
  expect((await load(address, '-k')).stderr).toMatch(/only CBC ciphers.*Enable ECDHE with AES-GCM/);
});

test.each([
  ['TLSv1.2', 'http1'],
  ['TLSv1.3', 'http1'],
  ['TLSv1.2', 'h2c'],
  ['TLSv1.3', 'h2c'],
  ['TLSv1.3', 'grpc'],
] as const)('a client certificate is named as the cause over %s and %s', async (maxVersion, protocol) => {
  const address = await serve({ maxVersion, requestCert: true, rejectUnauthorized: true });
  expect(await send(address, { protocol, tls: INSECURE })).toMatchObject({
    broken: 3,
    first_failure: 'the server wants a client certificate',
  });
});

test('a client certificate is named where nginx demands it, and no obstacle where it is optional', async () => {
  const directives = `ssl_client_certificate ${CA}; ssl_verify_client on; ${ECHO}`;
  const { address } = await nginx('http1', directives, filesOf('good'));
  expect((await load(address, '-k')).stderr).toContain('wants a client certificate. None can be sent');
  const optional = await serve({ requestCert: true, rejectUnauthorized: false });
  expect((await send(optional, { tls: INSECURE })).ok).toBe(3);
});

test.each(['TLSv1.2', 'TLSv1.3'] as const)(
  'without reuse, every %s handshake is full',
  async (maxVersion) => {
    const resumed: boolean[] = [];
    const server = https.createServer({ ...pemsOf('good'), maxVersion }, ({ socket }, reply) => {
      resumed.push((socket as TLSSocket).isSessionReused());
      reply.end();
    });
    await send(await listen(server), {
      tls: INSECURE,
      reuse: false,
      preconnect: 0,
      connections: 1,
      load: burst(8),
    });
    expect(resumed).toEqual(Array(8).fill(false));
  },
);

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
  expect(stderr).toMatch(/authority that is not trusted\..* with "client.tls.cacert"/);
});
