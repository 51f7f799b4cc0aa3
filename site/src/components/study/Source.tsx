import type { ReactNode } from 'react';
import { variantOf } from '../../data/lookup.ts';
import { useStudy } from '../Study.tsx';
import { Code } from '../ui/Code.tsx';
import styles from './Source.module.css';

/** Where Prism's name for a language is not its file extension. */
const LANGUAGES: Record<string, string> = {
  rs: 'rust',
  kt: 'kotlin',
  proto: 'protobuf',
  sh: 'bash',
  mjs: 'js',
};

function languageOf(file: string): string {
  const extension = file.slice(file.lastIndexOf('.') + 1);
  return LANGUAGES[extension] ?? extension;
}

/** A variant's files as they are today. */
export function Source({ variant }: { variant: string }): ReactNode {
  const { study, run } = useStudy();
  const { sources, label } = variantOf(study, variant);
  const changed = run?.series.some((series) => series.variant === variant && series.changed);
  return (
    <details className={styles.source}>
      <summary>
        Source of <code>{variant}</code>
        {label !== variant && `: ${label}`}
        {changed && ' (changed since measured)'}
      </summary>
      {sources.length === 0 && <p>The manifest names no source file for this variant.</p>}
      {study.isExternal && sources.length > 0 && (
        <p>It is beside the study’s manifest: {sources.join(', ')}.</p>
      )}
      {sources
        .filter((file) => file in study.files)
        .map((file) => (
          <Code key={file} language={languageOf(file)} title={`experiments/${study.name}/${file}`}>
            {study.files[file]!}
          </Code>
        ))}
    </details>
  );
}
