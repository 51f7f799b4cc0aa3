/** What a schema cannot check: that a manifest's names refer to something, and that its parts fit together. */
import path from 'node:path';
import { existsSync } from 'node:fs';
import { LOAD_MODELS, METRICS, didYouMean, nearestName } from '#analysis';
import { UsageError } from '../errors.ts';
import { levelProblem } from '../limits.ts';
import { readCertificates } from './certificates.ts';
import { checkPlaceholders, checkValue } from './check-values.ts';
import { checkColumns, checkWorkload, mixProblem } from './check-workload.ts';
import { isJvm } from './programs.ts';
import type { Place, Study } from './read.ts';
import { DATABASES, type Manifest, type ScenarioSpec, type Service, type Settings } from './schema.ts';
import { selfDrivingMisfit } from './self-driving.ts';
import {
  type Entry,
  entriesOf,
  entrySettings,
  layeredSettings,
  loadModelOf,
  requestsOf,
  variantSettings,
} from './settings.ts';

const KEY_COLUMNS =
  'experiment scenario variant load_model load repetition status lower_bounds slices_status window_status'.split(
    ' ',
  );

export function checkName(
  study: Study,
  place: Place,
  who: string,
  kind: string,
  name: string,
  valid: string[],
): void {
  if (!valid.includes(name))
    throw study.error(place, `${who} names ${kind} "${name}". ${didYouMean(name, valid)}`);
}

function note(study: Study, place: Place, message: string, key?: string): void {
  study.problems.add(study.error(place, message), key);
}

/** Gives the name to go on with: the one that was probably meant, so that one slip is one problem. */
function noteName(
  study: Study,
  place: Place,
  who: string,
  kind: string,
  name: string,
  valid: string[],
): string {
  study.problems.attempt(() => checkName(study, place, who, kind, name, valid));
  return valid.includes(name) ? name : (nearestName(String(name), valid) ?? name);
}

function checkOneOf(study: Study, place: Place, who: string, layer: object, keys: readonly string[]): void {
  const given = keys.filter((key) => key in layer);
  if (given.length === 1) return;
  const needs = `needs exactly one of ${keys.join(', ')}; it has ${given.join(' and ') || 'none'}.`;
  note(study, place, `${who} ${needs}`, `${place.join()} ${needs}`);
}

function checkLayer(study: Study, place: Place, who: string, layer: Settings): void {
  for (const name of Object.keys(layer.services ?? {}))
    noteName(study, [...place, 'services', name], who, 'service', name, Object.keys(study.manifest.services));
  checkPlaceholders(study, place, who, layer);
  const cacert = layer.client?.tls?.cacert;
  try {
    if (cacert) readCertificates(path.resolve(study.dir, cacert));
  } catch (error) {
    if (!(error instanceof UsageError)) throw error;
    note(study, [...place, 'client', 'tls', 'cacert'], `${who}: ${error.message}`);
  }
  const problem = layer.mix && (layer.requests ? 'give either "requests" or "mix".' : mixProblem(layer.mix));
  if (problem) note(study, [...place, 'mix'], `${who}: ${problem}`);
}

function checkVariant(study: Study, name: string, variant: Manifest['variants'][string]): void {
  const { variants } = study.manifest;
  const who = `variant "${name}"`;
  const place = ['variants', name];
  checkLayer(study, place, who, variant);
  if (variant.from) {
    const meant = noteName(study, [...place, 'from'], who, 'variant', variant.from, Object.keys(variants));
    if (meant !== name) variant.from = meant;
  }
  const seen = [name];
  let next = variant.from;
  for (; next !== undefined && !seen.includes(next); next = variants[next]?.from) seen.push(next);
  if (next === name) {
    const circle = `"from" goes in a circle: ${[...seen, next].join(' -> ')}.`;
    note(study, [...place, 'from'], circle, `circle ${seen.toSorted().join()}`);
  }
  variant.source?.forEach((file, index) => {
    if (path.isAbsolute(file) || !existsSync(path.join(study.dir, file)))
      note(study, [...place, 'source', index], `${who} names "${file}", which is not in the study's folder.`);
  });
}

function checkVariantNames(
  study: Study,
  place: Place,
  who: string,
  owner: Pick<ScenarioSpec, 'variants'>,
): void {
  const known = Object.keys(study.manifest.variants);
  const meant = (step: PropertyKey, name: string): string =>
    noteName(study, [...place, 'variants', step], who, 'variant', name, known);
  const { variants } = owner;
  if (Array.isArray(variants)) owner.variants = variants.map((name, index) => meant(index, name));
  else if (variants) {
    const entries = Object.entries(variants);
    for (const [name, entry] of entries) checkLayer(study, [...place, 'variants', name], who, entry ?? {});
    owner.variants = Object.fromEntries(entries.map(([name, entry]) => [meant(name, name), entry]));
  }
}

/** A variant's fault is told once, though every scenario that runs it has it. */
function checkEntry(study: Study, who: string, scenario: ScenarioSpec, entry: Entry): void {
  const settings = entrySettings(study.manifest, entry);
  const [at, what] = [['variants', entry.variant], `variant "${entry.variant}" in ${who}`] as [Place, string];
  const refuse = (fault: string, subject = what): void =>
    note(study, at, `${subject} ${fault}`, `${entry.variant} ${fault}`);
  checkOneOf(study, at, what, settings, ['cargo', 'maven', 'start']);
  const { ceiling } = settings;
  const misfit = selfDrivingMisfit(scenario, settings);
  if (misfit) refuse(misfit);
  const hasUsers = loadModelOf(scenario) === 'users' && !settings.selfDriving;
  if (!hasUsers && ceiling && !(ceiling.workers ?? ceiling.workersPerCpu))
    refuse('needs "workers" or "workersPerCpu", since it has no users.', `the ceiling of ${what}`);
  if (settings.flameGraph && !isJvm(settings))
    refuse('asks for a flame graph, which needs "maven" or "jvm".');
  for (const { path: urlPath, expect } of settings.selfDriving ? [] : requestsOf(settings)) {
    if (!urlPath) refuse('has no request. Add "request: { path: /... }".');
    else if (Object.keys(expect ?? {}).length === 0)
      refuse('does not say what a right reply is. Add "expect: { body: ... }" to its request.');
  }
}

