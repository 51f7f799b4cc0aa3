/** A part of a manifest that is being checked, such as one variant. It knows its line, and what messages call it. */
import { didYouMean, nearestName } from '#analysis';
import type { Place, Problem } from './problems.ts';
import type { Study } from './read.ts';
import type { Manifest } from './schema.ts';

export class Part {
  readonly manifest: Manifest;

  constructor(
    readonly study: Study,
    /** Such as: variant "count". */
    readonly who: string,
    private readonly place: Place,
  ) {
    this.manifest = study.manifest;
  }

  /** The same part, with its problems reported at a key inside it. */
  at(...steps: Place): Part {
    return new Part(this.study, this.who, [...this.place, ...steps]);
  }

  called(who: string): Part {
    return new Part(this.study, who, this.place);
  }

  error(message: string): Problem {
    return this.study.error(this.place, message);
  }

  /** Records a problem, and lets the checks continue. Of several with the same `key`, only the first is shown. */
  report(message: string, key?: string): void {
    this.study.problems.add(this.error(message), key);
  }

  refuse(cause: string): void {
    this.report(`${this.who}: ${cause}`);
  }

  requireName(kind: string, name: string, valid: string[]): void {
    if (!valid.includes(name))
      throw this.error(`${this.who} names ${kind} "${name}". ${didYouMean(name, valid)}`);
  }

  /** Returns the name that was probably meant, so that one typo is reported as one problem. */
  checkName(kind: 'variant' | 'service', name: string): string {
    const valid = Object.keys(this.manifest[`${kind}s`]);
    this.study.problems.attempt(() => this.requireName(kind, name, valid));
    return valid.includes(name) ? name : (nearestName(String(name), valid) ?? name);
  }

  checkOneOf(layer: object, keys: readonly string[]): boolean {
    const given = keys.filter((key) => key in layer);
    const needs = `needs exactly one of ${keys.join(', ')}; it has ${given.join(' and ') || 'none'}.`;
    if (given.length !== 1) this.report(`${this.who} ${needs}`, `${this.place.join()} ${needs}`);
    return given.length === 1;
  }
}
