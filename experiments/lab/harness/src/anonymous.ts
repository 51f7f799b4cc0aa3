/** What a program printed, made fit to publish: without secrets, and without what names a machine or its user. */
import os from 'node:os';
import { isIP } from 'node:net';
import { stripVTControlCharacters } from 'node:util';
import { printable } from '#analysis';
import { MASK } from './secret-forms.ts';
import { maskOutput } from './secrets.ts';

/** A folder's name may have spaces, if more of the path follows it. */
const FOLDERS =
  /(?:file:\/*|(?<![\w/…<.)\]}*-])(?<!:(?=\/\/))~?)\/(?:[^\s/'",:()]+(?: [^\s/'",:()]+){0,2}\/)+/g;
const HOME = /(?<=\/(?:home|Users))\/[\w.-]+/g;
const HOSTS = [
  /(?<=:\/\/(?:[^\s/]*@)?)[\w.-]+(?![^\s/]*@)/g,
  /(?<=(?:ENOTFOUND|EAI_AGAIN|ECONNREFUSED|ETIMEDOUT|UnknownHostException:|\bhost(?:name)?(?:=|: | name | (?=["'])))\s?["']?)[\w.-]+/gi,
  /[\w.-]+(?=\/(?:<unresolved>|…:\d))/g,
  /(?<=\b(?:to|at|on|refused:) )[a-z][\w-]*(?=:\d{2,5}\b(?!:))/g,
  // Not java.net.Socket, which goes on.
  /(?<![\w.-])(?:[a-z\d-]+\.)+(?:com|net|org|io|dev|cloud|internal|intranet|local|lan|corp|home|svc|example|invalid)(?![\w(-]|\.\w)/g,
];
const ADDRESS = /(?<![\w.])(?:\d+(?:\.\d+){3}|(?=[a-f:]*\d)[\da-f]*(?::[\da-f]*){2,7})(?![\w]|\.\d)/g;
const LOOPBACK = /^(localhost|127\.[\d.]+|0\.0\.0\.0|::1)$/;

const otherNames = new Set<string>();

/** The names of another host of the run, and of its user. */
export function hideNames(...names: string[]): void {
  for (const name of names) otherNames.add(name);
}

function ownNames(): RegExp {
  const host = os.hostname();
  const names = [host, host.split('.')[0]!, process.env.USER ?? '', ...otherNames].filter(
    (name) => name !== '' && name !== 'root' && !LOOPBACK.test(name),
  );
  const choices = names.map((name) => name.replace(/\W/g, '\\$&')).join('|') || '(?!)';
  return new RegExp(`(?<![\\w-])(?:${choices})(?![\\w-])`, 'g');
}

export function anonymous(output: string): string {
  const hide = (host: string): string => (LOOPBACK.test(host) ? host : MASK);
  const text = maskOutput(stripVTControlCharacters(output))
    .replace(HOME, `/${MASK}`)
    .replace(FOLDERS, `${MASK}/`)
    .replace(ADDRESS, (address) => (isIP(address) ? hide(address) : address));
  return printable(HOSTS.reduce((rest, host) => rest.replace(host, hide), text).replace(ownNames(), MASK));
}
