/** The site's wording of figures, loads and flags. */
import { type LoadKind, type LoadModel, describeRange, formatWithin } from '#analysis';
import type { Amount, Status } from './types.ts';

export const NOT_MEASURED = 'not measured';

const LOAD_TITLES: Record<LoadModel, string> = {
  rate: 'Offered load (req/s)',
  users: 'Concurrent users',
  burst: 'Requests in the burst',
};

export function loadTitleOf({ loadModel, require, timesCapacityOf }: LoadKind): string {
  if (require) return 'Searched up to (req/s)';
  return timesCapacityOf ? `Offered load (× the capacity of ${timesCapacityOf})` : LOAD_TITLES[loadModel];
}

export const FLAG_REASONS: Record<Status, string> = {
  ok: 'nothing was wrong',
  'generator-bound': 'the load generator was the limit, so the server may do better',
  'service-bound': 'a service behind the server was the limit',
  'link-bound': 'the network between two hosts was the limit',
  'not-warm': 'the server had not finished warming up',
  noisy: 'something else was using the CPU',
  'wrong-replies': 'some replies were wrong',
  'above-ceiling': 'faster than its ceiling allows, so some work was not done',
  crashed: 'the server did not start or did not survive',
};

/** For a table's cell. */
export const FLAG_LABELS: Record<Status, string> = {
  ok: 'sound',
  'generator-bound': 'load generator at its limit',
  'service-bound': 'database or service at its limit',
  'link-bound': 'network was the limit',
  'not-warm': 'still warming up',
  noisy: 'busy machine',
  'wrong-replies': 'wrong replies',
  'above-ceiling': 'skipped work',
  crashed: 'crashed',
};

/** A label is written as it stands inside a sentence. This leaves a name such as "gRPC" or "actix-web" alone. */
export function capitalised(text: string): string {
  return text.replace(/^[a-z](?=[a-z]*[ ,])/, (first) => first.toUpperCase());
}

/** Loads are exact, so they are never rounded. */
export function formatLoad(load: number): string {
  return load.toLocaleString('en-US');
}

export function formatShare(share: number): string {
  return `${(100 * share).toFixed(share > 0 && share < 0.01 ? 1 : 0)}%`;
}

export function withUnit(text: string, unit: string): string {
  return unit === '' || unit === '%' || unit === '×' ? text + unit : `${text}\u00a0${unit}`;
}

export function titleWithUnit(title: string, unit: string): string {
  return unit ? `${title} (${unit})` : title;
}

export function formatAmount({ value, low, high, atLeast, atMost }: Amount, unit = ''): string {
  return withUnit(`${atLeast ? '≥\u00a0' : ''}${atMost ? '≤\u00a0' : ''}${formatWithin(value, low, high)}`, unit);
}

export function formatInterval({ low, high }: Amount): string | undefined {
  return low === undefined || high === undefined ? undefined : describeRange(low, high);
}

export function describeFlag(flag: Status): string {
  return `${flag}: ${FLAG_REASONS[flag]}`;
}

export function claimAnchor(claim: string): string {
  return `claim-${claim}`;
}

export function findingAnchor(claim: string): string {
  return `finding-${claim}`;
}

export function glossaryLink(term: string): string {
  return `/docs/glossary/#${term}`;
}

/** How far a prediction is off, as a share of what was measured. */
export function formatMiss(share: number): string {
  return Number.isFinite(share) ? `${share < 0 ? '−' : '+'}${Math.abs(100 * share).toFixed(0)}%` : 'all';
}
