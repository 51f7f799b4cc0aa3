/** Every key of a manifest's requests and load is either honoured or refused, with its line. */
import { expect, test } from 'vitest';
import { loadStudy } from '../src/study/catalog.ts';
import { requestsOf } from '../src/study/settings.ts';
import { makeStudy } from './support.ts';

const MANIFEST = `title: x
question: x
values: { id: { uuid: true } }
defaults:
  start: node server.mjs
  request:
    path: /{{id}}
    headers: { accept: a }
    expect: { body: ok }
variants:
  plain: { about: x }
scenarios:
  steady: { about: x, load: { rate: [10] } }
`;
const withSetting = (line: string): [string, string] => ['  request:', `  ${line}\n  request:`];

test.each([
  ['/{{id}}', '/', ':3: no request uses value "id"'],
  ['/{{id}}', '/{id}', ':7: defaults uses {id}, which would be sent as it is. Write {{id}}'],
  ['/{{id}}', '/{{ids}}', ':7: defaults uses {{ids}}, which "values" does not declare'],
  ['values: { id: { uuid: true } }', '', ':7: defaults uses {{id}}, which "values" does not declare'],
  [...withSetting("env: { KEY: '{{id}}' }"), ':6: defaults: {{id}} is filled in only in a request'],
  ['accept: a', 'accept: a, Accept: b', ':8: defaults: the header Accept is given twice'],
  ['accept: a', 'content-length: 0', ':8: defaults: the header content-length follows from the body'],
  ['accept: a', 'accept: "a\\n"', ':8: defaults: the header accept has a line break'],
  ['body: ok', 'body: ok, bodyHex: 6f', ':9: defaults: give either "body" or "bodyHex"'],
  ['body: ok', 'grpcStatus: 0', ':9: defaults: "grpcStatus" is for gRPC'],
  ['body: ok', 'status: 101', ':9: defaults: a final reply has a status of 200 or more'],
  [...withSetting('refusals: [14]'), ':6: defaults: the refusal 14 is for gRPC'],
  ['plain: { about: x', 'plain: { about: x, request: { method: HEAD }', ':11: variant "plain" in scenario'],
  ['about: x }', 'about: x, client: { protocol: grpc }, request: { method: GET } }', 'always a POST'],
  ['about: x }', 'about: x, client: { protocol: h2 }, request: { headers: { upgrade: a } } }', 'HTTP/2'],
  ['rate: [10]', 'rate: [10], everyMs: 5', ':13: scenario "steady": "everyMs" is for "burst"'],
  ['rate: [10]', 'burst: [10], arrivals: even', ':13: scenario "steady": "arrivals" is for "rate"'],
  ['[10] }', '[10] }, sliceMs: 50', ':13: scenario "steady": "sliceMs" is for a closed loop'],
])('%j -> %j is one problem', (from, to, cause) => {
  const load = () => loadStudy(makeStudy(MANIFEST.replace(from, to)).file);
  expect(load).toThrow(cause);
  expect(load).toThrow(/^[^\n]*$/);
});

test('a header replaces one of the same name, in any case', () => {
  const request = { headers: { 'Content-Type': 'a', accept: 'b' } };
  expect(requestsOf({ request, requests: [{ headers: { 'content-type': 'c' } }] })).toEqual([
    { headers: { 'content-type': 'c', accept: 'b' } },
  ]);
});
