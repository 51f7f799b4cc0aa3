/**
 * The values that the lab has handed to a program, and their removal from what a program prints.
 * site/docs/reference/secrets.md has the rules.
 */

export const MASK = '…';

/** A shorter value is found everywhere by chance. */
const SHORTEST = 4;
/** A word or a line this long is masked by itself too, as the token in "Bearer <token>". */
const DISTINCTIVE = 8;
/** Ends an excerpt that the generator has cut. */
const CUT = '...';

/** A program that dumps its own configuration prints a password that the lab never saw. */
const LABELLED = /(?<=password[:=])[^\s,;&"'})]+/gi;

const secrets = new Set<string>();

export function addSecrets(values: Iterable<string>): void {
  for (const value of values) if (value.length >= SHORTEST) secrets.add(value);
}

/** As it is, as a request carries it, and as the generator quotes bytes. */
function spellingsOf(secret: string): string[] {
  if (/^[\w.-]+$/.test(secret)) return [secret];
  const parts = [secret, ...secret.split(/\s+/).filter(({ length }) => length >= DISTINCTIVE)];
  const sent = parts.flatMap((part) => [
    part,
    JSON.stringify(part).slice(1, -1),
    encodeURIComponent(Buffer.from(part).toString()),
  ]);
  const quoted = (text: string): string =>
    Buffer.from(text)
      .toString('latin1')
      .replace(/["'\\]/g, '\\$&')
      .replace(/[\x80-\xff]/g, (byte) => `\\x${byte.charCodeAt(0).toString(16)}`);
  return [...sent, ...sent.map(quoted)];
}

/** Where it stands whole, and what is left of it at the start of a log's tail or at the end of an excerpt. */
function* placesOf(spelling: string, text: string): Generator<[start: number, end: number]> {
  const [head, tail] = [spelling.slice(0, SHORTEST), spelling.slice(-SHORTEST)];
  for (let at = text.indexOf(head); at >= 0; at = text.indexOf(head, at + 1)) {
    const cutAt = text.indexOf(CUT, at + SHORTEST);
    if (text.startsWith(spelling, at)) yield [at, at + spelling.length];
    else if (cutAt > 0 && spelling.startsWith(text.slice(at, cutAt))) yield [at, cutAt];
  }
  const end = text.lastIndexOf(tail, spelling.length) + SHORTEST;
  if (end >= SHORTEST && spelling.endsWith(text.slice(0, end))) yield [0, end];
}

/** For a program's own words, and never the lab's, in which a figure could equal a secret by chance. */
export function maskOutput(text: string): string {
  const isHidden = new Uint8Array(text.length);
  for (const secret of secrets)
    for (const spelling of spellingsOf(secret))
      for (const place of placesOf(spelling, text)) isHidden.fill(1, ...place);
  const masked = text.replace(/./gs, (char, at: number) =>
    !isHidden[at] ? char : isHidden[at - 1] ? '' : MASK,
  );
  return masked.replace(LABELLED, MASK);
}
