/** The round trip and the bandwidth between two hosts, over TCP. Each figure is taken on one clock. */
import net from 'node:net';
import { once } from 'node:events';
import { networkInterfaces } from 'node:os';
import { text } from 'node:stream/consumers';
import { median } from 'simple-statistics';
import type { Link } from '#analysis';

export type LinkFigures = Pick<Link, 'roundTripMs' | 'sendMbps' | 'receiveMbps'>;

const PINGS = 21;
const FLOOD_MS = 1000;
/** A connection starts slowly, or in a burst where a shaper lets it. */
const RAMP_MS = 300;
const CONNECT_MS = 5000;
const LONGEST_MS = 25_000;
const BLOCK = Buffer.alloc(2 ** 16);

export function interfaceOf(address: string): string | undefined {
  return Object.entries(networkInterfaces()).find(([, all]) =>
    all?.some((each) => each.address === address),
  )?.[0];
}

async function flood(socket: net.Socket): Promise<void> {
  for (const end = performance.now() + FLOOD_MS; performance.now() < end;)
    await new Promise((resolve, reject) =>
      socket.write(BLOCK, (error) => (error ? reject(error) : resolve(0))),
    );
  socket.end();
}

/** Megabits a second, until the other side has sent all. */
async function drain(socket: net.Socket): Promise<number> {
  let [from, bytes] = [performance.now(), 0];
  const rampEnds = from + RAMP_MS;
  // Data that waited behind a lost packet comes in a lump, so the time counts from the last delivery before it.
  socket.on('data', ({ length }) => {
    if (performance.now() > rampEnds) bytes += length;
    else from = performance.now();
  });
  await once(socket, 'end');
  return (8 * bytes) / 1000 / (performance.now() - from);
}

/** What the listening side does with the first, the second and the third connection. */
const ANSWERS: ((socket: net.Socket) => Promise<unknown>)[] = [
  async (socket) => socket.pipe(socket),
  async (socket) => socket.end(String(await drain(socket))),
  flood,
];

export async function awaitProbe(ip: string): Promise<string> {
  const due = [...ANSWERS];
  const server = net.createServer({ allowHalfOpen: true, noDelay: true }, (socket) => {
    socket.on('error', () => undefined).unref();
    due
      .shift()?.(socket)
      .catch(() => socket.destroy());
    if (due.length === 0) server.close();
  });
  await once(
    server.listen({ host: ip, port: 0, signal: AbortSignal.timeout(LONGEST_MS) }).unref(),
    'listening',
  );
  return `${ip}:${(server.address() as net.AddressInfo).port}`;
}

async function roundTrip(socket: net.Socket): Promise<number> {
  const times: number[] = [];
  while (times.length < PINGS) {
    const began = performance.now();
    socket.write('.');
    await once(socket, 'data');
    times.push(performance.now() - began);
  }
  return median(times);
}

export async function probeLink(address: string): Promise<LinkFigures> {
  const [host, port] = address.split(':');
  const signal = AbortSignal.timeout(LONGEST_MS);
  const measure = async (how: (socket: net.Socket) => Promise<number>): Promise<number> => {
    const socket = net.connect({ host, port: Number(port), allowHalfOpen: true, noDelay: true, signal });
    try {
      await once(socket, 'connect', { signal: AbortSignal.timeout(CONNECT_MS) });
      return Number((await how(socket)).toPrecision(3));
    } finally {
      socket.destroy();
    }
  };
  return {
    roundTripMs: await measure(roundTrip),
    sendMbps: await measure(async (socket) => Number((await Promise.all([text(socket), flood(socket)]))[0])),
    receiveMbps: await measure(drain),
  };
}
