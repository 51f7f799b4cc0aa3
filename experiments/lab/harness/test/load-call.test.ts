/** Every part of a call of `load` is either honoured or refused. */
import http from 'node:http';
import path from 'node:path';
import { writeFileSync } from 'node:fs';
import { buffer } from 'node:stream/consumers';
import { Command } from 'commander';
import { beforeAll, expect, test } from 'vitest';
import { type LoadCall, planCall } from '../src/cli/load-call.ts';
import { addLoadOptions } from '../src/cli/load-options.ts';
import { refuseRepeats } from '../src/cli/options.ts';
import { cellTraffic } from '../src/load/traffic.ts';
import { buildGenerator, burst, listen, send } from './protocol-servers.ts';
import { makeStudy } from './support.ts';

const FORM = 'application/x-www-form-urlencoded';
const { dir } = makeStudy({});
const file = (name: string, text: string) => (
  writeFileSync(path.join(dir, name), text),
  path.join(dir, name)
);
const CSV = file('d.csv', 'user;price;path;json;on\na b;12,5;/items/é 1?q=a%26b;"{""a"":1}";TRUE\n');
const value = (...names: string[]) => names.flatMap((name) => ['--value', `${name}=csv:${CSV}`]);
const LINES = file('lines.txt', 'a=1\r\nb={{user}}\n');

beforeAll(buildGenerator);

function plan(target: string, args: string[]): LoadCall {
  const command = new Command().exitOverride().configureOutput({ outputError: () => undefined });
  let call: LoadCall;
  refuseRepeats(addLoadOptions(command).action((urls, options) => void (call = planCall(urls, options))));
  command.parse([`http://localhost${target}`, '--users', '1', '--duration', '1', ...args], { from: 'user' });
  return call!;
}

/** What a server gets of the call. */
async function received(target: string, args: string[]) {
  let seen = {};
  const server = http.createServer(async (request, reply) => {
    const { method, url, headers } = request;
    seen = { method, url, ...headers, body: String(await buffer(request)) };
    reply.end();
  });
  const address = await listen(server);
  const { requests, values } = cellTraffic(plan(target, args).cells[0]!, [address], 1);
  expect((await send(address, { requests, values, load: burst(1) })).ok).toBe(1);
  return seen as Record<string, string>;
}

test.each<[string, string[], Record<string, string | undefined>]>([
  ['/', ['--data-raw', '@a=1'], { method: 'POST', body: '@a=1', 'content-type': FORM }],
  ['/', ['-d', 'a=1', '--data-raw', 'b=2', '--data', 'c=3'], { body: 'a=1&b=2&c=3' }],
  ['/', ['-d', `@${LINES}`, ...value('user')], { body: 'a=1b=a%20b' }],
  ['/', ['--data-binary', `@${LINES}`], { body: 'a=1\r\nb={{user}}\n', 'content-type': FORM }],
  ['/', ['-d', 'a', '-H', 'content-type: text/plain'], { 'content-type': 'text/plain' }],
  ['/', ['-d', 'a', '-H', 'Content-Type:'], { 'content-type': undefined }],
  ['/', ['--request', 'PUT', '--body', 'a'], { method: 'PUT', 'content-type': undefined }],
  ['/', ['-b', 'a=1', '-b', 'b=2'], { cookie: 'a=1; b=2' }],
  ['/', ['-u', 'ann:pw'], { authorization: 'Basic YW5uOnB3' }],
  ['/', [], { 'user-agent': 'loadbearing' }],
  ['/', ['-H', 'User-Agent: mine'], { 'user-agent': 'mine' }],
  ['/', ['-H', 'User-Agent:'], { 'user-agent': undefined }],
  ['/u/{{ user }}?q={{ user }}', value('user'), { url: '/u/a%20b?q=a%20b' }],
  ['/', ['--mix', 'a 1 /é/{{ user }}', ...value('user')], { method: 'GET', url: '/%C3%A9/a%20b' }],
  ['/', ['--body-file', LINES, ...value('user')], { body: 'a=1\r\nb=a b\n' }],
  ['/', ['-d', '{"u":"{{user}}"}', ...value('user')], { body: '{"u":"a b"}' }],
  [
    '/',
    ['--body', '[{{price}},{{on}},"{{{price}}}"]', ...value('price', 'on')],
    { body: '[12.5,true,"12,5"]' },
  ],
  ['/', ['--body', '{"x":{{{json}}}}', ...value('json')], { body: '{"x":{"a":1}}' }],
  ['/{{{path}}}', value('path'), { url: '/items/%C3%A9%201?q=a%26b' }],
  ['/', ['--body', '{ a(b: "{{user}}") { user } }', ...value('user')], { body: '{ a(b: "a b") { user } }' }],
])('%s %j is sent as it was meant', async (target, args, expected) => {
  const seen = await received(target, args);
  expect(Object.keys(expected).map((key) => seen[key])).toEqual(Object.values(expected));
});

