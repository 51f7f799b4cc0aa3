/** The options of `load`. */
import { type Command, InvalidArgumentError, Option } from 'commander';
import { LIMITS } from '../limits.ts';
import { DEFAULT_TURN_MS } from '../method.ts';
import { METHODS, PROTOCOLS, refusalSchema } from '../study/schema.ts';
import { addCurlOptions } from './curl-options.ts';
import { DEFAULT_MAX_RATE } from './load-call.ts';
import { choice, number, onlyFor, repeated, time } from './options.ts';

const seconds = (min: number): ((text: string) => number) => time('s', min, LIMITS.durationS);
const connections = number(1, LIMITS.connections, 'whole number');

function refusals(text: string, earlier: number[] = []): number[] {
  const { data, error } = refusalSchema.safeParse(Number(text));
  if (error)
    throw new InvalidArgumentError('Give an HTTP status from 400 to 599, or a gRPC status from 1 to 16.');
  return [...earlier, data];
}

export function addLoadOptions(command: Command): Command {
  command
    .description('measure your own service; several URLs are interleaved and compared')
    .argument('<url...>')
    .option('--users <n>', 'closed loop: this many requests in flight', connections)
    .option('--rate <n>', 'open loop: this many requests a second', number(0.1, LIMITS.rate))
    .option(
      '--burst <n>',
      'this many requests at once, again and again',
      number(1, LIMITS.burst, 'whole number'),
    )
    .option('--think <time>', 'the mean pause of each of --users between requests', seconds(0.001))
    .option(
      '--require <limit>',
      "such as 'p99<200ms', 'errors<0.1%' or, with several URLs, 'ratio>0.95'; may be repeated. A miss exits with 3",
      repeated,
    )
    .option('--find-rate', 'search for the highest rate that meets --require, starting at any --rate')
    .option(
      '--max-rate <n>',
      `the most that --find-rate offers (default: ${DEFAULT_MAX_RATE})`,
      number(1, LIMITS.rate),
    )
    .option(
      '--duration <time>',
      'of traffic for each URL: 500ms, 10s, 2m, or bare seconds. With --find-rate, of each step (default: 5s)',
      seconds(0.1),
    )
    .option('--timeout <time>', 'for each request (default: 30s)', seconds(0.001))
    .option(
      '--warmup <time>',
      'of unmeasured traffic first (default: 0, or a step of --find-rate)',
      seconds(0),
    )
    .addOption(choice('-X, --method <method>', 'default: GET, or POST with a body', METHODS))
    .option('-H, --header <line>', '"Name: value"; may be repeated', repeated)
    .option('--body <text>', "the request's body")
    .addOption(new Option('--body-file <file>', "the request's body, from a file").conflicts('body'))
    .option(
      '--mix <entry>',
      "'NAME WEIGHT [METHOD] PATH [BODY]': one request of a mix; may be repeated",
      repeated,
    )
    .option(
      '--value <name=source>',
      '{{name}} becomes 1..100, uuid, csv:FILE, env:NAME, command:CMD, or login:CMD for each URL; may be repeated',
      repeated,
    )
    .option('--cacert <file>', "trust these certificates, in place of the system's")
    .addOption(new Option('-k, --insecure', "do not verify the server's certificate").conflicts('cacert'))
    .option(
      '--refusal <status>',
      'count this status as a refusal, and not as a wrong reply; may be repeated',
      refusals,
    )
    .option(
      '--deadline <time>',
      'count the replies that come within it; a bare number is in ms',
      time('ms', 0.001, LIMITS.durationS * 1000),
    )
    .option('--expect-status <code>', 'default: any 2xx', number(200, 599, 'whole number'))
    .option('--expect-body <text>', 'a right reply has exactly this body')
    .option('--expect-contains <text>', 'a right reply has this in its body')
    .addOption(
      choice('--protocol <protocol>', 'grpc takes a bare message as body', PROTOCOLS).default('http1'),
    )
    .option('--connections <n>', 'at most this many (default: --users, or 1024; 1 over HTTP/2)', connections)
    .addOption(choice('--arrivals <kind>', 'how --rate spaces requests', ['even', 'poisson']).default('even'))
    .option('--every <time>', 'between bursts; a bare number is in ms', time('ms', 1, 60_000), 10)
    .option(
      '--slice <time>',
      'the shortest turn that one of several URLs gets; a bare number is in ms',
      time('ms', 10, 60_000),
      DEFAULT_TURN_MS,
    )
    .addOption(
      choice('--format <format>', 'csv has the columns of results.csv', ['text', 'csv', 'json']).default(
        'text',
      ),
    );
  addCurlOptions(command);
  onlyFor(command, '--every', '--burst', ({ burst }) => burst);
  onlyFor(command, '--arrivals', '--rate and --find-rate', ({ rate, findRate }) => rate || findRate);
  onlyFor(
    command,
    '--slice',
    'several URLs, without --find-rate',
    ({ findRate }, urls) => urls[1] && !findRate,
  );
  onlyFor(command, '--compressed', 'HTTP, and not for gRPC', ({ protocol }) => protocol !== 'grpc');
  return command;
}
