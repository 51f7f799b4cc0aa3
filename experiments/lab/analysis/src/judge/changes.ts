/** Which runs measured a study's code as it is, which is as its newest runs had it. */
import type { Run } from '../format/run.ts';

export const variantPart = (name: string): string => `variant ${name}`;
export const scenarioPart = (name: string): string => `scenario ${name}`;

/** A hash for each variant and scenario of a run. */
function partsOf({ info: { plan, builds } }: Run): Map<string, string> {
  return new Map([
    ...plan.variants.map(
      ({ name, hash, libraries = {} }) =>
        [variantPart(name), JSON.stringify([hash, libraries, builds?.[name]])] as const,
    ),
    ...plan.scenarios.map(({ name, hash }) => [scenarioPart(name), hash] as const),
  ]);
}

export interface Changes {
  /** No later run had another version of these parts of it. By default, of any part. */
  isCurrent(run: Run, parts?: string[]): boolean;
  /** It is no older than the last change, or has all that changed then, as after a change was undone. */
  coversLast(run: Run): boolean;
}

export function changesIn(oldestFirst: readonly Run[]): Changes {
  const newest = new Map<string, string>();
  let last = { index: 0, parts: [] as string[] };
  for (const [index, run] of oldestFirst.entries()) {
    const own = [...partsOf(run)];
    const parts = own.filter(([part, hash]) => (newest.get(part) ?? hash) !== hash).map(([part]) => part);
    if (parts.length > 0) last = { index, parts };
    for (const [part, hash] of own) newest.set(part, hash);
  }
  return {
    isCurrent(run, parts) {
      const own = partsOf(run);
      return (parts ?? [...own.keys()]).every((part) => own.get(part) === newest.get(part));
    },
    coversLast: (run) =>
      oldestFirst.indexOf(run) >= last.index || last.parts.every((part) => partsOf(run).has(part)),
  };
}
