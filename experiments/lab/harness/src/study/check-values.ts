/** A manifest's `values`: checked as it is read, and fetched only for a run. */
import { didYouMean } from '#analysis';
import { UsageError } from '../errors.ts';
import type { Part } from './part.ts';
import { namesIn } from './placeholders.ts';
import type { Place, Study } from './read.ts';
import type { Request, Settings, ValueSpec } from './schema.ts';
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
export function checkPlaceholders(part: Part, layer: Settings): void {
  if (!part.manifest.values) return;
  const declared = Object.keys(part.manifest.values);
  for (const [within, request] of requestsIn(layer)) {
    for (const [key, value] of Object.entries(request)) {
      for (const name of namesIn({ [key]: value }).filter((each) => !declared.includes(each))) {
        const cause = `${part.who} uses {{${name}}}, which "values" does not declare. ${didYouMean(name, declared)}`;
        part.at(...within, key).report(cause);
      }
    }
  }
}

export function checkValue(part: Part, spec: ValueSpec, name: string): void {
  if (!part.checkOneOf(spec, SOURCES)) return;
  if (spec.column !== undefined && !spec.csv)
    throw part.at('column').error(`${part.who} has "column", which needs "csv".`);
  if (!spec.env && !spec.command) poolOf(part.study, name);
}

/** Fills `study.values` with those that these settings use. */
export function loadValues(study: Study, all: Settings[]): void {
  const used = new Set(all.flatMap(requestsIn).flatMap(([, request]) => namesIn(request)));
  for (const name of Object.keys(study.manifest.values ?? {}).filter((each) => used.has(each)))
    study.problems.attempt(() => study.values.set(name, poolOf(study, name)));
  if (study.problems.any) throw study.problems.toError();
}
