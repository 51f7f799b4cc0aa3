import path from 'node:path';
import { readFileSync } from 'node:fs';
import { FIXTURES, makeStudy } from './support.ts';

/** A study of fixtures/shop.mjs. `settings` go into its defaults. */
export function shopStudy(settings: object, manifest: object = {}) {
  const study = makeStudy({
    defaults: {
      start: `node ${path.join(FIXTURES, 'shop.mjs')}`,
      env: { SEEN: '../seen' },
      warmup: { minS: 0 },
      request: { path: '/', expect: { body: 'ok' } },
      ...settings,
    },
    ...manifest,
  });
  const seen = (): { url: string; headers: Record<string, string>; body: string }[] =>
    readFileSync(path.join(study.home, 'seen'), 'utf8')
      .trim()
      .split('\n')
      .map((line) => JSON.parse(line));
  return { ...study, seen };
}
