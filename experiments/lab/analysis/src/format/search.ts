/** searches.json: every step of each row's search for a capacity, which together give its curves against rate. */
import * as z from 'zod';
import { rowName } from './row-name.ts';
import { STATUSES } from './row.ts';

const step = z.object({
  /** Offered, in requests a second. */
  rate: z.number().positive(),
  /** What it missed, in words. Empty where it met every requirement. */
  missed: z.array(z.string()),
  status: z.enum(STATUSES),
  /** As in a row of results.csv. */
  values: z.record(z.string(), z.number().optional()),
  lowerBounds: z.array(z.string()),
});

/** `steps` are in the order of measuring. */
export const searchesSchema = z.array(rowName.extend({ steps: z.array(step).min(1) }));

export type SearchStep = z.infer<typeof step>;
export type RowSearch = z.infer<typeof searchesSchema>[number];
