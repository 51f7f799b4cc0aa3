/** Values that vary from one request to the next. */
import path from 'node:path';
import { readFileSync, readdirSync, writeFileSync } from 'node:fs';
import fc from 'fast-check';
import { describe, expect, test, vi } from 'vitest';
import { Varying } from '../src/load/varying.ts';
import { syntaxOf } from '../src/study/placeholders.ts';
import { readPool } from '../src/study/values.ts';
import { shopStudy } from './shop-study.ts';
import { cli, makeStudy, startCli } from './support.ts';

const AWKWARD = [
  'say "hi"',
  'a/b?c#d&e=f%',
  'two\r\nx-injected: lines',
  'back\\slash',
  '김 é',
  '{{id}}',
  '007',
  '12',
];
const csvOf = (cells: string[]) =>
  `row,Full Name\n${cells.map((cell, row) => `${row},"${cell.replaceAll('"', '""')}"`).join('\n')}\n`;

test('a value stays a value in a path, a header and a JSON body', async () => {
  const request = {
    path: '/echo/{{name}}?row={{row}}',
    headers: { 'x-name': '{{name}}', 'content-type': 'application/json' },
    body: '{"quoted":"<{{name}}>","bare":{{name}},"id":{{id}},"key":{{key}}}',
    expect: { contains: '"quoted":"<{{name}}>"' },
  };
  const values = {
    name: { csv: 'users.csv', column: 'Full Name' },
    row: { csv: 'users.csv' },
    id: { random: { from: 5, to: 7 } },
    key: { uuid: true },
  };
  const study = shopStudy({ request }, { values });
  writeFileSync(path.join(study.dir, 'users.csv'), csvOf(AWKWARD));
  const { status, stderr } = await study.run();
  expect(status, stderr).toBe(0);

  const seen = study.seen().map(({ url, headers, body }) => {
    const { pathname, searchParams } = new URL(url, 'http://x');
    const name = AWKWARD[Number(searchParams.get('row'))]!.replace('\r', '');
    expect(pathname.split('/').map(decodeURIComponent)).toEqual(['', 'echo', name]);
    expect(Buffer.from(headers['x-name']!, 'latin1').toString()).toBe(name.replace('\n', '%0A'));
    expect(headers).not.toHaveProperty('x-injected');
    const json = JSON.parse(body);
    expect(json).toMatchObject({ quoted: `<${name}>`, bare: name === '12' ? 12 : name });
    expect(json.key).toMatch(/^[\da-f]{8}-[\da-f]{4}-4[\da-f]{3}-[89ab][\da-f]{3}-[\da-f]{12}$/);
    return json;
  });
  const distinct = (key: string) => [...new Set(seen.map((json) => json[key]))];
  expect(distinct('quoted')).toHaveLength(AWKWARD.length);
  expect(distinct('id').sort()).toEqual([5, 6, 7]);
  expect(distinct('key')).toHaveLength(seen.length);
});

test('any text survives being put into JSON, a form or a URL', () => {
  const filled = (template: string, value: string, type?: string) => {
    const varying = new Varying(new Map([['v', { kind: 'column', table: 'v', cells: [value] }]]));
    const pieces = [varying.text(template, syntaxOf(template, type))].flat();
    const cellOf = (index: number) => (varying.values[index] as { cells: string[] }).cells[0];
    return pieces.map((piece) => (typeof piece === 'number' ? cellOf(piece) : piece)).join('');
  };
  const survives = (value: string) => {
    const json = JSON.parse(filled('{"a\\"":"{{v}}","b":[{{ v }}]}', value));
    expect([json['a"'], json.b.length]).toEqual([value, 1]);
    const form = new URLSearchParams(filled('a={{v}}&b=1', value, 'application/x-www-form-urlencoded'));
    expect([...form]).toEqual([
      ['a', value],
      ['b', '1'],
    ]);
    expect(filled('<a b="{{v}}"/>', value, 'text/xml')).toMatch(/^<a b="[^<>"]*"\/>$/);
    expect(filled('{{v}}', value)).toBe(value);
    expect(filled('[{{{v}}}]', value)).toBe(`[${value}]`);
  };
  fc.assert(fc.property(fc.oneof(fc.json(), fc.string({ unit: 'binary' })), survives), { seed: 1 });
});

test('without "values", double braces are sent as they are', async () => {
  const study = shopStudy({ request: { path: '/echo', body: '{{name}}', expect: { body: '{{name}}' } } });
  expect((await study.run('--profile', 'smoke')).status).toBe(0);
  expect(study.seen()[0]!.body).toBe('{{name}}');
});

