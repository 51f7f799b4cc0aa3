/** `{{name}}` in a request. */
import type { Request } from './schema.ts';

/** Its group makes `split` give texts and names in turn. */
export const PLACEHOLDER = /\{\{ *([^{}]*?) *\}\}/g;

export function namesIn({ path, headers = {}, body, expect = {} }: Request): string[] {
  return [path, ...Object.values(headers), body, expect.body, expect.contains].flatMap((text = '') =>
    [...text.matchAll(PLACEHOLDER)].map(([, name]) => name!),
  );
}
