/** curl's options, so that a copied call either works or is told what to give instead. */
import { type Command, Option } from 'commander';
import { METHODS } from '../study/schema.ts';
import type { DataPart } from './load-body.ts';
import { choice, repeated } from './options.ts';

const REFUSED: [flags: string[], advice: string][] = [
  [
    ['-L, --location'],
    'load follows no redirect: leave it out. Give the final URL, or --expect-status 302 to measure the redirect.',
  ],
  [['--url'], 'Give the URL by itself.'],
  [['-I, --head'], 'Give --method HEAD.'],
  [['-G, --get'], 'Put the query in the URL.'],
  [['-A, --user-agent'], "Give -H 'User-Agent: name'."],
  [['-e, --referer'], "Give -H 'Referer: URL'."],
  [['--oauth2-bearer'], "Give -H 'Authorization: Bearer TOKEN'."],
  [
    ['--json'],
    "Give --body and -H 'Content-Type: application/json'. For results in JSON, give --format json.",
  ],
  [['--data-urlencode'], 'Encode the text yourself, and give it with --data-raw.'],
  [
    ['-F, --form', '--form-string'],
    'Give the whole multipart body with --body-file, and its Content-Type with -H.',
  ],
  [['-T, --upload-file'], 'Give --method PUT and --body-file.'],
  [['-m, --max-time', '--connect-timeout'], 'Give --timeout.'],
  [['--http1.1'], 'That is the default: leave it out.'],
  [['--http2', '--http2-prior-knowledge'], 'Give --protocol h2.'],
  [['--resolve', '--connect-to'], "Put the address in the URL, and give -H 'Host: name'."],
  [['-x, --proxy'], 'load uses no proxy.'],
  [['-E, --cert', '--key'], 'load cannot send a client certificate.'],
  [['-g, --globoff'], 'load expands no ranges in a URL: leave it out.'],
  [
    ['-s, --silent', '-S, --show-error', '-v, --verbose', '-i, --include', '-o, --output', '-f, --fail'],
    'load checks the replies, and shows only figures: leave it out.',
  ],
];

/** Its value is stored under `key`, as that of another option is. */
const sharing = (key: string, option: Option): Option => Object.assign(option, { attributeName: () => key });

function dataOption(flags: string, about: string): Option {
  const option = new Option(flags, about).conflicts(['body', 'bodyFile']);
  const flag = option.long as DataPart['flag'];
  return sharing(
    'data',
    option.argParser((text, earlier: DataPart[] = []) => [...earlier, { flag, text }]),
  );
}

export function addCurlOptions(command: Command): void {
  command
    .addOption(sharing('method', choice('--request <method>', '', METHODS).hideHelp()))
    .addOption(dataOption('-d, --data <text>', 'a form, or @FILE without its line breaks, as in curl'))
    .addOption(dataOption('--data-raw <text>', 'the same, where @ is plain text'))
    .addOption(dataOption('--data-binary <text>', 'the same, where @FILE goes as it is'))
    .option('-b, --cookie <pairs>', '"name=value; other=value", as in curl', repeated)
    .option('-u, --user <name:password>', 'basic authentication, as in curl')
    .option('--compressed', 'ask for a compressed reply, as in curl');
  for (const [all, advice] of REFUSED) {
    for (const option of all.map((flags) => new Option(flags).hideHelp())) {
      const refuse = (): never => command.error(`error: '${option.flags}' is an option of curl. ${advice}`);
      command.addOption(option).on(`option:${option.name()}`, refuse);
    }
  }
}
