import type { ReactNode } from 'react';
import { claimOf } from '../data/lookup.ts';
import type { ClaimView, TestView } from '../data/types.ts';
import { NotMeasured } from './Figure.tsx';
import shared from './shared.module.css';
import { useStudy } from './Study.tsx';

interface EffectProps {
  claim: string;
  /** From 0, in the manifest's order. */
  test?: number;
  /** From 0: that control's repeat of the test. */
  control?: number;
  interval?: boolean;
  /** The same effect in the original author's figures. */
  original?: boolean;
}

function testOf(claim: ClaimView, test: number, control: number | undefined): TestView | undefined {
  if (control === undefined) return claim.tests[test];
  return claim.controls[control]?.tests.find(({ repeats }) => repeats === test);
}

/** The size of a claim's effect, inside a sentence. */
export function Effect({
  claim,
  test = 0,
  control,
  interval = true,
  original = false,
}: EffectProps): ReactNode {
  const { study, run } = useStudy();
  const declared = testOf(claimOf(study, undefined, claim), test, control);
  if (!declared) {
    const place = control === undefined ? '' : ` in control ${control}`;
    throw new Error(`Claim "${claim}" has no test ${test}${place}. Tests and controls count from 0.`);
  }
  if (original) return declared.originalEffect ?? <em className={shared.muted}>not published</em>;
  const measured = testOf(claimOf(study, run, claim), test, control);
  // A run made before the claim was edited may hold another test at this position.
  if (measured?.label !== declared.label) return <NotMeasured />;
  return (interval ? measured.effect : measured.shortEffect) ?? <NotMeasured />;
}
