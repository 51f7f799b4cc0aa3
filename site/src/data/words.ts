/** The site's wording of figures, loads and flags. */
import { type CellName, type LoadKind, type LoadModel, STATUS_WORDS, describeRange, formatWithin, isDecided } from '#analysis';
import type { Amount, ClaimView, Status } from './types.ts';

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

export function formatInterval({ low, high, isRange }: Amount): string | undefined {
  return low === undefined || high === undefined ? undefined : describeRange(low, high, isRange);
}

export function describeFlag(flag: Status): string {
  return `${flag}: ${STATUS_WORDS[flag].reason}`;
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

/** For `data-cells`, by which a test finds every place that states a figure. It has the form of a test's id. */
export function figureId(metric: string, { scenario, variant, load }: CellName): string {
  return `${metric} ${scenario}/${variant}@${load}`;
}

/** How far a verdict is confirmed. */
export function confirmationOf({ verdict, withheld, confirmation }: ClaimView): string | undefined {
  return confirmation ?? (!withheld && isDecided(verdict) ? 'on one CPU model' : undefined);
}