test('what comes from the environment or a command is sent, and neither shown nor stored', async () => {
  const values = { tenant: { env: 'SHOP_TENANT' }, pass: { command: 'cat ../passes' } };
  const request = { path: '/echo', body: '{{tenant}} {{pass}}', expect: { body: 'never' } };
  const study = shopStudy({ request }, { values });
  writeFileSync(path.join(study.home, 'passes'), 'first-opensesame\r\nsecond-opensesame\r\n');
  const args = ['run', study.file, '--out', study.out];
  const { status, stdout, stderr } = await startCli(args, { SHOP_TENANT: 'acme-umbrella' }).done;

  expect(status).toBe(1);
  expect(study.seen()[0]!.body).toMatch(/^acme-umbrella (first|second)-opensesame$/);
  const { dir } = study.runs()[0]!;
  const stored = readdirSync(dir).map((file) => readFileSync(path.join(dir, file), 'utf8'));
  expect(stderr).toContain('expected "never"');
  expect([stdout, stderr, ...stored].join()).not.toMatch(/umbrella|opensesame/);
});

test('what a command says beside its values is shown', () => {
  const note = vi.spyOn(console, 'error').mockImplementation(() => undefined);
  const command = '(echo first-token; echo second login failed >&2; exit 7) | cat';
  expect(readPool('token', { command }, '.')).toMatchObject({ cells: ['first-token'] });
  expect(note.mock.calls).toEqual([['The command of value "token" said: second login failed']]);
  note.mockRestore();
});

describe('a wrong value is refused before anything starts', () => {
  const manifest = (value: string, path = '/{{id}}', weight = '1') => `title: x
question: x
values:
  id: ${value}
defaults:
  start: node server.mjs
  passEnv: [PIDS]
  mix:
    only:
      weight: ${weight}
      path: ${path}
      expect: { status: 200 }
variants: { plain: { about: x } }
scenarios: { steady: { about: x, load: { rate: [10] } } }
`;
  test.each([
    [
      manifest('{ uuid: true }', '/{{ids}}'),
      ':11: defaults uses {{ids}}, which "values" does not declare. Did you mean "id"?',
    ],
    [manifest('{ uuid: true }', '/{{}}'), ':11: defaults uses {{}}'],
    [manifest('{ uuid: true }', '/', '0'), /:10: .*a weight must be above 0/],
    [manifest('{ uuid: true }', '/', '-1'), /:10: .*a weight must be above 0/],
    [manifest('{}'), ':4: value "id" needs exactly one of'],
    [manifest('{ random: { from: 2, to: 1 } }'), ':4: value "id": no number lies from 2 to 1.'],
    [manifest('{ env: NO_SUCH_VARIABLE }'), ':4: value "id": the variable NO_SUCH_VARIABLE is not set.'],
    [manifest('{ command: "true" }'), ':4: value "id": its command printed nothing.'],
    [
      manifest('{ command: "echo no login >&2; exit 7" }'),
      ':4: value "id": its command failed with status 7: no login',
    ],
    [manifest('{ command: "(echo no login >&2; exit 7) | cat" }'), 'its command printed nothing: no login'],
    [manifest('{ command: "(echo no login >&2) | echo null" }'), 'its command printed only "null": no login'],
    [manifest('{ csv: gone.csv }'), /:4: value "id": there is no file .*gone.csv/],
    [manifest('{ csv: keys.csv, column: sku }'), /:4: value "id": .*keys.csv:1: there is no column "sku"/],
    [manifest('{ csv: keys.csv }'), /:4: value "id": .*keys.csv:3: id is empty/],
  ])('%#', async (text, cause) => {
    const study = makeStudy(text);
    writeFileSync(path.join(study.dir, 'keys.csv'), 'id,name\n1,a\n,b\n');
    const { status, stderr } = await study.run();
    expect([status, study.pids()]).toEqual([2, []]);
    expect(stderr).toMatch(cause);
  });

  test('but validate runs no command', async () => {
    expect((await cli('validate', makeStudy(manifest('{ command: exit 7 }')).file)).status).toBe(0);
  });
});

test.each([
  ['a BOM and CRLF', '\uFEFFid,name\r\n1,"Kim, Ann"\r\n2,é\r\n'],
  ['semicolons, and spare rows and columns', 'sep=;\nID;Name;\n1;Kim, Ann;\n2;é;\n;;\n'],
  ['tabs and no last line break', 'name\tid\nKim, Ann\t1\né\t2'],
])('a CSV file with %s reads the same', (_, text) => {
  const { dir } = makeStudy({});
  writeFileSync(path.join(dir, 'users.csv'), text);
  expect(readPool('name', { csv: 'users.csv' }, dir)).toMatchObject({ cells: ['Kim, Ann', 'é'] });
});
