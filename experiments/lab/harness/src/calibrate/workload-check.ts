/** What a realistic workload costs the generator. */
import type { Check } from '#analysis';
import type { Load } from '../load/traffic.ts';
import type { Settings } from '../study/schema.ts';
import type { Pool, Values } from '../study/values.ts';
import { type Bench, driveSpecimen, figure, get, withNativeSpecimen } from './bench.ts';
import { CLOSED_LOOP, inPairs, medianOf } from './generator-checks.ts';

const THINKERS: Load = { model: 'users', users: 5000, think_ms: 5000 };

const VALUES: Values = new Map<string, Pool>([
  ['id', { kind: 'random', min: 1, max: 100_000 }],
  ['key', { kind: 'uuid' }],
  [
    'user',
    { kind: 'column', table: 'users', cells: Array.from({ length: 1000 }, (_, row) => `user ${row}`) },
  ],
]);
const MIX: Settings = {
  request: { headers: { 'x-user': '{{user}}' }, expect: { status: 200, body: 'ok' } },
  mix: {
    read: { weight: 60, path: '/ok?id={{id}}' },
    write: {
      weight: 20,
      path: '/echo',
      body: '{"key":"{{key}}","id":{{id}}}',
      expect: { contains: '"{{key}}"' },
    },
    search: { weight: 20, path: '/ok?name={{user}}' },
  },
};

export function workload(bench: Bench): Promise<Omit<Check, 'name'>> {
  const [pairs, seconds, thinkingS] = bench.smoke ? [1, 0.2, 0.2] : [5, 4, 20];
  return withNativeSpecimen(bench, async (server) => {
    const runs = await inPairs(
      pairs,
      () => driveSpecimen(bench, server, [MIX, CLOSED_LOOP, VALUES], seconds),
      () => driveSpecimen(bench, server, [get('/ok'), CLOSED_LOOP], seconds),
    );
    const ratios = runs.map(([mix, plain]) => mix.throughputRps / plain.throughputRps);
    const thinking = await driveSpecimen(bench, server, [MIX, THINKERS, VALUES], thinkingS);
    return {
      title: 'A mix, values and think time',
      method: `Three requests with a number, a UUID and a CSV column in their paths, headers, bodies and expected replies, against one fixed request. The median of ${pairs} pairs of ${seconds} s runs. Then 5,000 users who think for 5 s, for ${thinkingS} s.`,
      figures: [
        medianOf('ratio', 'Peak rate: the mix over the fixed request', ratios, '×', { min: 0.8 }),
        figure('memory', 'Peak memory with 5,000 users', thinking.sample.peakRssMb, 'MB', { max: 100 }),
        figure('rate', 'Their rate, which should be 1,000', thinking.throughputRps, 'req/s'),
      ],
    };
  });
}
