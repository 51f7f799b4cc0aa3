/** Layers a manifest's settings into what one variant does in one scenario. */
import { LOAD_MODELS, type LoadKind, type LoadModel, memoize } from '#analysis';
import { type Manifest, type Request, SETTINGS_KEYS, type ScenarioSpec, type Settings } from './schema.ts';

type Layer = Record<string, unknown>;

/** Setting one key of a group discards the others, which a lower layer may have set. */
const ALTERNATIVES = [
  ['cargo', 'maven', 'start'],
  ['body', 'bodyHex', 'contains'],
  ['workers', 'workersPerCpu'],
  ['requests', 'mix'],
];
/** Their keys are the user's own words. */
const FREE_FORM = new Set(['env', 'headers', 'services']);

const isLayer = (value: unknown): value is Layer =>
  typeof value === 'object' && value !== null && !Array.isArray(value);

/** `below`, with its names spelt as `top` has them: a header's name has no case. */
function speltAs(top: Layer, below: Layer): Layer {
  const spelt = (name: string): string =>
    Object.keys(top).find((each) => each.toLowerCase() === name.toLowerCase()) ?? name;
  return Object.fromEntries(Object.entries(below).map(([name, value]) => [spelt(name), value]));
}

export function overlay<T extends object>(base: T, top: T, freeForm = false): T {
  const result = { ...base } as Layer;
  for (const group of freeForm ? [] : ALTERNATIVES) {
    if (group.some((key) => key in top)) for (const key of group) delete result[key];
  }
  for (const [key, value] of Object.entries(top)) {
    const below = result[key];
    // A bare "backend:" only says that the service is used.
    if (freeForm && value === null && below !== undefined) continue;
    if (!isLayer(below) || !isLayer(value)) result[key] = value;
    else result[key] = overlay(key === 'headers' ? speltAs(value, below) : below, value, FREE_FORM.has(key));
  }
  return result as T;
}

export function settingsOf(layer: Settings): Settings {
  return Object.fromEntries(SETTINGS_KEYS.filter((key) => key in layer).map((key) => [key, layer[key]]));
}

/** A variant and those it comes `from`, oldest first. */
export function lineage(manifest: Manifest, variant: string): string[] {
  const from = manifest.variants[variant]?.from;
  return from === undefined ? [variant] : [...lineage(manifest, from), variant];
}

/** The last of its lineage that share one program. A variant with a `baseline` begins another. */
export function programLineage(manifest: Manifest, variant: string): string[] {
  const line = lineage(manifest, variant);
  return line.slice(
    Math.max(
      0,
      line.findLastIndex((name) => manifest.variants[name]!.baseline),
    ),
  );
}

/** The files that a variant shows: its own, or those of the nearest that it comes from. */
export function sourcesOf(manifest: Manifest, variant: string): string[] {
  const lists = programLineage(manifest, variant).map((name) => manifest.variants[name]!.source ?? []);
  return lists.findLast((files) => files.length > 0) ?? [];
}

const PROGRAM_KEYS = ['cargo', 'maven', 'start', 'build', 'tools', 'versions', 'args', 'jvm'];
const VARIABLE_KEYS = ['env', 'passEnv'];

function stacked(manifest: Manifest, variants: string[], base: Settings): Settings {
  const withoutProgram = (below: Settings): Settings =>
    Object.fromEntries([
      ...Object.entries(below).filter(([key]) => ![...PROGRAM_KEYS, ...VARIABLE_KEYS].includes(key)),
      ...Object.entries(base).filter(([key]) => VARIABLE_KEYS.includes(key)),
    ]);
  return variants.reduce((below, name) => {
    const variant = manifest.variants[name]!;
    return overlay(variant.baseline ? withoutProgram(below) : below, settingsOf(variant));
  }, base);
}

/** These are worked out for one set of settings. A larger pool would pass them, and be taken to skip its work. */
const LIMIT_KEYS = ['ceiling', 'orderedWindow'] as const;
const NOT_A_CHANGE: string[] = [...LIMIT_KEYS, 'flameGraph', 'repeated'];

/** The limits that none of `heirs` has stated since the last of them changed a setting. */
function outdatedLimits(manifest: Manifest, heirs: string[]): (typeof LIMIT_KEYS)[number][] {
  const layers = heirs.map((name) => settingsOf(manifest.variants[name]!));
  const changed = layers.findLastIndex((own) => Object.keys(own).some((key) => !NOT_A_CHANGE.includes(key)));
  return changed < 0 ? [] : LIMIT_KEYS.filter((key) => !layers.slice(changed).some((own) => key in own));
}

export function variantSettings(manifest: Manifest, variant: string): Settings {
  const line = lineage(manifest, variant);
  const settings = { ...stacked(manifest, line, manifest.defaults) };
  for (const key of outdatedLimits(manifest, line.slice(1)))
    if (line.some((name) => manifest.variants[name]![key])) settings[key] = null;
  return settings;
}

