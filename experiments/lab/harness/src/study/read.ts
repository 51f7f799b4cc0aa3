/** experiment.yaml -> a typed manifest that can say on which line any of its values stands. */
import path from 'node:path';
import {
  type Document,
  LineCounter,
  type Node,
  Pair,
  isAlias,
  isMap,
  isNode,
  isScalar,
  isSeq,
  parseDocument,
  visit,
} from 'yaml';
import type { ZodType } from 'zod';
import { handledSecrets } from '../secrets.ts';
import { readManifestText } from './manifest-text.ts';
import { type Place, Problem, Problems } from './problems.ts';
import { passedValues, secretsIn } from './redact.ts';
import { type Manifest, NAME, manifestSchema } from './schema.ts';
import { faultsOf } from './schema-faults.ts';
import type { Values } from './values.ts';

export type { Place };

export interface Study {
  name: string;
  dir: string;
  file: string;
  manifest: Manifest;
  /** Empty until `loadValues`, since reading a manifest must run no command. */
  values: Values;
  problems: Problems;
  /** An error that names the file and the line of `place`. */
  error(place: Place, message: string): Problem;
}

/** Without one of these, every name that refers to it would be a problem too. */
const REFERRED_TO: PropertyKey[] = ['variants', 'scenarios', 'services', 'defaults'];

/** Values under these keys are text, so that `3.10` and `007` reach a program as they were typed. */
const TEXT_KEYS = new Set([
  'env',
  'headers',
  'args',
  'body',
  'bodyHex',
  'contains',
  'date',
  'build',
  'check',
  'command',
  'column',
]);

function keepTextAsTyped(document: Document): void {
  visit(document, {
    Pair(_, { key, value }) {
      if (!isScalar(key) || !TEXT_KEYS.has(String(key.value))) return;
      const named = isMap(value) && (key.value === 'env' || key.value === 'headers');
      const values = named ? value.items.map((item) => item.value) : isSeq(value) ? value.items : [value];
      for (const item of values) if (isScalar(item) && item.value !== null) item.value = item.source;
    },
  });
}

/** Also one that an alias or a merge key brings in. */
function childOf(document: Document, parent: unknown, step: PropertyKey | undefined): Pair | undefined {
  const node = isAlias(parent) ? parent.resolve(document) : parent;
  if (isSeq(node)) {
    const item = typeof step === 'number' ? node.items[step] : undefined;
    return isNode(item) ? new Pair(item, item) : undefined;
  }
  if (!isMap(node)) return undefined;
  const own = node.items.find(({ key }) => isScalar(key) && String(key.value) === step);
  const merged = node.items
    .filter(({ key }) => isScalar(key) && key.source === '<<')
    .flatMap(({ value }) => (isSeq(value) ? value.items : [value]));
  return own ?? merged.map((each) => childOf(document, each, step)).find(Boolean);
}

/** The key or item of the deepest part of `place` that exists. */
function nodeAt(
  document: Document,
  [step, ...rest]: Place,
  parent: unknown = document.contents,
): Node | undefined {
  const pair = step === undefined ? undefined : childOf(document, parent, step);
  if (!isNode(pair?.key)) return undefined;
  return nodeAt(document, rest, pair.value) ?? pair.key;
}

/** One slip upsets the lines after it, so of a run of lines only the first is told. */
function noteSyntax(
  document: Document,
  problems: Problems,
  problemAt: (offset: number, cause: string) => Problem,
): void {
  let upset = -1;
  for (const { pos, message, code } of document.errors.toSorted((a, b) => a.pos[0] - b.pos[0])) {
    const problem = problemAt(pos[0], `this is not valid YAML: ${message}.`);
    if (code === 'DUPLICATE_KEY' || problem.line > upset) problems.add(problem);
    if (code !== 'DUPLICATE_KEY') upset = problem.line + 1;
  }
  if (document.errors.some(({ code }) => code !== 'DUPLICATE_KEY')) throw problems.toError();
}

/** The manifest, or what there is of it. A misspelt key is read as the one meant, which is then not missing too. */
function manifestIn(document: Document, { problems, error }: Pick<Study, 'problems' | 'error'>): Manifest {
  keepTextAsTyped(document);
  const data = dataOf(document, { problems, error });
  const parsed = manifestSchema.safeParse(data, { reportInput: true });
  if (parsed.success) return parsed.data;

  const faults = faultsOf(parsed.error.issues);
  const misspelt = faults.flatMap(({ place, message, meant }) => {
    const key = nodeAt(document, place);
    return meant && isScalar(key) && key.value === place.at(-1)
      ? [{ key, meant, problem: error(place, message) }]
      : [];
  });
  for (const { key, meant, problem } of misspelt) {
    problems.add(problem);
    key.value = meant;
  }
  if (misspelt.length > 0) return manifestIn(document, { problems, error });

  for (const { place, message } of faults) problems.add(error(place, message));
  const malformed = faults.filter(({ isUnknownKey }) => !isUnknownKey).map(({ place }) => place);
  if (malformed.some(([top, next]) => next === undefined && (top === undefined || REFERRED_TO.includes(top))))
    throw problems.toError();
  for (const place of malformed) problems.silence(place);
  return {
    ...manifestSchema.parse({ title: '-', question: '-', variants: {}, scenarios: {} }),
    ...(data as object),
  };
}

function parseFile(file: string, kind?: string): { document: Document } & Pick<Study, 'problems' | 'error'> {
  const lineCounter = new LineCounter();
  const document = parseDocument(readManifestText(file, kind), {
    lineCounter,
    merge: true,
    prettyErrors: false,
  });
  const problemAt = (offset: number, cause: string, place: Place = []): Problem =>
    new Problem(file, Math.max(1, lineCounter.linePos(offset).line), place, cause);
  const error = (place: Place, cause: string): Problem =>
    problemAt(nodeAt(document, place)?.range?.[0] ?? 0, cause, place);
  const problems = new Problems();

  noteSyntax(document, problems, problemAt);
  return { document, problems, error };
}

function dataOf(document: Document, { problems, error }: Pick<Study, 'problems' | 'error'>): unknown {
  try {
    return document.toJS();
  } catch (cause) {
    problems.add(error([], `this is not valid YAML: ${(cause as Error).message}.`));
    throw problems.toError();
  }
}

/** Another YAML file of the user's, with the same care and the same messages. */
export function readYaml<T>(
  file: string,
  kind: string,
  schema: ZodType<T>,
): { data: T; error: Study['error'] } {
  const { document, problems, error } = parseFile(file, kind);
  const parsed = schema.safeParse(dataOf(document, { problems, error }) ?? {}, { reportInput: true });
  for (const { place, message } of faultsOf(parsed.error?.issues ?? [])) problems.add(error(place, message));
  if (problems.any) throw problems.toError();
  return { data: parsed.data!, error };
}

/** Where the study has `problems`, its manifest is fit only for finding more. */
export function readManifest(file: string): Study {
  const { document, problems, error } = parseFile(file);
  const manifest = manifestIn(document, { problems, error });
  if (!problems.any) {
    handledSecrets.include(secretsIn(manifest));
    for (const value of passedValues(manifest)) handledSecrets.add(value);
  }

  const dir = path.dirname(file);
  const name = manifest.name ?? path.basename(dir);
  if (manifest.name === undefined && !NAME.test(name)) {
    problems.add(
      error([], `the folder's name "${name}" cannot name a study. Add a line such as "name: my-study".`),
    );
  }
  return { name, dir, file, manifest, values: new Map(), problems, error };
}
