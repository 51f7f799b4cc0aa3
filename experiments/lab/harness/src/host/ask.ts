/** The lab's own requests to a program that it started. */
import { Agent, fetch } from 'undici';

/** The load generator verifies a server's certificate. These requests only ask whether it is up, and how it is. */
const dispatcher = new Agent({ connect: { rejectUnauthorized: false } });

export interface Asked {
  address: string;
  tls?: boolean;
}

export interface Reply {
  ok: boolean;
  status: number;
  text: string;
  /** Its Set-Cookie headers. */
  cookies?: string[];
}

export interface AskOptions {
  method?: string;
  headers?: Record<string, string>;
  body?: string;
  redirect?: 'manual';
}

export async function ask(
  { address, tls }: Asked,
  path: string,
  patienceMs: number,
  options: AskOptions = {},
): Promise<Reply> {
  const signal = AbortSignal.timeout(patienceMs);
  const reply = await fetch(`${tls ? 'https' : 'http'}://${address}${path}`, {
    ...options,
    dispatcher,
    signal,
  });
  return {
    ok: reply.ok,
    status: reply.status,
    text: await reply.text(),
    cookies: reply.headers.getSetCookie(),
  };
}