/** The part of `own` that `rival` sets too. */
function contested(own: Layer, rival: Layer, freeForm = false): Layer {
  return Object.fromEntries(
    Object.entries(own).flatMap(([key, value]) => {
      const group = (!freeForm && ALTERNATIVES.find((each) => each.includes(key))) || [key];
      if (!group.some((each) => each in rival)) return [];
      const other = rival[key];
      return [[key, isLayer(value) && isLayer(other) ? contested(value, other, FREE_FORM.has(key)) : value]];
    }),
  );
}

/**
 * An entry was written for the variant that it names, so one that only inherits it keeps what it sets itself. That
 * goes for a whole scenario's ceiling too, which was worked out for the variants that it names.
 */
function overridesOf(scenario: Settings, entry: Settings, own: Settings): Settings {
  const overrides = overlay(overlay(scenario, entry), contested(own, entry));
  if (own.ceiling === undefined) return overrides;
  const inherited = overlay(scenario, entry).ceiling;
  // Workers alone resize a pool, and here the baseline waits in none.
  const hasNoPool = inherited && !(inherited.workers ?? inherited.workersPerCpu);
  if (hasNoPool && own.ceiling && !own.ceiling.heldMs)
    return { ...overrides, ceiling: { workers: undefined, ...inherited } };
  return overlay(overrides, { ceiling: own.ceiling });
}

export function loadModelOf({ load }: ScenarioSpec): LoadModel {
  return load.capacity ? 'rate' : LOAD_MODELS.find((model) => load[model] !== undefined)!;
}

/** A search for capacity has one: the most that it may offer. */
function declaredLevels(scenario: ScenarioSpec): number[] {
  return scenario.load.capacity ? [scenario.load.capacity.upTo] : scenario.load[loadModelOf(scenario)]!;
}

export function loadKindOf(scenario: ScenarioSpec): LoadKind {
  const { capacity, timesCapacityOf } = scenario.load;
  return {
    loadModel: loadModelOf(scenario),
    require: capacity?.require,
    timesCapacityOf: timesCapacityOf?.variant,
  };
}

export interface Entry {
  variant: string;
  levels: number[];
  /** What the scenario sets for this variant. */
  overrides: Settings;
}

/** The variants that a scenario runs. One that no scenario names runs wherever its `from` variant does. */
export function entriesOf(manifest: Manifest, scenario: ScenarioSpec): Entry[] {
  const listed = ({ variants }: ScenarioSpec): Record<string, (Settings & { levels?: number[] }) | null> =>
    Array.isArray(variants) ? Object.fromEntries(variants.map((name) => [name, null])) : (variants ?? {});
  const named = new Set(Object.values(manifest.scenarios).flatMap((each) => Object.keys(listed(each))));
  const here = listed(scenario);

  return Object.keys(manifest.variants).flatMap((variant) => {
    const standIn = lineage(manifest, variant).findLast((name) => named.has(name)) ?? variant;
    if (scenario.variants !== undefined && !Object.hasOwn(here, standIn)) return [];
    const entry = (Object.hasOwn(here, standIn) && here[standIn]) || {};
    const levels = entry.levels ?? declaredLevels(scenario);
    const line = lineage(manifest, variant);
    const own = stacked(manifest, line.slice(named.has(standIn) ? line.indexOf(standIn) + 1 : 1), {});
    const overrides = overridesOf(settingsOf(scenario), settingsOf(entry), own);
    // A scenario's limits hold for the variants that it names, or else for those that come from no other.
    const heirs = line.slice(Object.hasOwn(here, standIn) ? line.indexOf(standIn) + 1 : 1);
    for (const key of outdatedLimits(manifest, heirs))
      if (overrides[key] ?? manifest.defaults[key]) overrides[key] = null;
    return [{ variant, levels: [...new Set(levels)].sort((a, b) => a - b), overrides }];
  });
}

/** Those of every scenario. Ask only once the manifest's names are checked, which may correct them. */
export const allEntries = memoize(
  (manifest: Manifest): Entry[] =>
    Object.values(manifest.scenarios).flatMap((each) => entriesOf(manifest, each)),
  new WeakMap(),
);

export function layeredSettings(manifest: Manifest, { variant, overrides }: Entry): Settings {
  return overlay(variantSettings(manifest, variant), overrides);
}

/** A variant may give a ceiling's workers alone. It then has none in a scenario where nothing holds them. */
export function entrySettings(manifest: Manifest, entry: Entry): Settings {
  const settings = layeredSettings(manifest, entry);
  return settings.ceiling && settings.ceiling.heldMs === undefined
    ? { ...settings, ceiling: null }
    : settings;
}

/** Those of a `mix` have a weight. */
export type Weighted = Request & { weight?: number };

/** `requests`, and those of a `mix`, each change `request`. */
export function requestsOf({ request = {}, requests = [{}], mix }: Settings): Weighted[] {
  return (mix ? Object.values(mix) : requests).map((each) => overlay(request, each));
}

/** How the columns of a request of a mix begin. */
export const columnPrefix = (request: string): string => request.replaceAll('-', '_');

/** In the order of `requestsOf`. */
export function mixPrefixes({ mix = {} }: Settings): string[] {
  return Object.keys(mix).map(columnPrefix);
}
