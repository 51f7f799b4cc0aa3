/** Turns a call of `load` into a cell for each URL, refusing a wrong one before anything is built or sent. */
import { LOAD_MODELS, type LoadModel, oneLine } from '#analysis';
import { fromCaller } from '#store';
import { UsageError } from '../errors.ts';
import { LIMITS, levelProblem } from '../limits.ts';
import { MASK, addSecrets } from '../secrets.ts';
import { type Cell, type LoadLevel, adHocCell } from '../study/cell.ts';
import { readCertificates } from '../study/certificates.ts';
import type { Timing } from '../study/profiles.ts';
import { type Requirement, parseRequirement } from '../study/requirements.ts';
import { contradictionIn, isGrpcStatus } from '../study/request-rules.ts';
import type { Request, Settings } from '../study/schema.ts';
import { requestsOf } from '../study/settings.ts';
import { type BodyOptions, bodyOf } from './load-body.ts';
import { type HeaderOptions, headersOf } from './load-headers.ts';
import { checkUrlText, targetOf } from './load-url.ts';
import { mixOf, valuesOf } from './load-workload.ts';

export interface LoadOptions extends Partial<Record<LoadModel, number>>, HeaderOptions, BodyOptions {
  duration?: number;
  require?: string[];
  findRate?: true;
  maxRate?: number;
  mix?: string[];
  value?: string[];
  think?: number;
  refusal?: number[];
  deadline?: number;
  cacert?: string;
  insecure?: boolean;
  timeout?: number;
  warmup?: number;
  method?: Request['method'];
  expectStatus?: number;
  expectBody?: string;
  expectContains?: string;
  connections?: number;
  arrivals: 'even' | 'poisson';
  every: number;
  slice: number;
  format: 'text' | 'csv' | 'json';
}

export interface LoadCall {
  cells: Cell[];
  requirements: Requirement[];
  /** What each later URL's ratio to the first must be above. */
  leastRatio?: number;
}

const LONGEST_URL = 65_000;
const FIRST_RATE = 25;
export const DEFAULT_MAX_RATE = 10_000;
const STEP_S = 5;
/** The wait for last replies is as long as the window, but no longer than this. */
const LONGEST_DRAIN_S = 30;

