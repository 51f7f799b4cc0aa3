/** Why a request cannot be sent as it is written, or can never get a right reply. For a manifest and for `load`. */
import { PLACEHOLDER } from './placeholders.ts';
import type { Settings } from './schema.ts';
import { requestsOf } from './settings.ts';

const TOKEN = /^[\w!#$%&'*+.^`|~-]+$/;
const HOST = /^([\w.~-]+|\[[\da-f:.]+\])(:\d+)?$/i;
const HTTP1_ONLY = ['connection', 'keep-alive', 'proxy-connection', 'upgrade'];

export const isGrpcStatus = (code: number): boolean => code < 100;

/** Under any protocol. It begins with the header's name, and never quotes its value. */
export function headerProblem(name: string, value: string): string | undefined {
  if (!TOKEN.test(name))
    return `${JSON.stringify(name)} is no header's name: a name has no spaces, accents or brackets.`;
  if (/[^\t -~\P{ASCII}]/u.test(value))
    return `${name} has a line break or another control character in its value.`;
  const key = name.toLowerCase();
  if (key === 'content-length') return `${name} follows from the body: leave it out.`;
  if (key === 'transfer-encoding')
    return `${name} cannot be sent: a body always goes whole, with its length.`;
  if (key === 'host' && !HOST.test(value.replace(PLACEHOLDER, '0')))
    return `${name} must be one host, such as example.com:8080.`;
  return undefined;
}

function http2Problem([name, value]: [string, string]): string | undefined {
  const key = name.toLowerCase();
  if (key === 'te' && value !== 'trailers') return `The header ${name} can only be "trailers" in HTTP/2.`;
  return HTTP1_ONLY.includes(key) ? `The header ${name} is not allowed in HTTP/2.` : undefined;
}

/** The first thing in which a request contradicts itself or the rest of its settings. */
export function contradictionIn(settings: Settings): string | undefined {
  const { client: { protocol = 'http1' } = {}, refusals = [] } = settings;
  for (const { method, headers = {}, expect = {} } of requestsOf(settings)) {
    if (protocol === 'grpc' && method && method !== 'POST')
      return `A gRPC call is always a POST, and never a ${method}.`;
    if (method === 'HEAD' && (expect.body || expect.bodyHex || expect.contains))
      return 'A reply to HEAD has no body, so it can never be as expected.';
    const refused = refusals.find((code) => code === expect.status || code === expect.grpcStatus);
    if (refused) return `The status ${refused} cannot be both the right reply and a refusal.`;
    const problem = protocol !== 'http1' && Object.entries(headers).map(http2Problem).find(Boolean);
    if (problem) return problem;
  }
  return undefined;
}
