import type { ReactNode } from 'react';
import { useStudy } from '../Study.tsx';
import styles from './Answer.module.css';

/** What a write-up opens with: the manifest's question, and the advice. */
export function Answer({ children }: { children: ReactNode }): ReactNode {
  return (
    <div className={styles.answer} data-answer>
      <p className={styles.question}>{useStudy().study.question}</p>
      {children}
    </div>
  );
}
