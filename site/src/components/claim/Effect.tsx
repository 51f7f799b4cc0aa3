import type { ReactNode } from 'react';
import { type HasClaims, claimOf } from '../../data/lookup.ts';
import type { ClaimView, TestView } from '../../data/types.ts';
import shared from '../ui/shared.module.css';
import { NotMeasured } from '../study/Figure.tsx';
import { useClaims } from '../Study.tsx';

export interface EffectPlace {
  claim: string;
  /** Its `name` in the manifest, or its position from 0. By default, the first. */
  test?: string | number;
  /** Named likewise: that control's repeat of the test. */
  control?: string | number;
}

interface EffectProps extends EffectPlace {
  interval?: boolean;
  /** As "76% higher" or "4.1 times as high", without its interval. */
  words?: boolean;
  /** The same effect in the original author's figures. */
  original?: boolean;
}

function pick<T extends { name?: string }>(list: T[], key: string | number): T | undefined {
  return list.find(({ name }, index) => name === key || String(index) === String(key));
}

function testOf(claim: ClaimView, { test = 0, control }: EffectPlace): TestView | undefined {
  const own = pick(claim.tests, test);
  if (control === undefined || !own) return own;
  return pick(claim.controls, control)?.tests.find(({ repeats }) => claim.tests[repeats] === own);
}

/** A test as today's manifest declares it, and as the run measured it, wherever it stood in the claim then. */
export function testsAt(
  study: HasClaims & { name: string },
  run: HasClaims | undefined,
  place: EffectPlace,
): { declared: TestView; measured?: TestView } {
  const { claim, test = 0, control } = place;
  const declared = testOf(claimOf(study, undefined, claim), place);
  if (!declared) {
    const where = control === undefined ? '' : ` in control ${control}`;
    throw new Error(
      `Claim "${claim}" has no test ${test}${where}. Give a name from the manifest, or count from 0.`,
    );
  }
  const { tests, controls } = claimOf(study, run, claim);
  const measured = [...tests, ...controls.flatMap((each) => each.tests)].find(
    ({ id, effect }) => id === declared.id && effect !== undefined,
  );
  return { declared, measured };
}

/** The size of a claim's effect, inside a sentence. */
export function Effect({
  interval = true,
  original = false,
  words = false,
  ...place
}: EffectProps): ReactNode {
  const { study, run } = useClaims();
  const { declared, measured } = testsAt(study, run, place);
  if (original) return declared.originalEffect ?? <em className={shared.muted}>not published</em>;
  if (words) return measured?.found?.change?.words ?? <NotMeasured />;
  return (interval ? measured?.effect : measured?.shortEffect) ?? <NotMeasured />;
}

/** A test's own figures, inside a sentence: "395 req/s against 200 req/s". */
export function Found(place: EffectPlace): ReactNode {
  const { study, run } = useClaims();
  const { id, found } = testsAt(study, run, place).measured ?? {};
  return found ? <span data-cells={id}>{found.amounts}</span> : <NotMeasured />;
}
