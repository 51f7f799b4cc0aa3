/** A manifest's `values`: checked as it is read, and fetched only for a run. */
import { didYouMean, nearestName } from '#analysis';
import { UsageError } from '../errors.ts';
import { layersOf, requestsIn } from './layers.ts';
import type { Part } from './part.ts';
import { describeBraces, mayBePlainText, namesIn, placeholdersIn, slipsIn } from './placeholders.ts';
import type { Study } from './read.ts';
import type { Manifest, Request, Settings, ValueSpec } from './schema.ts';
import { allEntries, entrySettings, requestsOf } from './settings.ts';
import { type Login, type Pool, readPool } from './values.ts';

const SOURCES = ['random', 'uuid', 'csv', 'env', 'command', 'login'] as const;
/** Keys whose text goes as it is written. */
const UNFILLED = /^(env|args|start|build|versions|check|contract|services|events|\w+Path)$/;

function poolOf(study: Study, name: string, requests?: Request[]): Pool | Login {
  try {
    return readPool(name, study.manifest.values![name]!, study.dir, requests);
  } catch (error) {
    if (!(error instanceof UsageError)) throw error;
    throw study.error(['values', name], `value "${name}": ${error.message}`);
  }
}

const writtenIn = (layers: Settings[]): Request[] => layers.flatMap(requestsIn).map(([, request]) => request);

export function checkPlaceholders(part: Part, layer: Settings): void {
  const { values } = part.manifest;
  const declared = Object.keys(values ?? {});
  for (const [within, request] of requestsIn(layer)) {
    for (const slip of slipsIn(request, declared).filter((each) => values || !mayBePlainText(each))) {
      const cause = slip.isDeclared
        ? describeBraces(slip)
        : `${slip.typed}, which "values" does not declare. ${didYouMean(slip.name, declared)}`;
      part.at(...within, slip.key).report(`${part.who} uses ${cause}`);
    }
  }
  for (const [key, setting] of Object.entries(layer).filter(([each]) => UNFILLED.test(each))) {
    const stray = placeholdersIn(JSON.stringify(setting)).find(({ name }) => declared.includes(name));
    if (stray) part.at(key).refuse(`{{${stray.name}}} is filled in only in a request, and not in "${key}".`);
  }
}

/** A slip counts as a use, since it is reported by itself. */
function isUsed(manifest: Manifest, name: string): boolean {
  const declared = Object.keys(manifest.values!);
  const logins = Object.values(manifest.values!).flatMap(({ login }) => login ?? []);
  return [...writtenIn(layersOf(manifest)), ...logins].some(
    (request) =>
      namesIn(request).includes(name) ||
      slipsIn(request, declared).some((slip) => nearestName(slip.name, declared) === name),
  );
}

const sentBy = (manifest: Manifest): Request[] =>
  allEntries(manifest).flatMap((entry) => requestsOf(entrySettings(manifest, entry)));

function checkLogin(part: Part, login: Login['spec']): void {
  const { command, field, cookie, ...request } = login;
  if (!part.checkOneOf(login, ['command', 'path'])) return;
  if (!command) part.checkOneOf(login, ['field', 'cookie']);
  else if (field ?? cookie ?? Object.keys(request)[0])
    part.report(`${part.who} logs in by a command, so its "login" takes no other key.`);
  const others = Object.entries(part.manifest.values!).flatMap(([name, spec]) => (spec.login ? [] : name));
  for (const { key, typed, name } of slipsIn(request, others))
    part
      .at(key)
      .report(
        `${part.who} logs in with ${typed}, which is no value that it can use. ${didYouMean(name, others)}`,
      );
}

export function checkValue(part: Part, spec: ValueSpec, name: string): void {
  const { study, manifest, who } = part;
  if (!part.checkOneOf(spec, SOURCES)) return;
  if (spec.column !== undefined && !spec.csv)
    throw part.at('column').error(`${who} has "column", which needs "csv".`);
  if (!isUsed(manifest, name)) part.report(`no request uses ${who}. Write {{${name}}} in one, or remove it.`);
  if (spec.login) checkLogin(part.at('login'), spec.login);
  if (!spec.env && !spec.command) poolOf(study, name, sentBy(manifest));
}

/** Fills `study.values` with those that these settings use. */
export function loadValues(study: Study, all: Settings[]): void {
  const sent = writtenIn(all).flatMap(namesIn);
  const used = new Set([
    ...sent,
    ...sent.flatMap((name) => namesIn(study.manifest.values?.[name]?.login ?? {})),
  ]);
  for (const name of Object.keys(study.manifest.values ?? {}).filter((each) => used.has(each)))
    study.problems.attempt(() => study.values.set(name, poolOf(study, name)));
  if (study.problems.any) throw study.problems.toError();
}
