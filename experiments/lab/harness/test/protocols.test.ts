import http from 'node:http';
import http2 from 'node:http2';
import net from 'node:net';
import tls from 'node:tls';
import zlib from 'node:zlib';
import * as grpc from '@grpc/grpc-js';
import { beforeAll, describe, expect, onTestFinished, test } from 'vitest';
import { parseResults } from '#analysis';
import { connectionWarnings } from '../src/cli/render/load-notes.ts';
import type { Result } from '../src/load/source.ts';
import { buildGenerator, burst, listen, nginx, send, users } from './protocol-servers.ts';
import { cli } from './support.ts';

const { NGHTTP2_REFUSED_STREAM, NGHTTP2_INTERNAL_ERROR, NGHTTP2_ENHANCE_YOUR_CALM } = http2.constants;
const HTTP = ['http1', 'h2c'] as const;
const POST = { body: 'pay' };
const TEXT = 'hello, world. '.repeat(500);

beforeAll(buildGenerator);

function expectAllRight(result: Result): void {
  expect(result).toMatchObject({ first_failure: null, ok: result.offered });
  expect(result.ok).toBeGreaterThan(0);
}

type Handler = (stream: http2.ServerHttp2Stream, headers: http2.IncomingHttpHeaders) => void;

function h2Server(handler: Handler, settings: http2.Settings = {}) {
  return http2
    .createServer({ settings })
    .on('session', (session) => session.on('error', () => {}))
    .on('stream', (stream, headers) => handler(stream.on('error', () => {}).resume(), headers));
}

function answer(stream: http2.ServerHttp2Stream, headers = {}, body: string | Buffer = 'ok'): void {
  if (stream.destroyed) return;
  stream.respond(headers);
  stream.end(body);
}

/** Answers every request alike. */
function constant(protocol: 'http1' | 'h2c', headers: http.OutgoingHttpHeaders, body: string | Buffer) {
  return listen(
    protocol === 'http1'
      ? http.createServer((_, reply) => reply.writeHead(200, headers).end(body))
      : h2Server((stream) => answer(stream, headers, body)),
  );
}

describe('nginx', () => {
  test.each([
    ['h2c', 100, 250, {}],
    ['h2c', 100, 250, POST],
    ['h2c', 2, 50, POST],
    ['http1', 3, 20, POST],
  ] as const)(
    'over %s, ending a connection after %i requests of %i users %o',
    async (protocol, limit, count, request) => {
      const server = await nginx(protocol, `keepalive_requests ${limit}; return 200 ok;`);
      const result = await send(server.address, { protocol, request, load: burst(count, 6) });
      expectAllRight(result);
      expect(await server.served()).toBe(result.ok);
      expect(result.sockets_opened).toBeGreaterThanOrEqual(result.ok / limit);
    },
  );

  test('a refused request is not overtaken by newer ones until it times out', async () => {
    const server = await nginx('h2c', 'keepalive_requests 20; return 200 ok;');
    const result = await send(server.address, { protocol: 'h2c', load: users(30), timeout_s: 1, ms: 1200 });
    expectAllRight(result);
    expect(result.refusals).toBeGreaterThan(0);
  });

  test('routine refusals bring no warning', async () => {
    // A connection that ends can refuse one request of each user: at most 30 for 100 replies.
    const server = await nginx('h2c', 'keepalive_requests 100; return 200 ok;');
    const result = await send(server.address, { protocol: 'h2c', load: users(30), ms: 1200 });
    expectAllRight(result);
    expect(result.refusals).toBeGreaterThan(0);
    expect(connectionWarnings(result)).toEqual([]);
  });

  test('a low stream limit refuses nothing, and is reported', async () => {
    const server = await nginx('h2c', 'http2_max_concurrent_streams 3; return 200 ok;');
    const result = await send(server.address, {
      protocol: 'h2c',
      request: POST,
      load: burst(300),
      preconnect: 0,
    });
    expectAllRight(result);
    expect(result).toMatchObject({ stream_limit: 3, sockets_opened: 1 });
  });

  test.each(HTTP)('over %s: gzip, HEAD, 204, 304 and an answer before the upload ends', async (protocol) => {
    const { address } = await nginx(
      protocol,
      `gzip on; gzip_types *; client_max_body_size 0; location / { return 200 "${TEXT.slice(0, 2000)}"; }
      location /204 { return 204; } location /304 { return 304; }`,
    );
    const headers = { 'Accept-Encoding': 'gzip' };
    const zipped = await send(address, {
      protocol,
      request: { headers, expect: { body: TEXT.slice(0, 2000) } },
    });
    expectAllRight(zipped);
    expect(zipped.bytes).toBeLessThan(2000);
    for (const request of [
      { headers, method: 'HEAD' as const, expect: { body: '' } },
      { headers, path: '/204' },
      { headers, path: '/304', expect: { status: 304 } },
      { body: 'x'.repeat(1 << 20) },
    ])
      expectAllRight(await send(address, { protocol, request }));
  });
});

