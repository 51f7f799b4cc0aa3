/** Finds what a page names. A name that today's manifest lacks throws, and so fails the build. */
import { didYouMean } from '#analysis';
import type { Amount, BaselineView, ClaimView, Metric, PassView, Point, RunView, ScenarioView, Series, StudyData, VariantView } from './types.ts';

export function requireName(owner: string, kind: string, name: string, valid: readonly string[]): void {
  if (!valid.includes(name)) throw new Error(`${owner} has no ${kind} "${name}". ${didYouMean(String(name), valid)}`);
}

export function named<T extends { name: string }>(owner: string, kind: string, name: string, items: T[]): T {
  const names = items.map((item) => item.name);
  requireName(owner, kind, name, names);
  return items[names.indexOf(name)]!;
}

const ownerOf = (study: { name: string }): string => `Study "${study.name}"`;

export function scenarioOf(study: StudyData, name: string): ScenarioView {
  return named(ownerOf(study), 'scenario', name, study.scenarios);
}

export function variantOf(study: StudyData, name: string): VariantView {
  return named(ownerOf(study), 'variant', name, study.variants);
}

export function passOf(study: StudyData, name: string): PassView {
  return named(ownerOf(study), 'pass', name, study.passes);
}

export function metricOf(study: StudyData, name: string): Metric {
  requireName(ownerOf(study), 'metric', name, Object.keys(study.metrics));
  return study.metrics[name]!;
}

/** What a study and a run both have, in full or in summary. */
export interface HasClaims {
  claims: ClaimView[];
}

export function claimOf(study: HasClaims & { name: string }, run: HasClaims | undefined, name: string): ClaimView {
  return named(ownerOf(study), 'claim', name, (run ?? study).claims);
}

export function variantsIn(scenario: ScenarioView): string[] {
  return [...new Set(scenario.cells.map((cell) => cell.variant))];
}

export function requireVariantIn(scenario: ScenarioView, variant: string): void {
  requireName(`Scenario "${scenario.name}"`, 'variant', variant, variantsIn(scenario));
}

export function requireCell(scenario: ScenarioView, variant: string, load: number): void {
  requireVariantIn(scenario, variant);
  const loads = scenario.cells.filter((cell) => cell.variant === variant).map((cell) => String(cell.load));
  requireName(`Variant "${variant}" in scenario "${scenario.name}"`, 'load', String(load), loads);
}

/** The headline run's series come first, so a supplement answers only for a variant that the headline lacks. */
export function seriesOf(run: RunView | undefined, scenario: string, variant: string): Series | undefined {
  return run?.series.find((series) => series.scenario === scenario && series.variant === variant);
}

export function pointOf(run: RunView | undefined, scenario: string, variant: string, load: number): Point | undefined {
  return seriesOf(run, scenario, variant)?.points.find((point) => point.load === load);
}

/** A figure of ours, worked out as it is for a reader's file. */
export function amountFromCsv(point: Point | undefined, metric: string): Amount | undefined {
  return point?.fromCsv?.[metric] ?? point?.metrics[metric];
}

/** The ratios of the variants that the reader has measured with --variant. */
export function askedBaselines(run: RunView | undefined): BaselineView[] {
  return run?.runner === 'local' ? run.baselines.filter(({ isAsked }) => isAsked) : [];
}
