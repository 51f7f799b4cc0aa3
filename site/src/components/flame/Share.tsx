import type { ReactNode } from 'react';
import { requireVariantIn, scenarioOf } from '../../data/lookup.ts';
import { formatShare } from '../../data/words.ts';
import shared from '../ui/shared.module.css';
import { NotMeasured } from '../study/Figure.tsx';
import { useStudy } from '../Study.tsx';

interface ShareProps {
  scenario: string;
  variant: string;
  /** As the flame graph's table names them. Their shares are added. */
  libraries: string[];
}

/** A share of a variant's CPU samples, inside a sentence. */
export function Share({ scenario, variant, libraries }: ShareProps): ReactNode {
  const { study, run } = useStudy();
  requireVariantIn(scenarioOf(study, scenario), variant);
  if (run && !run.profiles) return <em className={shared.muted}>not shown for this run</em>;
  const profile = run?.profiles?.find((each) => each.scenario === scenario && each.variant === variant);
  if (!profile) return <NotMeasured />;
  const share = libraries.reduce((total, library) => total + (profile.shares[library] ?? 0), 0);
  return (
    <span className={shared.number} data-share>
      {formatShare(share)}
    </span>
  );
}
