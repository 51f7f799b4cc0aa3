import type { ReactNode } from 'react';
import { changesBetween } from '../../data/changes.ts';
import { variantOf } from '../../data/lookup.ts';
import { Code } from '../ui/Code.tsx';
import { useStudy } from '../Study.tsx';

const nameOf = (file: string): string => file.slice(file.lastIndexOf('/') + 1);

/** What differs between two variants' source files, as they are today. */
export function Diff({ from, to }: { from: string; to: string }): ReactNode {
  const { study } = useStudy();
  const changes = changesBetween(variantOf(study, from).sources, variantOf(study, to).sources, study.files);
  if (changes.length === 0) throw new Error(`Variants "${from}" and "${to}" list the same source.`);
  return changes.map(({ files, patch }) => (
    <Code key={files.join()} language="diff" title={files.map(nameOf).join(' → ')}>
      {patch}
    </Code>
  ));
}