test.each<[string, string[], string]>([
  ['/', ['--users', '2'], "'--users <n>' is given twice"],
  ['/', ['--body', 'a', '--body', 'b'], "'--body <text>' is given twice"],
  ['/', ['-X', 'PUT', '--request', 'POST'], "cannot be used with option '-X, --method <method>'"],
  ['/', ['--body', 'a', '--data-raw', 'b'], 'cannot be used with'],
  ['/', ['--location'], 'load follows no redirect'],
  ['/', ['-sS'], "'-s, --silent' is an option of curl"],
  ['/', ['--max-time', '5'], 'Give --timeout'],
  ['/', ['-d', '30s'], 'Give --duration 30s'],
  ['/', ['--user', '10'], 'give --users'],
  ['/', ['-u', 'a:b', '-H', 'Authorization: x'], 'which --header gives too'],
  ['/', ['-u', '{{user}}:b', ...value('user')], '--user takes no values'],
  ['/', ['-H', 'Authorization: a', '-H', 'authorization: b'], 'authorization is given twice'],
  ['/', ['--every', '1s'], '--every has no effect here. It is for --burst'],
  ['/', ['--arrivals', 'poisson'], '--arrivals has no effect'],
  ['/', ['--slice', '1s'], '--slice has no effect'],
  ['/', ['--compressed', '--protocol', 'grpc'], '--compressed has no effect'],
  ['/', ['--refusal', '14'], 'needs --protocol grpc'],
  ['/', ['--refusal', '404', '--expect-status', '404'], 'both the right reply and a refusal'],
  ['/', ['--expect-contains', ''], 'it would check nothing'],
  ['/', ['-X', 'PUT', '--mix', 'a 1 GET /'], '--method has no effect'],
  ['/', ['--body', 'x', '--mix', 'a 1 / y'], 'The body has no effect'],
  ['/', ['--protocol', 'grpc', '--mix', 'a 1 GET /'], 'always a POST'],
  ['/?q=a#b', [], 'is never sent'],
  ['.{{user}}/', value('user'), 'host cannot hold a value'],
  ['/{{user}}', [], '{{user}}, which no --value declares'],
  ['/', ['-H', 'X-User: {{user}}'], '{{user}}, which no --value declares'],
  ['/{{usr}}', value('user'), 'Did you mean "user"?'],
  ['/{user}', value('user'), '{user}, which would be sent as it is. Write {{user}}'],
  ['/{{user}}', ['--body', '${User}', ...value('user')], '{User}, which would be sent as it is'],
  ['/{{user}}', ['-H', 'X-User: {{user}', ...value('user')], '{{user}, which would be sent as it is'],
  ['/:user', value('user'), 'No request uses --value user'],
  ['/', ['--body', '[{{n}}]', '--value', `n=csv:${file('n.csv', 'n\n"1,5"\n')}`], 'n.csv:2: n is "1,5"'],
])('%s %j is refused', (target, args, cause) => {
  expect(() => plan(target, args)).toThrow(cause);
});