describe('refusals and resets', () => {
  test('a POST is sent as often as it is refused, and processed once', async () => {
    let seen = 0;
    const server = h2Server((stream) => (++seen % 5 ? stream.close(NGHTTP2_REFUSED_STREAM) : answer(stream)));
    const result = await send(await listen(server), { protocol: 'h2c', request: POST, load: burst(4) });
    expectAllRight(result);
    expect([seen, result.refusals]).toEqual([20, 16]);
    expect(connectionWarnings(result)).toEqual([expect.stringMatching(/16 times.*REFUSED_STREAM/)]);
  });

  const frame = (type: number, payload = '') => {
    const length = (payload.length / 2).toString(16).padStart(6, '0');
    return Buffer.from(`${length}0${type}0000000000${payload}`, 'hex');
  };
  const [SETTINGS, GOAWAY] = [frame(4), frame(7, '000000000000000b')];
  test.each([
    ['REFUSED_STREAM', () => h2Server((stream) => stream.close(NGHTTP2_REFUSED_STREAM))],
    ['GOAWAY', () => net.createServer((socket) => socket.resume().end(Buffer.concat([SETTINGS, GOAWAY])))],
    [
      'GOAWAY',
      () =>
        net.createServer((socket) => {
          socket.write(SETTINGS);
          socket.on('data', (data) => data.includes(POST.body) && socket.end(GOAWAY));
        }),
    ],
  ])('a server that only ever says %s is not asked in a tight loop (%#)', async (word, server) => {
    const result = await send(await listen(server()), {
      protocol: 'h2c',
      request: POST,
      load: burst(1),
      timeout_s: 0.6,
    });
    expect(result.timeouts).toBe(1);
    expect(result.first_failure).toMatch(new RegExp(`^no reply within 0.6 s: .*${word}`));
    expect(result.refusals + result.sockets_opened).toBeLessThan(20 + 40 * result.duration_s);
  });

  test.each(['POST', 'GET'] as const)('a %s on a connection that breaks has failed', async (method) => {
    let seen = 0;
    let socket: net.Socket;
    const server = h2Server((stream) => (++seen === 2 ? socket.destroy() : answer(stream)), {
      maxConcurrentStreams: 1,
    });
    server.on('connection', (each) => (socket = each));
    const result = await send(await listen(server), { protocol: 'h2c', request: { method }, load: burst(2) });
    expect([seen, result.broken, result.failed, result.resent]).toEqual([2, 1, 1, 0]);
  });

  test('requests that still waited for a stream survive the connection', async () => {
    let seen = 0;
    const server = h2Server((stream) => (++seen === 1 ? stream.session!.destroy() : answer(stream)), {
      maxConcurrentStreams: 1,
    });
    const result = await send(await listen(server), { protocol: 'h2c', request: POST, load: burst(5) });
    expect([seen, result.ok, result.broken]).toEqual([5, 4, 1]);
  });

  test('any other reset is a failure, however many there are', async () => {
    let seen = 0;
    const server = h2Server((stream) => (++seen % 2 ? stream.close(NGHTTP2_INTERNAL_ERROR) : answer(stream)));
    const result = await send(await listen(server), { protocol: 'h2c', load: burst(200) });
    expect(result).toMatchObject({ ok: 100, broken: 100, sockets_opened: 1 });
    expect(result.first_failure).toBe('the server reset the stream with INTERNAL_ERROR');
  });

  test('timeouts stay timeouts on a server that hangs up after 200 resets, as Netty does', async () => {
    let resets = 0;
    const server = h2Server((stream) => {
      const session = stream.session!;
      stream.on('close', () => {
        if (!session.destroyed && !session.closed && ++resets > 200)
          session.destroy(new Error('resets'), NGHTTP2_ENHANCE_YOUR_CALM);
      });
    });
    const result = await send(await listen(server), {
      protocol: 'h2c',
      request: POST,
      load: burst(100, 12, 50),
      timeout_s: 0.25,
    });
    expect(result).toMatchObject({ timeouts: 1200, broken: 0 });
    expect(result.sockets_opened).toBeLessThanOrEqual(result.duration_s / 0.25 + 2);
  });

  test('streams that are never answered do not use up the stream limit for good', async () => {
    let seen = 0;
    const server = h2Server((stream) => ++seen > 2 && answer(stream), { maxConcurrentStreams: 2 });
    const result = await send(await listen(server), {
      protocol: 'h2c',
      load: burst(2, 2, 900),
      timeout_s: 0.8,
    });
    expect(result).toMatchObject({ timeouts: 2, ok: 2 });
  });
});

