/** A manifest's `values`: checked as it is read, and fetched only for a run. */
import { didYouMean } from '#analysis';
import { UsageError } from '../errors.ts';
import { namesIn } from './placeholders.ts';
import type { Place, Study } from './read.ts';
import type { Request, Settings } from './schema.ts';
import { type Pool, readPool } from './values.ts';

const SOURCES = ['random', 'uuid', 'csv', 'env', 'command'] as const;

function poolOf(study: Study, name: string): Pool {
  try {
    return readPool(name, study.manifest.values![name]!, study.dir);
  } catch (error) {
    if (!(error instanceof UsageError)) throw error;
    throw study.error(['values', name], `value "${name}": ${error.message}`);
  }
}

/** Each request that a layer of settings gives, with its place in that layer. */
function requestsIn({ request, requests = [], mix = {}, warmup }: Settings): [Place, Request][] {
  return [
    [['request'], request ?? {}],
    [['warmup', 'request'], warmup?.request ?? {}],
    ...requests.map((each, index): [Place, Request] => [['requests', index], each]),
    ...Object.entries(mix).map(([name, each]): [Place, Request] => [['mix', name], each]),
  ];
}

/** In a manifest without `values`, double braces are plain text. */
export function checkPlaceholders(study: Study, place: Place, who: string, layer: Settings): void {
  if (!study.manifest.values) return;
  const declared = Object.keys(study.manifest.values);
  for (const [within, request] of requestsIn(layer)) {
    for (const [key, part] of Object.entries(request)) {
      for (const name of namesIn({ [key]: part }).filter((each) => !declared.includes(each))) {
        const cause = `${who} uses {{${name}}}, which "values" does not declare. ${didYouMean(name, declared)}`;
        study.problems.add(study.error([...place, ...within, key], cause));
      }
    }
  }
}

export function checkValue(study: Study, name: string): void {
  const spec = study.manifest.values![name]!;
  const given = SOURCES.filter((key) => spec[key] !== undefined);
  if (given.length !== 1) {
    const has = given.join(' and ') || 'none';
    throw study.error(
      ['values', name],
      `value "${name}" needs exactly one of ${SOURCES.join(', ')}; it has ${has}.`,
    );
  }
  if (spec.column !== undefined && !spec.csv)
    throw study.error(['values', name, 'column'], `value "${name}" has "column", which needs "csv".`);
  if (!spec.env && !spec.command) poolOf(study, name);
}

/** Fills `study.values` with those that these settings use. */
export function loadValues(study: Study, all: Settings[]): void {
  const used = new Set(all.flatMap(requestsIn).flatMap(([, request]) => namesIn(request)));
  for (const name of Object.keys(study.manifest.values ?? {}).filter((each) => used.has(each)))
    study.problems.attempt(() => study.values.set(name, poolOf(study, name)));
  if (study.problems.any) throw study.problems.toError();
}
