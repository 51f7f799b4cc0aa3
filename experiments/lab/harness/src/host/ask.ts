/** The lab's own requests to a program that it started. */
import { Agent, type Response, fetch } from 'undici';

/** The load generator verifies a server's certificate. These requests only ask whether it is up, and how it is. */
const dispatcher = new Agent({ connect: { rejectUnauthorized: false } });

export interface Asked {
  address: string;
  tls?: boolean;
}

export function ask(
  { address, tls }: Asked,
  path: string,
  patienceMs: number,
  options: { method?: string; headers?: Record<string, string> } = {},
): Promise<Response> {
  const signal = AbortSignal.timeout(patienceMs);
  return fetch(`${tls ? 'https' : 'http'}://${address}${path}`, { ...options, dispatcher, signal });
}
