/** How the JSON files of a run name a row of its results.csv. */
import * as z from 'zod';

export const rowName = z.object({
  scenario: z.string(),
  variant: z.string(),
  load: z.number(),
  repetition: z.number().int().positive(),
});
