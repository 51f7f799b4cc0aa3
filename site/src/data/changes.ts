import { structuredPatch } from 'diff';

export interface Change {
  /** The old file and the new, or the one that only one side has. */
  files: string[];
  patch: string;
}

const CONTEXT_LINES = 2;

/** Files on both sides are left out, and the others are paired in their order. */
export function changesBetween(before: string[], after: string[], texts: Record<string, string>): Change[] {
  const gone = before.filter((file) => !after.includes(file));
  const added = after.filter((file) => !before.includes(file));
  const textOf = (file: string | undefined): string => (file === undefined ? '' : texts[file]!);
  return Array.from({ length: Math.max(gone.length, added.length) }, (_, index) => {
    const [from, to] = [gone[index], added[index]];
    const { hunks } = structuredPatch('', '', textOf(from), textOf(to), '', '', { context: CONTEXT_LINES });
    return {
      files: [from, to].filter((file) => file !== undefined),
      patch: hunks.map(({ lines }) => lines.join('\n')).join('\n ⋮\n'),
    };
  }).filter(({ patch }) => patch !== '');
}
