/** Folded stacks: a line for each stack, its frames joined by semicolons, then a space and its count of samples. */
import { DataError, RESTORE } from './data-error.ts';

export interface Frame {
  name: string;
  /** Samples in this frame and all that it called. */
  value: number;
  children: Frame[];
}

export const ownSamples = ({ value, children }: Frame): number =>
  children.reduce((left, child) => left - child.value, value);

/** Each line's stack and count. Checking a file takes no more than this. */
export function splitStacks(text: string, file: string): [stack: string, samples: number][] {
  const stacks = text.split(/\r?\n/).flatMap((line, index): [string, number][] => {
    if (line === '') return [];
    const gap = line.lastIndexOf(' ');
    const count = line.slice(gap + 1);
    if (gap < 1 || !/^\d+$/.test(count))
      throw new DataError(file, index + 1, 'a stack must end with a space and its count of samples', RESTORE);
    return [[line.slice(0, gap), Number(count)]];
  });
  if (stacks.every(([, samples]) => samples === 0))
    throw new DataError(file, undefined, 'there is no sample', RESTORE);
  return stacks;
}

export function parseStacks(text: string, file: string): Frame {
  const root: Frame = { name: 'all', value: 0, children: [] };
  for (const [stack, samples] of splitStacks(text, file)) {
    let frame = root;
    root.value += samples;
    for (const name of stack.split(';')) {
      let child = frame.children.find((each) => each.name === name);
      if (!child) frame.children.push((child = { name, value: 0, children: [] }));
      child.value += samples;
      frame = child;
    }
  }
  return root;
}

export function formatStacks(root: Frame): string {
  const linesOf = (frame: Frame, callers: string): string[] => [
    ...(ownSamples(frame) > 0 ? [`${callers}${frame.name} ${ownSamples(frame)}\n`] : []),
    ...frame.children.flatMap((child) => linesOf(child, `${callers}${frame.name};`)),
  ];
  return root.children.flatMap((child) => linesOf(child, '')).join('');
}
