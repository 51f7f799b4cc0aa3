/** What a run may store of its study. Those in this repository are public, and any other is its owner's. */
import path from 'node:path';
import type { Plan } from '#analysis';
import { STUDIES_DIR } from '#store';
import type { Study } from './read.ts';

export const isPublic = ({ dir }: Pick<Study, 'dir'>): boolean => dir.startsWith(STUDIES_DIR + path.sep);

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