function checkScenario(study: Study, name: string, scenario: ScenarioSpec): void {
  const who = `scenario "${name}"`;
  const place = ['scenarios', name];
  checkLayer(study, place, who, scenario);
  checkOneOf(study, [...place, 'load'], `the load of ${who}`, scenario.load, [...LOAD_MODELS, 'capacity']);
  const model = loadModelOf(scenario);
  if (model === 'users' && !scenario.bound && !scenario.load.thinkS)
    note(study, place, `${who} is a closed loop: say what limits it, with "bound: cpu" or "bound: wait".`);
  if (scenario.idleToIdle && (model !== 'users' || scenario.bound !== 'cpu'))
    note(study, [...place, 'idleToIdle'], `${who}: "idleToIdle" is for a closed loop with "bound: cpu".`);
  const overTime = (['cold', 'timeline', 'events'] as const).find((key) => scenario[key]);
  if (overTime && (model === 'burst' || scenario.idleToIdle))
    note(
      study,
      [...place, overTime],
      `${who}: "${overTime}" needs one unbroken window, so no bursts and no "idleToIdle".`,
    );
  const entries = entriesOf(study.manifest, scenario);
  if (entries.length === 0) note(study, place, `${who} runs no variant.`);
  for (const variant of Object.keys(scenario.labels ?? {}))
    noteName(
      study,
      [...place, 'labels', variant],
      who,
      'variant',
      variant,
      Object.keys(study.manifest.variants),
    );
  for (const entry of entries) {
    for (const level of [
      ...entry.levels,
      ...(scenario.original?.levels ?? []),
      scenario.smoke?.level ?? [],
    ].flat()) {
      const problem = typeof level === 'number' && levelProblem(model, level);
      if (problem) note(study, [...place, 'load'], `${who}: ${problem}`);
    }
    study.problems.attempt(() => checkEntry(study, who, scenario, entry));
  }
}

function checkService(study: Study, name: string, service: Service): void {
  const place = ['services', name];
  checkOneOf(study, place, `service "${name}"`, service, ['cargo', 'maven', 'start', ...DATABASES]);
  for (const key of DATABASES) {
    const init = service[key]?.init;
    if (init !== undefined && !existsSync(path.resolve(study.dir, init)))
      note(
        study,
        [...place, key, 'init'],
        `service "${name}" names "${init}", which is not in the study's folder.`,
      );
  }
}

function checkPass(study: Study, name: string, pass: Manifest['passes'][string]): void {
  const { manifest } = study;
  const [place, who] = [['passes', name], `pass "${name}"`] as [Place, string];
  checkVariantNames(study, place, who, pass);
  checkLayer(study, place, who, pass);
  const driven = (pass.variants ?? Object.keys(manifest.variants)).find(
    (each) => variantSettings(manifest, each).selfDriving,
  );
  if (driven) note(study, place, `${who} sends requests, which self-driving "${driven}" does not take.`);
}

function checkMetric(study: Study, name: string, metric: Manifest['metrics'][string]): void {
  const place = ['metrics', name];
  checkOneOf(study, place, `metric "${name}"`, metric, ['counter', 'gauge', 'snapshot']);
  if (metric.per && !metric.counter)
    note(study, [...place, 'per'], `metric "${name}" has "per", which needs a "counter".`);
  if (name in METRICS || KEY_COLUMNS.includes(name))
    note(study, place, `"${name}" is already a column of results.csv. Choose another name.`);
}

function checkUse(study: Study, name: string): void {
  const { manifest } = study;
  const entries = Object.values(manifest.scenarios)
    .flatMap((scenario) => entriesOf(manifest, scenario))
    .filter(({ variant }) => variant === name);
  if (entries.length === 0)
    return note(study, ['variants', name], `no scenario runs variant "${name}". List it in one.`);
  const ceilings = entries.flatMap((entry) => layeredSettings(manifest, entry).ceiling ?? []);
  if (ceilings.length > 0 && ceilings.every(({ heldMs }) => heldMs === undefined))
    note(
      study,
      ['variants', name, 'ceiling'],
      `the ceiling of variant "${name}" needs "heldMs", since no scenario gives one.`,
    );
}

/** Adds what it finds to the study's problems. */
export function checkManifest(study: Study): void {
  const { manifest, problems } = study;
  const each = <T>(parts: Record<string, T>, check: (study: Study, name: string, part: T) => void): void => {
    for (const [name, part] of Object.entries(parts ?? {})) problems.attempt(() => check(study, name, part));
  };
  if (Object.keys(manifest.scenarios).length === 0)
    return note(study, ['scenarios'], 'a study needs a scenario.');
  checkLayer(study, ['defaults'], 'defaults', manifest.defaults);
  each(manifest.variants, checkVariant);
  each(manifest.services, checkService);
  each(manifest.scenarios, (_, name, scenario) =>
    checkVariantNames(study, ['scenarios', name], `scenario "${name}"`, scenario),
  );
  each(manifest.scenarios, checkScenario);
  each(manifest.scenarios, checkWorkload);
  each(manifest.values ?? {}, checkValue);
  each(manifest.passes, checkPass);
  each(manifest.metrics, checkMetric);
  each(manifest.variants, checkUse);
  problems.attempt(() => checkColumns(study));
}
