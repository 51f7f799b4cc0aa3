import http from 'node:http';
import http2 from 'node:http2';
import { once } from 'node:events';
import type { AddressInfo } from 'node:net';
import { text } from 'node:stream/consumers';
import { chunk } from 'simple-statistics';
import { afterEach, expect, test } from 'vitest';
import { parseResults } from '#analysis';
import { type LoadOptions, planCall } from '../src/cli/load-call.ts';
import { time } from '../src/cli/options.ts';
import { UsageError } from '../src/errors.ts';
import { listening } from './load-support.ts';
import { cli } from './support.ts';

const servers: http.Server[] = [];
const shutDown = (server: http.Server) => server.close().closeAllConnections();
afterEach(() => servers.splice(0).forEach(shutDown));

async function serve(handler: http.RequestListener) {
  const server = http.createServer(handler).listen(0, '127.0.0.1');
  servers.push(server);
  await once(server, 'listening');
  return `http://127.0.0.1:${(server.address() as AddressInfo).port}/`;
}
const after = (ms: number) => serve((_, response) => setTimeout(() => response.end('ok'), ms));

/** Reading the output as results.csv also checks that its counts add up. */
async function load(...args: string[]) {
  const { status, stdout, stderr } = await cli('load', ...args, '--format', 'csv');
  const rows = parseResults(stdout, 'stdout');
  return { status, stderr, rows, row: rows[0]!, values: rows[0]!.values };
}

test('method, headers, query and body reach the server', async () => {
  const seen = new Set<string>();
  const url = await serve(async (request, response) => {
    seen.add(`${request.method} ${request.url} ${request.headers['x-token']} ${await text(request)}`);
    response.end('stored');
  });
  const request = ['-X', 'put', '-H', 'X-Token: a:b', '--body', '{"é":1}', '--expect-body', 'stored'];
  const { status, values } = await load(`${url}notes?id=1`, '--users', '2', '--duration', '0.5', ...request);
  expect([status, values.failed]).toEqual([0, 0]);
  expect([...seen]).toEqual(['PUT /notes?id=1 a:b {"é":1}']);
});

test('a freeze of one second shows in the open-loop p99', async () => {
  let served = 0;
  const url = await serve((_, response) => {
    if (++served === 100) Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, 1000);
    response.end('ok');
  });
  const { values } = await load(url, '--rate', '200', '--duration', '3', '--connections', '1');
  expect(values.p99_ms).toBeGreaterThan(900);
});

test.each([
  ['fast 500s', 500, 'ok'],
  ['a 200 with the wrong body', 200, 'not ok'],
])('%s are never ok', async (_, code, body) => {
  const url = await serve((_, response) => response.writeHead(code).end(body));
  const { status, row } = await load(url, '--users', '2', '--duration', '0.5', '--expect-body', 'ok');
  expect(status).toBe(1);
  expect(row).toMatchObject({ status: 'wrong-replies', values: { ok: 0, throughput_rps: 0 } });
});

test.each(['--users', '--rate', '--burst'])(
  'a server that never answers gives bounds under %s',
  async (model) => {
    const { status, row } = await load(await serve(() => undefined), model, '3', '--duration', '1');
    expect([status, row.values.ok]).toEqual([1, 0]);
    expect(row.values.offered).toBeGreaterThan(0);
    expect(row.lowerBounds).toEqual(expect.arrayContaining(['mean_ms', 'p50_ms']));
  },
);

test('a server that dies half-way is crashed', async () => {
  let served = 0;
  const url = await serve((_, response) => (++served > 50 ? shutDown(servers[0]!) : response.end('ok')));
  const { status, row } = await load(url, '--rate', '100', '--duration', '1');
  expect([status, row.status]).toEqual([1, 'crashed']);
  expect(row.values.failed).toBeGreaterThan(0);
});

test('closed connections and chunked replies cause no failures', async () => {
  const url = await serve((_, response) => {
    response.write('o');
    response.end('k');
  });
  servers[0]!.maxRequestsPerSocket = 3;
  const { status, values } = await load(url, '--users', '4', '--duration', '1', '--expect-body', 'ok');
  expect([status, values.failed]).toEqual([0, 0]);
  expect(values.sockets_opened).toBeGreaterThan(4);
});

