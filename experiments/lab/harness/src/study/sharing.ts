/** What a run may store of a study that is not bundled, and so is its owner's. */
import type { Plan } from '#analysis';
import { privateHash } from './identity.ts';

/** Leaves names, figures and prose. No verdict, table or chart reads the rest. */
export function withoutSettings(plan: Plan): Plan {
  return {
    ...plan,
    services: undefined,
    values: undefined,
    scenarios: plan.scenarios.map((scenario) => ({
      ...scenario,
      timing: undefined,
      cells: scenario.cells.map((cell) => ({ ...cell, settings: undefined })),
    })),
    passes: plan.passes?.map((pass) => ({ ...pass, variants: pass.variants.map(({ name }) => ({ name })) })),
  };
}

/** Otherwise a short password in the manifest could be found by trying. */
export function withSaltedHashes(plan: Plan): Plan {
  const salted = <T extends { hash: string }>(part: T): T => ({ ...part, hash: privateHash(part.hash) });
  return { ...plan, variants: plan.variants.map(salted), scenarios: plan.scenarios.map(salted) };
}
