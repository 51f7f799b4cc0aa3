/** A variant's requests and client, as the load generator wants them. */
import path from 'node:path';
import { type Cell, queueS } from '../study/cell.ts';
import { readCertificates } from '../study/certificates.ts';
import { headerOf, placeholdersIn, syntaxOf } from '../study/placeholders.ts';
import type { Launch } from '../study/programs.ts';
import type { Settings } from '../study/schema.ts';
import { type Weighted, overlay, requestsOf } from '../study/settings.ts';
import { type Values, poolsFor } from '../study/values.ts';
import { Varying, type WireText, type WireValue, sendablePath } from './varying.ts';

export type Load =
  | { model: 'users'; users: number; think_ms?: number }
  | { model: 'rate'; rate: number; arrivals: 'even' | 'poisson'; seed: number; together?: number }
  | { model: 'burst'; size: number; every_ms: number; count: number };

interface WireRequest {
  weight?: number;
  method: string;
  path: WireText;
  headers: Record<string, WireText>;
  body_hex: WireText;
  expect: {
    status: number | null;
    body_hex: WireText | null;
    contains_hex: WireText | null;
    grpc_status: number;
    refusals?: number[];
  };
}

/** The first line that the generator reads: see its README. */
export interface Traffic {
  addresses: string[];
  protocol: 'http1' | 'h2c' | 'grpc';
  tls?: { server_name: string; ca_pem?: string; insecure?: boolean };
  connections: number;
  max_connections?: number;
  preconnect: number;
  reuse: boolean;
  requests: WireRequest[];
  values: WireValue[];
  seed: number;
  deadline_ms?: number;
  load: Load;
  coalesce?: boolean;
  timeout_s: number;
  max_s: number;
}

export const DEFAULT_TIMEOUT_S = 30;
const DEFAULT_POOL = 1024;
/** The generator stops by itself after this long, should the harness ever hang. */
const LONGEST_LIFE_S = 24 * 3600;

function loadOf({ loadModel: model, load, timing, address }: Cell, seed: number): Load {
  const { arrivals, burst, thinkS } = timing;
  if (model === 'users') return { model, users: load, think_ms: thinkS && thinkS * 1000 };
  if (model === 'rate') return { model, rate: load, arrivals, seed };
  if (!address) return { model, size: load, every_ms: burst.everyMs, count: burst.bursts };
  // Someone else's server gets bursts for as long as the window lasts, and not in trains.
  return { model: 'rate', rate: (load * 1000) / burst.everyMs, arrivals: 'even', seed, together: load };
}

function wire(request: Weighted, { client, refusals }: Settings, varying: Varying): WireRequest {
  const { weight, method, path: target, headers = {}, body, bodyHex, expect = {} } = request;
  const hexOf = (text: string | undefined, type?: string): WireText | null =>
    text === undefined
      ? null
      : varying.text(text, syntaxOf(text, type), (literal) => Buffer.from(literal).toString('hex'));
  const bytes = bodyHex ?? hexOf(body, headerOf(request, 'content-type'));
  return {
    weight,
    method: method ?? (client?.protocol === 'grpc' || bytes !== null ? 'POST' : 'GET'),
    path: varying.text(target!, 'path', sendablePath),
    headers: Object.fromEntries(
      Object.entries(headers).map(([name, text]) => [name, varying.text(text, 'header')]),
    ),
    body_hex: bytes ?? '',
    expect: {
      status: expect.status ?? null,
      body_hex: expect.bodyHex ?? hexOf(expect.body),
      contains_hex: hexOf(expect.contains),
      grpc_status: expect.grpcStatus ?? 0,
      refusals,
    },
  };
}

/** The name is the one that requests ask for, unless another is given. */
function tlsOf(settings: Settings, address: string, dir: string): Traffic['tls'] {
  if (!settings.client?.tls) return undefined;
  const { cacert, insecure, serverName } = settings.client.tls;
  const asked = headerOf(requestsOf(settings)[0]!, 'host');
  const host = asked && placeholdersIn(asked).length === 0 ? asked : address;
  return {
    server_name: serverName ?? host.replace(/:\d+$/, '').replace(/^\[(.*)\]$/, '$1'),
    ca_pem: cacert && readCertificates(path.resolve(dir, cacert)),
    insecure,
  };
}

/** `dir` is where a certificate's path begins. */
export function trafficOf(
  settings: Settings,
  addresses: string[],
  load: Load,
  timeoutS: number,
  { values, seed = 0, dir = '.' }: { values?: Values; seed?: number; dir?: string } = {},
): Traffic {
  const varying = new Varying(poolsFor(addresses[0]!, values));
  const { protocol = 'http1', reuse = true } = settings.client ?? {};
  const multiplexed = protocol !== 'http1';
  const users = load.model === 'users' ? load.users : undefined;
  const connections =
    settings.client?.connections ?? (multiplexed ? addresses.length : (users ?? DEFAULT_POOL));
  return {
    addresses,
    protocol: protocol === 'h2' ? 'h2c' : protocol,
    tls: tlsOf(settings, addresses[0]!, dir),
    connections,
    // An open loop opens sockets as it needs them, so that their count is a result.
    preconnect: !reuse ? 0 : multiplexed ? connections : Math.min(connections, users ?? 1),
    reuse,
    requests: requestsOf(settings).map((request) => wire(request, settings, varying)),
    values: varying.values,
    seed,
    deadline_ms: settings.deadlineMs,
    load,
    timeout_s: timeoutS,
    max_s: LONGEST_LIFE_S,
  };
}

/** A cell's real load. `seed` is the repetition, so that paired variants meet the same arrivals. */
export function cellTraffic(cell: Cell, addresses: string[], seed: number): Traffic {
  const { settings, values, dir, address } = cell;
  const timeoutS = settings.client?.timeoutS ?? Math.max(DEFAULT_TIMEOUT_S, 2 * queueS(cell));
  const traffic = trafficOf(settings, addresses, loadOf(cell, seed), timeoutS, { values, seed, dir });
  // A study fixes its connections. Elsewhere HTTP/2 may open more, where a stream limit would hold requests back.
  const mayGrow = address && traffic.protocol !== 'http1' && !settings.client?.connections;
  return mayGrow ? { ...traffic, max_connections: DEFAULT_POOL } : traffic;
}

/** Its seed is no repetition's, so that it puts none of the measured keys into a cache ahead of time. */
export function warmUpTraffic(
  { settings, values, dir }: Launch,
  addresses: string[],
  users: number,
): Traffic {
  const requests = requestsOf(settings).map((request) => overlay(request, settings.warmup?.request ?? {}));
  const load = { model: 'users', users } as const;
  return trafficOf({ client: settings.client, requests }, addresses, load, DEFAULT_TIMEOUT_S, {
    values,
    dir,
  });
}
