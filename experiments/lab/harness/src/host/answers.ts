import net from 'node:net';
import { once } from 'node:events';
import { setTimeout as sleep } from 'node:timers/promises';
import { ask } from './ask.ts';

const PATIENCE_MS = 3000;
const KEPT_MS = 250;

async function connects(address: string, stays: (socket: net.Socket) => Promise<boolean>): Promise<boolean> {
  let socket: net.Socket | undefined;
  try {
    const [, host, port] = /^\[?(.*?)\]?:(\d+)$/.exec(address)!;
    socket = net.connect(Number(port), host!);
    await once(socket, 'connect', { signal: AbortSignal.timeout(PATIENCE_MS) });
    return await stays(socket);
  } catch {
    return false;
  } finally {
    socket?.destroy();
  }
}

/** Whether host:port accepts a connection or, given a path, answers it with success. */
export function answers(address: string, readyPath?: string, tls?: boolean): Promise<boolean> {
  if (!readyPath) return connects(address, async () => true);
  return ask({ address, tls }, readyPath, PATIENCE_MS, { headers: { connection: 'close' } }).then(
    ({ ok }) => ok,
    () => false,
  );
}

/** Docker's proxy accepts connections before the server behind it does, and closes them at once. */
export function keepsConnection(address: string): Promise<boolean> {
  return connects(address, (socket) =>
    Promise.race([once(socket.resume(), 'close').then(() => false), sleep(KEPT_MS, true)]),
  );
}