describe('a stream limit', () => {
  /** Allows 4 streams on a connection, and answers nothing until `crowd` requests are in flight. */
  function gathering(crowd: number) {
    const held: http2.ServerHttp2Stream[] = [];
    const handler: Handler = (stream) => {
      if (held.push(stream) >= crowd) held.splice(0).forEach((each) => answer(each));
    };
    return listen(h2Server(handler, { maxConcurrentStreams: 4 }));
  }

  test('is met with just enough connections, where they may grow', async () => {
    const result = await send(await gathering(40), {
      protocol: 'h2c',
      load: burst(40),
      max_connections: 100,
    });
    expectAllRight(result);
    expect(result).toMatchObject({ sockets_opened: 10, stream_limit: null });
  });

  test('is reported where they may not', async () => {
    const result = await send(await gathering(8), { protocol: 'h2c', load: burst(40), max_connections: 2 });
    expectAllRight(result);
    expect(result).toMatchObject({ sockets_opened: 2, stream_limit: 4 });
  });

  test('fails no request when the server takes no second connection', async () => {
    const server = h2Server((stream) => setTimeout(answer, 20, stream), { maxConcurrentStreams: 4 });
    server.maxConnections = 1;
    const result = await send(await listen(server), {
      protocol: 'h2c',
      load: burst(40),
      max_connections: 100,
    });
    expectAllRight(result);
    expect(result.stream_limit).toBe(4);
  });

  test('`load` grows by itself, and names the limit under --connections', async () => {
    const server = h2Server((stream) => setTimeout(answer, 50, stream), { maxConcurrentStreams: 4 });
    const call = [
      'load',
      `http://${await listen(server)}/`,
      '--protocol',
      'h2c',
      '--users',
      '40',
      '--duration',
      '1',
    ];
    const grown = await cli(...call, '--format', 'csv');
    expect(parseResults(grown.stdout, 'stdout')[0]!.values).toMatchObject({ sockets_opened: 10, failed: 0 });
    expect(grown.stderr).not.toContain('concurrent streams');
    expect((await cli(...call, '--connections', '1')).stderr).toContain('limit of 4 concurrent streams');
  });
});