/** The query parameters that carry a credential by convention. */
const CREDENTIAL = /(?<=[?&](?:access_token|token|api_?key|key|password|secret|signature|sig)=)[^&#]+/gi;

/** A URL names its row, in CSV and JSON too. */
function maskUrl(url: string): string {
  addSecrets(url.match(CREDENTIAL) ?? []);
  return oneLine(url.replace(CREDENTIAL, MASK));
}

function parseUrl(text: string): URL {
  checkUrlText(text);
  const url = URL.canParse(text) ? new URL(text) : undefined;
  if (url?.protocol !== 'http:' && url?.protocol !== 'https:')
    throw new UsageError(`"${maskUrl(text)}" is not a URL such as http://localhost:8080/path.`);
  if (url.username || url.password) {
    throw new UsageError(
      'A URL is printed with its results, so it may not hold a password. Use --user or --header.',
    );
  }
  if (url.href.length > LONGEST_URL)
    throw new UsageError(`A URL of ${url.href.length} characters is past the limit of ${LONGEST_URL}.`);
  return url;
}

function requestOf(options: LoadOptions): Request {
  const { method, expectStatus, expectBody, expectContains } = options;
  if (expectContains === '') throw new UsageError('--expect-contains is empty, so it would check nothing.');
  const { body, bodyHex, ...about } = bodyOf(options);
  const expect = { status: expectStatus, body: expectBody, contains: expectContains };
  return { method, headers: headersOf(options, about), body, bodyHex, expect };
}

function checkSettings(settings: Settings): void {
  const { client, request = {}, refusals, mix } = settings;
  const contradiction = contradictionIn(settings);
  if (contradiction) throw new UsageError(contradiction);
  const code = refusals?.find(isGrpcStatus);
  if (code && client?.protocol !== 'grpc')
    throw new UsageError(`--refusal ${code} is a gRPC status, which needs --protocol grpc.`);
  const isOverridden = (key: 'method' | 'body'): boolean =>
    mix !== undefined && Object.values(mix).every((each) => key in each);
  if (request.method && isOverridden('method'))
    throw new UsageError('--method has no effect, since every --mix has its own.');
  if ((request.body ?? request.bodyHex) !== undefined && isOverridden('body'))
    throw new UsageError('The body has no effect, since every --mix has its own.');
}

/** Under --find-rate, where the search begins. */
function levelOf(options: LoadOptions): LoadLevel {
  const [model, another] = LOAD_MODELS.filter((each) => options[each] !== undefined);
  if (options.findRate) {
    const { rate: level = Math.min(FIRST_RATE, options.maxRate ?? Infinity), maxRate = DEFAULT_MAX_RATE } =
      options;
    if (options.users || options.burst)
      throw new UsageError('--find-rate offers rates: leave out --users and --burst.');
    if (!options.require)
      throw new UsageError("--find-rate needs something to meet, such as --require 'p99<200ms'.");
    if (level > maxRate)
      throw new UsageError(`--rate ${level} is where the search begins, and is above --max-rate ${maxRate}.`);
    return ['rate', level];
  }
  if (options.maxRate) throw new UsageError('--max-rate is the limit of --find-rate.');
  if (!model || another) throw new UsageError('Give exactly one of --users, --rate and --burst.');
  const level = options[model]!;
  const problem = levelProblem(model, level);
  if (problem) throw new UsageError(`--${problem}`);
  if (model === 'burst' && (level * 1000) / options.every > LIMITS.rate) {
    throw new UsageError(
      `--burst ${level} every ${options.every} ms is past the limit of ${LIMITS.rate} a second.`,
    );
  }
  return [model, level];
}

function timingOf(
  [model, level]: LoadLevel,
  requirements: Requirement[],
  options: LoadOptions,
): Partial<Timing> {
  const { findRate, duration: windowS = findRate && STEP_S, warmup, arrivals, every, think, slice } = options;
  if (!windowS) throw new UsageError('Give --duration, such as --duration 30s.');
  if (think && model !== 'users') throw new UsageError('--think is the pause of each of --users.');
  if (findRate) {
    // Those on throughput are about the rate found, and not about a step.
    const require = requirements.filter(({ figure }) => figure !== 'throughput').map(({ text }) => text);
    return { windowS, arrivals, warm: true, search: { require, from: level, warmUpS: warmup ?? windowS } };
  }
  return {
    ...{ windowS, arrivals, thinkS: think, settleS: warmup ?? 0, turnS: slice / 1000 },
    drainS: Math.min(windowS, LONGEST_DRAIN_S),
    burst: { everyMs: every, bursts: Infinity, trains: 1 },
  };
}

function checkTls(urls: URL[], { cacert, insecure, protocol }: LoadOptions): void {
  const isSecure = urls.map((url) => url.protocol === 'https:');
  if ((cacert !== undefined || insecure) && !isSecure.includes(true))
    throw new UsageError('--cacert and --insecure are for an https:// URL.');
  if (protocol === 'h2c' && !isSecure.includes(false))
    throw new UsageError('h2c is HTTP/2 without TLS. For an https:// URL, give --protocol h2.');
  try {
    if (cacert !== undefined) readCertificates(fromCaller(cacert));
  } catch (error) {
    throw error instanceof UsageError ? new UsageError(`--cacert ${error.message}`) : error;
  }
}

function settingsFor(
  url: URL,
  path: string,
  request: Request,
  mix: Settings['mix'],
  options: LoadOptions,
): Settings {
  const { protocol, connections, timeout: timeoutS, cacert, insecure, refusal, deadline } = options;
  if (mix && url.search)
    throw new UsageError('With --mix, a query belongs in each of its paths, and not in the URL.');
  const under = path.replace(/\/$/, '');
  return {
    client: {
      protocol,
      connections,
      timeoutS,
      tls: url.protocol === 'https:' ? { cacert, insecure } : undefined,
    },
    request: { ...request, path },
    mix:
      mix &&
      Object.fromEntries(
        Object.entries(mix).map(([name, each]) => [name, { ...each, path: under + each.path }]),
      ),
    refusals: refusal,
    deadlineMs: deadline,
  };
}

const isRatio = (requirement: string): boolean => /^\s*ratio\b/i.test(requirement);

function leastRatioOf({ require = [], findRate }: LoadOptions, urls: number): number | undefined {
  const [given, another] = require.filter(isRatio);
  if (given === undefined) return undefined;
  const least = Number(/^ratio(?:>=?|≥)([\d.]+)$/i.exec(given.replace(/\s/g, ''))?.[1]);
  if (!(least > 0) || another)
    throw new UsageError(
      "Give one requirement on the ratio, such as 'ratio>0.95'. Above 1 is better than the first URL.",
    );
  if (urls < 2 || findRate)
    throw new UsageError(`--require '${given}' is for two or more URLs, without --find-rate.`);
  return least;
}

export function planCall(texts: string[], options: LoadOptions): LoadCall {
  const level = levelOf(options);
  if (texts.length > LIMITS.urls)
    throw new UsageError(`${texts.length} URLs are past the limit of ${LIMITS.urls}.`);
  const request = requestOf(options);
  const mix = mixOf(options.mix);
  const leastRatio = leastRatioOf(options, texts.length);
  const requirements = (options.require ?? [])
    .filter((text) => !isRatio(text))
    .map((text) => parseRequirement(text, Object.keys(mix ?? {})));
  const timing = timingOf(level, requirements, options);
  const urls = texts.map(parseUrl);
  checkTls(urls, options);
  const all = urls.map((url, index) => settingsFor(url, targetOf(url, texts[index]!), request, mix, options));
  checkSettings(all[0]!);
  // A slip shows only in a URL as it was typed.
  const values = valuesOf(options.value ?? [], [...texts.map((path) => ({ path })), ...requestsOf(all[0]!)]);

  const cells = urls.map(({ protocol, hostname, port }, index): Cell => {
    const shown = maskUrl(texts[index]!);
    const name = texts.map(maskUrl).indexOf(shown) < index ? `${shown} (${index + 1})` : shown;
    const address = `${hostname}:${port || (protocol === 'https:' ? 443 : 80)}`;
    const launch = { address, dir: fromCaller('.'), settings: all[index]!, services: [], values };
    return options.findRate
      ? adHocCell(name, launch, ['rate', options.maxRate ?? DEFAULT_MAX_RATE], 'search', timing)
      : adHocCell(name, launch, level, 'turns', timing);
  });
  return { cells, requirements, leastRatio };
}
