/** A user's YAML file, parsed so that an error can name the line of any value. */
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
} from 'yaml';
import type { ZodType } from 'zod';
import { readManifestText } from './manifest-text.ts';
import { type Place, Problem, Problems } from './problems.ts';
import { faultsOf } from './schema-faults.ts';

/** Follows aliases and merge keys. */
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

export class YamlFile {
  readonly document: Document;
  readonly problems = new Problems();
  private readonly lineCounter = new LineCounter();

  constructor(
    private readonly file: string,
    kind: string,
  ) {
    const options = { lineCounter: this.lineCounter, merge: true, prettyErrors: false };
    this.document = parseDocument(readManifestText(file, kind), options);
    this.checkSyntax();
  }

  /** The key or item of the deepest part of `place` that exists. */
  nodeAt([step, ...rest]: Place, parent: unknown = this.document.contents): Node | undefined {
    const pair = step === undefined ? undefined : childOf(this.document, parent, step);
    if (!isNode(pair?.key)) return undefined;
    return this.nodeAt(rest, pair.value) ?? pair.key;
  }

  readonly error = (place: Place, cause: string): Problem =>
    this.problemAt(this.nodeAt(place)?.range?.[0] ?? 0, cause, place);

  data(): unknown {
    try {
      return this.document.toJS();
    } catch (cause) {
      this.problems.add(this.error([], `this is not valid YAML: ${(cause as Error).message}.`));
      throw this.problems.toError();
    }
  }

  /** Throws one error that lists every problem. */
  parse<T>(schema: ZodType<T>): T {
    const parsed = schema.safeParse(this.data() ?? {}, { reportInput: true });
    for (const { place, message } of faultsOf(parsed.error?.issues ?? []))
      this.problems.add(this.error(place, message));
    if (this.problems.any) throw this.problems.toError();
    return parsed.data!;
  }

  private problemAt(offset: number, cause: string, place: Place = []): Problem {
    return new Problem(this.file, Math.max(1, this.lineCounter.linePos(offset).line), place, cause);
  }

  /** One syntax error causes more on the lines after it, so of consecutive lines only the first is reported. */
  private checkSyntax(): void {
    const { errors } = this.document;
    let skipThrough = -1;
    for (const { pos, message, code } of errors.toSorted((a, b) => a.pos[0] - b.pos[0])) {
      const problem = this.problemAt(pos[0], `this is not valid YAML: ${message}.`);
      if (code === 'DUPLICATE_KEY' || problem.line > skipThrough) this.problems.add(problem);
      if (code !== 'DUPLICATE_KEY') skipThrough = problem.line + 1;
    }
    if (errors.some(({ code }) => code !== 'DUPLICATE_KEY')) throw this.problems.toError();
  }
}