describe.each(HTTP)('compressed bodies over %s', (protocol) => {
  const gzipped = zlib.gzipSync(TEXT);
  const check = async (encoding: string | string[], body: Buffer, expected: object = { body: TEXT }) =>
    send(await constant(protocol, { 'content-encoding': encoding }, body), {
      protocol,
      request: { expect: expected },
    });

  test.each([
    ['gzip', gzipped],
    ['deflate', zlib.deflateSync(TEXT)],
    ['deflate', zlib.deflateRawSync(TEXT)],
    ['br', zlib.brotliCompressSync(TEXT)],
    ['gzip, br', zlib.brotliCompressSync(gzipped)],
    ['UTF-8', Buffer.from(TEXT)],
  ])('%s is checked as the text that it holds', async (encoding, body) => {
    expectAllRight(await check(encoding, body));
    expect((await check(encoding, body, { contains: 'goodbye' })).wrong).toBe(3);
  });

  test.each([
    ['gzip', gzipped.subarray(0, -1), 'the gzip body is corrupt or cut off'],
    ['br', gzipped, 'the br body is corrupt or cut off'],
    ['gzip', Buffer.concat(Array(65).fill(zlib.gzipSync(Buffer.alloc(1 << 20)))), 'limit of 64 MB'],
  ])('a bad %s body fails even when no text is expected (%#)', async (encoding, body, cause) => {
    const result = await check(encoding, body, {});
    expect(result.wrong).toBe(3);
    expect(result.first_failure).toContain(cause);
  });

  test('an unknown encoding is named', async () => {
    expect((await check('lzma', gzipped)).first_failure).toContain('the encoding "lzma" is none of');
  });
});

describe('gRPC', () => {
  const echo = { path: '/test.Test/Call', bodyHex: '0a026869', expect: { bodyHex: '0a026869' } };

  async function grpcJs(handler: grpc.handleUnaryCall<Buffer, Buffer>, options = {}) {
    const server = new grpc.Server(options);
    const same = (bytes: Buffer) => bytes;
    server.register(echo.path, handler, same, same, 'unary');
    onTestFinished(() => server.forceShutdown());
    const port = await new Promise((resolve) =>
      server.bindAsync('127.0.0.1:0', grpc.ServerCredentials.createInsecure(), (_, port) => resolve(port)),
    );
    return `127.0.0.1:${port}`;
  }

  test('calls outlive a server that retires its connections, and each is served once', async () => {
    let served = 0;
    const address = await grpcJs(({ request }, reply) => (served++, setTimeout(reply, 2, null, request)), {
      'grpc.max_connection_age_ms': 50,
      'grpc.max_concurrent_streams': 8,
    });
    const result = await send(address, { protocol: 'grpc', request: echo, load: burst(400) });
    expectAllRight(result);
    expect(served).toBe(400);
    expect(result.sockets_opened).toBeGreaterThan(1);
  });

  test('an error shows its name and its message, without the token that it repeats', async () => {
    const address = await grpcJs(({ metadata }, reply) =>
      reply({ code: grpc.status.UNAUTHENTICATED, details: `100% périmé\n${metadata.get('authorization')}` }),
    );
    const request = { ...echo, headers: { authorization: 'Bearer s3cr3t' } };
    expect((await send(address, { protocol: 'grpc', request })).first_failure).toBe(
      'grpc-status 16 (UNAUTHENTICATED), expected 0 (OK): "100% périmé\\n*************"',
    );
    const unknown = await send(address, { protocol: 'grpc', request: { path: '/test.Test/Other' } });
    expect(unknown.first_failure).toMatch(/UNIMPLEMENTED.*does not implement the method/);
  });

  // grpc-js cannot compress its replies.
  const message = Buffer.from(echo.bodyHex, 'hex');
  test.each([
    ['gzip', 1, zlib.gzipSync(message), null],
    ['deflate', 1, zlib.deflateSync(message), null],
    ['gzip', 0, message, null],
    ['gzip', 1, message, 'the gzip body is corrupt or cut off'],
    ['identity', 1, message, 'the gRPC message is compressed, and no grpc-encoding says how'],
    ['snappy', 1, message, 'the encoding "snappy" is none of gzip, deflate, br and zstd'],
  ])('a message under grpc-encoding %s with the flag %i (%#)', async (encoding, flag, body, cause) => {
    const server = h2Server((stream) => {
      stream.respond({ 'grpc-encoding': encoding }, { waitForTrailers: true });
      stream.on('wantTrailers', () => stream.sendTrailers({ 'grpc-status': 0 }));
      stream.end(Buffer.concat([Buffer.from([flag, 0, 0, 0, body.length]), body]));
    });
    const result = await send(await listen(server), { protocol: 'grpc', request: echo });
    expect([result.first_failure, result.ok]).toEqual([cause, cause ? 0 : 3]);
  });
});

