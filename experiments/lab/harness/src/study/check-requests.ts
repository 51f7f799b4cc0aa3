/** That every key of a layer's requests and client can be honoured. */
import { layersOf, requestsIn } from './layers.ts';
import type { Part } from './part.ts';
import { headerProblem, isGrpcStatus } from './request-rules.ts';
import type { Request, Settings } from './schema.ts';

function checkHeaders(part: Part, headers: Record<string, string>): void {
  const keys = Object.keys(headers).map((name) => name.toLowerCase());
  for (const [index, [name, value]] of Object.entries(headers).entries()) {
    const isRepeated = keys.indexOf(name.toLowerCase()) < index;
    const problem = isRepeated ? `${name} is given twice.` : headerProblem(name, value);
    if (problem) part.at(name).refuse(`the header ${problem}`);
  }
}

function checkOneBody(part: Part, { body, bodyHex }: Pick<Request, 'body' | 'bodyHex'>): void {
  if (body !== undefined && bodyHex !== undefined)
    part.at('bodyHex').refuse('give either "body" or "bodyHex".');
}

/** Variants of several protocols may share a layer, so one that speaks gRPC is enough. */
function requireGrpc(part: Part, what: string): void {
  if (!layersOf(part.manifest).some(({ client }) => client?.protocol === 'grpc'))
    part.refuse(`${what} is for gRPC, and no variant has "client: { protocol: grpc }".`);
}

export function checkRequests(part: Part, layer: Settings): void {
  for (const [within, request] of requestsIn(layer)) {
    const { headers = {}, expect = {} } = request;
    const here = part.at(...within);
    checkHeaders(here.at('headers'), headers);
    checkOneBody(here, request);
    checkOneBody(here.at('expect'), expect);
    if (expect.status !== undefined && expect.status < 200)
      here.at('expect', 'status').refuse('a final reply has a status of 200 or more.');
    if (expect.grpcStatus !== undefined) requireGrpc(here.at('expect', 'grpcStatus'), '"grpcStatus"');
  }
  const code = layer.refusals?.find(isGrpcStatus);
  if (code) requireGrpc(part.at('refusals'), `the refusal ${code}`);
  const { cacert, insecure } = layer.client?.tls ?? {};
  if (cacert && insecure) part.at('client', 'tls').refuse('give either "cacert" or "insecure".');
}
