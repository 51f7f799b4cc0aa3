/** What a program printed, without what names a machine or its user. A run of a public study stores it so. */
import os from 'node:os';
import { isIP } from 'node:net';
import { stripVTControlCharacters } from 'node:util';
import { printable } from '#analysis';
import { MASK } from './secrets.ts';

/** A folder's name may have spaces, if more of the path follows it. */
const FOLDERS =
  /(?:file:\/*|(?<![\w/…<.)\]}*-])(?<!:(?=\/\/))~?)\/(?:[^\s/'",:()]+(?: [^\s/'",:()]+){0,2}\/)+/g;
const ADDRESS = /(?<![\w.])(?:\d+(?:\.\d+){3}|(?=[a-f:]*\d)[\da-f]*(?::[\da-f]*){2,7})(?![\w]|\.\d)/g;
const LOOPBACK = /^(localhost|127\.[\d.]+|0\.0\.0\.0|::1)$/;
/** A shorter value of a variable is a switch or a count. */
const SHORTEST_VARIABLE = 8;

const names = new Set([os.hostname(), os.hostname().split('.')[0]!, process.env.USER ?? '']);

/** The names of another host of the run, and of its user. */
export function hideNames(...more: string[]): void {
  for (const name of more) names.add(name);
}

function ownValues(): RegExp {
  // Builds and checks inherit the whole environment.
  const variables = Object.values(process.env).filter((value = '') => value.length >= SHORTEST_VARIABLE);
  const choices = [...names, ...(variables as string[])]
    .filter((value) => value !== '' && value !== 'root' && !LOOPBACK.test(value))
    .sort((a, b) => b.length - a.length)
    .map((value) => value.replace(/\W/g, '\\$&'));
  return new RegExp(`(?<![\\w-])(?:${choices.join('|') || '(?!)'})(?![\\w-])`, 'g');
}

export function anonymous(output: string): string {
  const text = stripVTControlCharacters(output)
    .replace(FOLDERS, `${MASK}/`)
    .replace(ownValues(), MASK)
    .replace(ADDRESS, (address) => (isIP(address) && !LOOPBACK.test(address) ? MASK : address));
  return printable(text);
}
