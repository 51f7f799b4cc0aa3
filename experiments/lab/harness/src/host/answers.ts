import net from 'node:net';
import { once } from 'node:events';
import { ask } from './ask.ts';

const PATIENCE_MS = 3000;

/** Whether host:port accepts a connection or, given a path, answers it with success. */
export async function answers(address: string, readyPath?: string, tls?: boolean): Promise<boolean> {
  const signal = AbortSignal.timeout(PATIENCE_MS);
  let socket: net.Socket | undefined;
  try {
    if (readyPath) {
      const reply = await ask({ address, tls }, readyPath, PATIENCE_MS, { headers: { connection: 'close' } });
      return reply.ok;
    }
    const [, host, port] = /^\[?(.*?)\]?:(\d+)$/.exec(address)!;
    socket = net.connect(Number(port), host!);
    await once(socket, 'connect', { signal });
    return true;
  } catch {
    return false;
  } finally {
    socket?.destroy();
  }
}