test.each([
  [['--duration', '1'], 'exactly one of --users, --rate and --burst'],
  [['--users', '1', '--rate', '1', '--duration', '1'], 'exactly one of'],
  [['--users', '1'], '--duration'],
  [['--users', '1.5', '--duration', '1'], 'whole number'],
  [['--users', '1', '--duration', '10x'], 'Give a time such as'],
  [['--users', '1', '--duration', '1', '-H', 'Content-Length: 5'], 'the body has 0 bytes'],
  [['--users', '99999', '--duration', '1'], 'The limit is 16000'],
  [['--rate', '1e9', '--duration', '1'], 'The limit is 1000000'],
  [['--burst', '100000', '--duration', '1'], 'past the limit of 1000000 a second'],
  [['--users', '1', '--duration', '1', '-H', 'no colon'], 'is not of the form'],
  [['--users', '1', '--duration', '1', '--body-file', 'gone.json'], 'no such file'],
])('%j is refused, and nothing is sent', async (args, message) => {
  let requests = 0;
  const url = await serve((_, response) => response.end(String(++requests)));
  expect(await cli('load', url, ...args)).toMatchObject({
    status: 2,
    stderr: expect.stringContaining(message),
  });
  expect(requests).toBe(0);
});

test('a URL that cannot be used says why', async () => {
  const url = await after(0);
  const attempt = (target: string) => cli('load', target, '--users', '1', '--duration', '1');
  expect((await attempt(url.replace('http:', 'https:'))).stderr).toContain(
    'the server does not speak TLS. Use http://.',
  );
  expect((await attempt(url.replace('http://', ''))).stderr).toContain('is not a URL');
  shutDown(servers[0]!);
  expect(await attempt(url)).toMatchObject({
    status: 1,
    stderr: expect.stringContaining('Nothing accepts connections'),
  });
});

test("a browser's request is sent as it was copied", async () => {
  let seen: string[] = [];
  const url = await serve((request, response) => response.end(void (seen = request.rawHeaders)));
  const headers = ['X-City: Orléans', 'Content-Length: 3', 'Connection: keep-alive', 'X-Empty;'];
  const request = [
    ...headers.flatMap((line) => ['-H', line]),
    '-b',
    'a=1',
    '--data-raw',
    'é!',
    '--compressed',
  ];
  const { status } = await load(url, '--rate', '10', '--duration', '200ms', ...request);
  const lines = chunk(seen, 2).map((pair) => Buffer.from(pair.join(': '), 'latin1').toString());
  expect(status).toBe(0);
  expect(lines).toEqual(
    expect.arrayContaining(['X-City: Orléans', 'content-length: 3', 'X-Empty: ', 'Cookie: a=1']),
  );
});

test('the wrong protocol gets a hint', async () => {
  const options = ['--rate', '10', '--duration', '0.2'];
  expect((await load(await after(0), '--protocol', 'h2c', ...options)).stderr).toContain(
    'Try --protocol http1',
  );
  expect((await load(await listening(http2.createServer()), ...options)).stderr).toContain(
    'Try --protocol h2c',
  );
});

test.each([
  [{ header: ['Content-Length: 12'] }, 'says 12, but the body has 0 bytes'],
  [{ header: ['Transfer-Encoding: chunked'] }, 'a body always goes whole'],
  [{ header: [':authority: example.com'] }, ':authority follows from the URL'],
  [{ header: ['X-Cité: a'] }, "is no header's name"],
  [{ header: ['X-A: a\nX-B: b'] }, 'a line break'],
  [{ header: ['Host: a', 'host: b'] }, 'must be one host'],
  [{ header: ['Connection: close'], protocol: 'h2c' }, 'not allowed in HTTP/2'],
  [{ header: ['TE: gzip'], protocol: 'h2c' }, 'can only be "trailers"'],
  [{ method: 'GET', protocol: 'grpc' }, 'always a POST'],
  [{ method: 'HEAD', expectContains: 'a' }, 'has no body'],
])('%j is a wrong call', (options, reason) => {
  const plan = () =>
    planCall(['http://localhost/'], { users: 1, duration: 1, protocol: 'http1', ...options } as LoadOptions);
  expect(plan).toThrow(UsageError);
  expect(plan).toThrow(reason);
});

test('a time takes a unit, and a bare number keeps its own', () => {
  expect(['10', '10s', '500ms', '2m', '1m30s', '.5', '1e2'].map(time('s', 0, 3600))).toEqual([
    10, 10, 0.5, 120, 90, 0.5, 100,
  ]);
  expect(['10', '2s'].map(time('ms', 1, 60_000))).toEqual([10, 2000]);
  for (const text of ['', 's', '-1s', '1.2.3', '1m30', '10 parsecs', '2h'])
    expect(() => time('s', 0, 3600)(text)).toThrow();
});

test('a requirement on the ratio needs a second URL', async () => {
  const call = cli('load', await after(10), '--users', '4', '--duration', '4', '--require', 'ratio>0.95');
  expect(await call).toMatchObject({ status: 2, stderr: expect.stringContaining('two or more URLs') });
});