describe('headers and framing', () => {
  test('`load` sends header names as typed, and values as UTF-8', async () => {
    let head = '';
    const server = http.createServer(({ rawHeaders }, reply) => {
      head = Buffer.from(rawHeaders.join('|'), 'latin1').toString();
      reply.end();
    });
    const headers = ['X-City: Orléans', 'X-API-name:서울', 'x-api-NAME: 2', 'HOST: a.test'].flatMap(
      (each) => ['-H', each],
    );
    const { status } = await cli(
      'load',
      `http://${await listen(server)}/`,
      '--users',
      '1',
      '--duration',
      '0.5',
      ...headers,
    );
    expect([status, head]).toEqual([
      0,
      'HOST|a.test|X-API-name|서울, 2|X-City|Orléans|user-agent|loadbearing',
    ]);
  });

  test('HTTP/2 carries a value that is not ASCII, and passes over an interim reply', async () => {
    const server = h2Server((stream, headers) => {
      stream.additionalHeaders({ ':status': 103 });
      answer(stream, {}, Buffer.from(String(headers['x-city']), 'latin1'));
    });
    const request = { headers: { 'X-City': 'Orléans ' }, expect: { body: 'Orléans' } };
    expectAllRight(await send(await listen(server), { protocol: 'h2c', request }));
  });

  test('HTTP/2 names its client too', async () => {
    const server = h2Server((stream, headers) => answer(stream, {}, headers['user-agent']));
    const request = { expect: { body: 'loadbearing' } };
    expectAllRight(await send(await listen(server), { protocol: 'h2c', request }));
  });

  test('a compressed body may end with its connection, or be a transfer coding', async () => {
    for (const header of ['Content-Encoding', 'Transfer-Encoding']) {
      const head = `HTTP/1.1 103 Early Hints\r\n\r\nHTTP/1.1 200 OK\r\n${header}: gzip\r\n\r\n`;
      const reply = Buffer.concat([Buffer.from(head), zlib.gzipSync(TEXT)]);
      const server = net.createServer((socket) => socket.once('data', () => socket.end(reply)));
      expectAllRight(await send(await listen(server), { request: { ...POST, expect: { body: TEXT } } }));
    }
  });

  test('a wrong body is quoted in part, and never with a request header', async () => {
    const address = await constant('http1', {}, `No such key: abc123def456ghi789jkl012. ${TEXT}`);
    const request = { headers: { 'X-Key': 'abc123def456ghi789jkl012' }, expect: { body: 'ok' } };
    expect((await send(address, { request })).first_failure).toBe(
      'body "No such key: *******************..." (7039 bytes), expected "ok"',
    );
  });
});

describe('the wrong protocol', () => {
  const http1Server = async () => (await nginx('http1', 'return 200 ok;')).address;
  const tlsServer = () => listen(tls.createServer());

  test.each([
    ['h2c', 'nginx', http1Server, /answered in HTTP\/1.1, not in HTTP\/2/],
    ['grpc', 'Node', () => constant('http1', {}, 'ok'), /answered in HTTP\/1.1, not in HTTP\/2/],
    ['http1', 'h2c in Node', () => constant('h2c', {}, 'ok'), /answered in HTTP\/2/],
    ['http1', 'h2c in nginx', async () => (await nginx('h2c', 'return 200 ok;')).address, /HTTP\/2/],
    ['http1', 'TLS', tlsServer, /TLS/],
    ['h2c', 'TLS', tlsServer, /TLS/],
  ] as const)('%s sent to %s says so', async (protocol, _, server, cause) => {
    const address = await server();
    for (const reuse of [true, false]) {
      const result = await send(address, { protocol, reuse });
      expect(result.broken).toBe(3);
      expect(result.first_failure).toMatch(cause);
    }
  });

  test('a TLS port that complains in cleartext is understood', async () => {
    // 497 is nginx's own code for cleartext on a TLS port, and needs no certificate.
    const { address } = await nginx('http1', 'return 497;');
    expect((await send(address)).first_failure).toMatch(/^status 400, expected 2xx: the server speaks TLS/);
  });
});
