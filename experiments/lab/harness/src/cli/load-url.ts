/** The URLs of a call of `load`, which may hold placeholders. */
import { UsageError } from '../errors.ts';

const ENCODED_PLACEHOLDER = /(%7B|\{){2,3}(%20)*[\w-]+(%20)*(%7D|\}){2,3}/g;

/** Refuses the parts that would never reach the server as they were meant. */
export function checkUrlText(text: string): void {
  if (/^\w+:\/\/[^/?]*\{\{/.test(text))
    throw new UsageError("A URL's host cannot hold a value. For a whole path, write http://host/{{{path}}}.");
  if (text.includes('#'))
    throw new UsageError('What follows "#" in a URL is never sent. Leave it out, or write "#" as %23.');
}

/** Parsing has percent-encoded the braces and spaces of the placeholders in `text`. */
export function targetOf({ pathname, search }: URL, text: string): string {
  const target = pathname + search;
  return text.includes('{{') ? target.replace(ENCODED_PLACEHOLDER, (each) => decodeURI(each)) : target;
}
