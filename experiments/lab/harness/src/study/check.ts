/** What a schema cannot check: that a manifest's names refer to something, and that its parts fit together. */
import path from 'node:path';
import { existsSync } from 'node:fs';
import { LOAD_MODELS, METRICS } from '#analysis';
import { UsageError } from '../errors.ts';
import { levelProblem } from '../limits.ts';
import { readCertificates } from './certificates.ts';
import { checkRequests } from './check-requests.ts';
import { checkPlaceholders, checkValue } from './check-values.ts';
import { checkColumns, checkWorkload, mixProblem } from './check-workload.ts';
import { compileClaim } from './claims.ts';
import { Part } from './part.ts';
import { compileRanking } from './ranking.ts';
import type { Study } from './read.ts';
import { contradictionIn } from './request-rules.ts';
import { DATABASES, type Manifest, type ScenarioSpec, type Service, type Settings } from './schema.ts';
import { selfDrivingMisfit } from './self-driving.ts';
import {
  type Entry,
  allEntries,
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

type Check<T> = (part: Part, spec: T, name: string) => unknown;

function checkLayer(part: Part, layer: Settings): void {
  for (const name of Object.keys(layer.services ?? {})) part.at('services', name).checkName('service', name);
  part.study.problems.attempt(() => checkPlaceholders(part, layer));
  part.study.problems.attempt(() => checkRequests(part, layer));
  const cacert = layer.client?.tls?.cacert;
  try {
    if (cacert) readCertificates(path.resolve(part.study.dir, cacert));
  } catch (error) {
    if (!(error instanceof UsageError)) throw error;
    part.at('client', 'tls', 'cacert').refuse(error.message);
  }
  const problem = layer.mix && (layer.requests ? 'give either "requests" or "mix".' : mixProblem(layer.mix));
  if (problem) part.at('mix').refuse(problem);
}

function reportMissingFile(part: Part, file: string): void {
  part.report(`${part.who} names "${file}", which is not in the study's folder.`);
}

function checkVariant(part: Part, variant: Manifest['variants'][string], name: string): void {
  checkLayer(part, variant);
  if (variant.baseline) part.checkOneOf(variant, ['from', 'baseline']);
  // From here on, `from` names every variant's baseline, and `baseline` only marks a program of its own.
  const key = variant.baseline ? 'baseline' : 'from';
  variant.from = variant[key];
  if (variant.from) {
    const meant = part.at(key).checkName('variant', variant.from);
    if (meant !== name) variant.from = meant;
  }
  const seen = [name];
  let next = variant.from;
  for (; next !== undefined && !seen.includes(next); next = part.manifest.variants[next]?.from)
    seen.push(next);
  if (next === name) {
    const circle = `"${key}" goes in a circle: ${[...seen, next].join(' -> ')}.`;
    part.at(key).report(circle, `circle ${seen.toSorted().join()}`);
  }
  variant.source?.forEach((file, index) => {
    if (path.isAbsolute(file) || !existsSync(path.join(part.study.dir, file)))
      reportMissingFile(part.at('source', index), file);
  });
}

function checkVariantNames(part: Part, owner: Pick<ScenarioSpec, 'variants'>): void {
  const meant = (step: PropertyKey, name: string): string =>
    part.at('variants', step).checkName('variant', name);
  const { variants } = owner;
  if (Array.isArray(variants)) owner.variants = variants.map((name, index) => meant(index, name));
  else if (variants) {
    const entries = Object.entries(variants);
    for (const [name, entry] of entries) checkLayer(part.at('variants', name), entry ?? {});
    owner.variants = Object.fromEntries(entries.map(([name, entry]) => [meant(name, name), entry]));
  }
}

/** A variant's problem is reported once, however many scenarios run it. */
function checkEntry({ study, who }: Part, scenario: ScenarioSpec, entry: Entry): void {
  const settings = entrySettings(study.manifest, entry);
  const part = new Part(study, `variant "${entry.variant}" in ${who}`, ['variants', entry.variant]);
  const refuse = (fault: string, subject = part.who): void =>
    part.report(`${subject} ${fault}`, `${entry.variant} ${fault}`);
  part.checkOneOf(settings, ['cargo', 'maven', 'start']);
  const { ceiling } = settings;
  const misfit = selfDrivingMisfit(scenario, settings);
  if (misfit) refuse(misfit);
  const hasUsers = loadModelOf(scenario) === 'users' && !settings.selfDriving;
  if (!hasUsers && ceiling && !(ceiling.workers ?? ceiling.workersPerCpu))
    refuse('needs "workers" or "workersPerCpu", since it has no users.', `the ceiling of ${part.who}`);
  for (const { path: urlPath, expect } of settings.selfDriving ? [] : requestsOf(settings)) {
    if (!urlPath) refuse('has no request. Add "request: { path: /... }".');
    else if (Object.keys(expect ?? {}).length === 0)
      refuse('does not say what a right reply is. Add "expect: { body: ... }" to its request.');
  }
  const contradiction = !settings.selfDriving && contradictionIn(settings);
  if (contradiction) refuse(`has a request that cannot work. ${contradiction}`);
}

function checkScenario(part: Part, scenario: ScenarioSpec): void {
  const { who } = part;
  const { load, bound, idleToIdle, original, smoke } = scenario;
  checkLayer(part, scenario);
  const loadPart = part.at('load').called(`the load of ${who}`);
  loadPart.checkOneOf(load, [...LOAD_MODELS, 'capacity']);
  const model = loadModelOf(scenario);
  if (model === 'users' && !bound && !load.thinkS)
    part.report(`${who} is a closed loop: say what limits it, with "bound: cpu" or "bound: wait".`);
  if (idleToIdle && (model !== 'users' || bound !== 'cpu'))
    part.at('idleToIdle').refuse('"idleToIdle" is for a closed loop with "bound: cpu".');
  const overTime = (['cold', 'timeline', 'events'] as const).find((key) => scenario[key]);
  if (overTime && (model === 'burst' || idleToIdle))
    part.at(overTime).refuse(`"${overTime}" needs one unbroken window, so no bursts and no "idleToIdle".`);
  const entries = entriesOf(part.manifest, scenario);
  if (entries.length === 0) part.report(`${who} runs no variant.`);
  for (const name of Object.keys(scenario.labels ?? {})) part.at('labels', name).checkName('variant', name);
  for (const entry of entries) {
    for (const level of [...entry.levels, ...(original?.levels ?? []), smoke?.level].flat()) {
      const problem = typeof level === 'number' && levelProblem(model, level);
      if (problem) part.at('load').refuse(problem);
    }
    part.study.problems.attempt(() => checkEntry(part, scenario, entry));
  }
}

function checkService(part: Part, service: Service): void {
  part.checkOneOf(service, ['cargo', 'maven', 'start', ...DATABASES]);
  for (const key of DATABASES) {
    const init = service[key]?.init;
    if (init !== undefined && !existsSync(path.resolve(part.study.dir, init)))
      reportMissingFile(part.at(key, 'init'), init);
  }
}

function checkPass(part: Part, pass: Manifest['passes'][string]): void {
  const { manifest, who } = part;
  checkVariantNames(part, pass);
  checkLayer(part, pass);
  const driven = (pass.variants ?? Object.keys(manifest.variants)).find(
    (each) => variantSettings(manifest, each).selfDriving,
  );
  if (driven) part.report(`${who} sends requests, which self-driving "${driven}" does not take.`);
}

function checkMetric(part: Part, metric: Manifest['metrics'][string], name: string): void {
  part.checkOneOf(metric, ['counter', 'gauge', 'snapshot']);
  if (metric.per && !metric.counter) part.at('per').report(`${part.who} has "per", which needs a "counter".`);
  if (name in METRICS || KEY_COLUMNS.includes(name))
    part.report(`"${name}" is already a column of results.csv. Choose another name.`);
}

function checkUse(part: Part, name: string): void {
  const { manifest, who } = part;
  const entries = allEntries(manifest).filter(({ variant }) => variant === name);
  if (entries.length === 0) return part.report(`no scenario runs ${who}. List it in one.`);
  const ceilings = entries.flatMap((entry) => layeredSettings(manifest, entry).ceiling ?? []);
  if (ceilings.length > 0 && ceilings.every(({ heldMs }) => heldMs === undefined))
    part.at('ceiling').report(`the ceiling of ${who} needs "heldMs", since no scenario gives one.`);
}

/** Adds what it finds to the study's problems. */
export function checkManifest(study: Study): void {
  const { manifest, problems } = study;
  const each = <T>(kind: string, specs: Record<string, T> | undefined, check: Check<T>): void => {
    const section = kind === 'pass' ? 'passes' : `${kind}s`;
    for (const [name, spec] of Object.entries(specs ?? {}))
      problems.attempt(() => check(new Part(study, `${kind} "${name}"`, [section, name]), spec, name));
  };
  if (Object.keys(manifest.scenarios).length === 0)
    return problems.add(study.error(['scenarios'], 'a study needs a scenario.'));
  checkLayer(new Part(study, 'defaults', ['defaults']), manifest.defaults);
  each('variant', manifest.variants, checkVariant);
  each('service', manifest.services, checkService);
  each('scenario', manifest.scenarios, checkVariantNames);
  each('scenario', manifest.scenarios, checkScenario);
  each('scenario', manifest.scenarios, checkWorkload);
  each('value', manifest.values, checkValue);
  each('pass', manifest.passes, checkPass);
  each('metric', manifest.metrics, checkMetric);
  each('variant', manifest.variants, (part, _, name) => checkUse(part, name));
  problems.attempt(() => checkColumns(study));
  each('claim', manifest.claims, compileClaim);
  problems.attempt(() => compileRanking(study));
}
