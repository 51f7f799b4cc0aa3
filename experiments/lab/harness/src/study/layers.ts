/** A manifest's settings as they were written, before they are laid over each other. */
import type { Place } from './problems.ts';
import type { Manifest, Request, Settings } from './schema.ts';

export function layersOf({ defaults, variants, scenarios, passes }: Manifest): Settings[] {
  const entries = Object.values(scenarios).flatMap((scenario) =>
    Array.isArray(scenario.variants) ? [] : Object.values(scenario.variants ?? {}),
  );
  const named = [variants, scenarios, passes].flatMap((each) => Object.values<Settings>(each));
  return [defaults, ...named, ...entries.map((entry) => entry ?? {})];
}

/** Each request that a layer gives, with its place in that layer. */
export function requestsIn({ request, requests = [], mix = {}, warmup }: Settings): [Place, Request][] {
  return [
    [['request'], request ?? {}],
    [['warmup', 'request'], warmup?.request ?? {}],
    ...requests.map((each, index): [Place, Request] => [['requests', index], each]),
    ...Object.entries(mix).map(([name, each]): [Place, Request] => [['mix', name], each]),
  ];
}
