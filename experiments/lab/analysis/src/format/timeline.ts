/** timelines.json: running totals and gauges, sampled through each row's window. */
import * as z from 'zod';
import { rowName } from './row-name.ts';

/** Each of `metrics` has a value for each of `time_s`, or null where that sample lacked it. */
const timeline = z
  .object({
    time_s: z.array(z.number().nonnegative()).min(2),
    metrics: z.record(z.string(), z.array(z.number().nullable())),
  })
  .refine(
    ({ time_s, metrics }) => Object.values(metrics).every(({ length }) => length === time_s.length),
    'each metric needs one value for each time',
  );

export const timelinesSchema = z.array(timeline.safeExtend(rowName.shape));

export type Timeline = z.infer<typeof timeline>;
export type RowTimeline = z.infer<typeof timelinesSchema>[number];
