/** Servers that are not ours, and the generator run against them without the rest of the lab. */
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { mkdtempSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import type { AddressInfo, Server, Socket } from 'node:net';
import { tmpdir } from 'node:os';
import path from 'node:path';
import { createInterface } from 'node:readline';
import getPort from 'get-port';
import { expect, onTestFinished } from 'vitest';
import { ROOT } from '#store';
import { answers } from '../src/host/answers.ts';
import { LocalHost } from '../src/host/local.ts';
import type { Result } from '../src/load/source.ts';
import { type Load, type Traffic, trafficOf } from '../src/load/traffic.ts';
import type { Request } from '../src/study/schema.ts';
import { Builder } from '../src/tools/build.ts';
import { needTool } from '../src/tools/install.ts';

let program: string;

export async function buildGenerator(): Promise<void> {
  program = (await new Builder(new LocalHost()).build({ cargo: 'loadgen' }, ROOT))[0]!;
}

export const users = (count: number): Load => ({ model: 'users', users: count });
export const burst = (size: number, count = 1, every_ms = 0): Load => ({
  model: 'burst',
  size,
  count,
  every_ms,
});

interface Sending extends Partial<Traffic> {
  request?: Request;
  /** How long a closed loop runs. */
  ms?: number;
}

/** Sends the load, and lets every request end. */
export async function send(
  address: string,
  { protocol = 'http1', request, load = burst(3), ms = 0, ...changes }: Sending = {},
): Promise<Result> {
  const traffic = trafficOf(
    { client: { protocol }, request: { path: '/', ...request } },
    [address],
    load,
    20,
  );
  const child = spawn(program, { stdio: ['pipe', 'pipe', 'inherit'] });
  onTestFinished(() => void child.kill());
  const exit = once(child, 'exit');
  const lines = createInterface({ input: child.stdout })[Symbol.asyncIterator]();
  const next = async () => JSON.parse((await lines.next()).value);
  const ask = async (message: object) => {
    child.stdin.write(`${JSON.stringify(message)}\n`);
    expect((await next()).message).toBeUndefined();
  };
  for (const message of [{ ...traffic, ...changes }, { do: 'open' }, { do: 'start' }]) await ask(message);
  await new Promise((resolve) => setTimeout(resolve, ms));
  for (const message of [{ do: 'pause' }, { do: 'close' }]) await ask(message);
  const result = await next();
  expect(await exit).toEqual([0, null]);
  return result;
}

/** Listens until the test ends, and returns the address. */
export async function listen(server: Server): Promise<string> {
  const sockets = new Set<Socket>();
  server.on('connection', (socket) => sockets.add(socket.on('error', () => {})));
  onTestFinished(() => {
    server.close();
    for (const socket of sockets) socket.destroy();
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  return `127.0.0.1:${(server.address() as AddressInfo).port}`;
}

/** Runs nginx until the test ends. `directives` go into its one server block. */
export async function nginx(
  protocol: Traffic['protocol'],
  directives: string,
  tls?: { cert: string; key: string },
) {
  const { file } = await needTool('nginx');
  const dir = mkdtempSync(path.join(tmpdir(), 'nginx-'));
  const address = `127.0.0.1:${await getPort({ host: '127.0.0.1' })}`;
  const temporary = ['client_body', 'proxy', 'fastcgi', 'uwsgi', 'scgi'].map(
    (use) => `${use}_temp_path ${dir};`,
  );
  writeFileSync(
    path.join(dir, 'nginx.conf'),
    `daemon off; master_process off; pid ${dir}/pid; error_log ${dir}/errors; events {}
    http {
      ${temporary.join(' ')} log_format status $status; access_log ${dir}/access status;
      ${tls ? `ssl_certificate ${tls.cert}; ssl_certificate_key ${tls.key};` : ''}
      server { listen ${address} ${tls ? 'ssl' : ''} ${protocol === 'http1' ? '' : 'http2'}; ${directives} }
    }`,
  );
  const child = spawn(file, ['-p', dir, '-c', 'nginx.conf'], { stdio: 'ignore' });
  const exit = once(child, 'exit');
  const stop = () => (child.kill(), exit);
  onTestFinished(() => stop().then(() => rmSync(dir, { recursive: true })));
  await expect.poll(() => answers(address), { timeout: 20_000, interval: 10 }).toBe(true);
  return {
    address,
    /** Stops nginx, and counts the requests that it logged as answered with 200. */
    served: async () => (
      await stop(),
      readFileSync(path.join(dir, 'access'), 'utf8').split('200').length - 1
    ),
  };
}
