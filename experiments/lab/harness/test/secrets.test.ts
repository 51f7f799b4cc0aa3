import path from 'node:path';
import { once } from 'node:events';
import { readFileSync, readdirSync, statSync, writeFileSync } from 'node:fs';
import { createServer } from 'node:http';
import type { AddressInfo } from 'node:net';
import { hostname } from 'node:os';
import { describe, expect, onTestFinished, test } from 'vitest';
import { MAX_CAUSE_CHARS, headlines, judge } from '#analysis';
import { filesOf, sampleRun } from '#analysis/fixtures';
import { validateData } from '#store';
import { anonymous } from '../src/anonymous.ts';
import { storableCause } from '../src/campaign/causes.ts';
import { report } from '../src/cli/report.ts';
import { Secrets, maskUrl } from '../src/secrets.ts';
import { findStudies, loadStudy, standardPlan } from '../src/study/catalog.ts';
import { redact, withoutSecrets } from '../src/study/redact.ts';
import { resolve } from '../src/study/resolve.ts';
import { dataFolder, printed } from './data-folder.ts';
import { PATIENT, cli, makeStudy, startCli } from './support.ts';

const hex = (text: string) => Buffer.from(text).toString('hex');

describe('a secret is known by its form', () => {
  /** The secret stands between « and ». */
  test.each([
    'postgres://app:«hunter2»@db:5432/shop?sslmode=require',
    'API_KEYS=«hunter22» KEYS=1000',
    'redis://:«p@ss/w#rd»@cache:6379/0',
    'https://«0a1b2c3d»@errors.example/7',
    'mongodb://a:«one1»@h1,mongodb://b:«two2»@h2',
    'r2dbc:pool:mysql://app:«hunter2»@db/shop?authSource=admin',
    'node s.js --secret \\\n  «x» && npm config set //r/:_authToken «x»',
    '[{"name":"password","value":"«x»"},{"auth":«{"a":{"b":"x"}}»}]',
    'https://hooks.slack.com/services/«T0/B0/x»',
    'app:«hunter2»@tcp(db:3306)/shop',
    'jdbc:mariadb://db/shop?user=app&password=«hunter2»&useSSL=false',
    'jdbc:sqlserver://db;user=app;password=«two words»;encrypt=true',
    'jdbc:oracle:thin:scott/«tiger»@db:1521:orcl',
    "host=db password='«two words»' dbname=shop",
    '/items?api_key=«abc»&page=2&X-Amz-Signature=«0f0f»',
    "curl 'http://db/x?access_token=«abc»' -u ada:«hunter2» -H 'X-Api-Key: «a b»'",
    'curl -H "Authorization: Bearer «abc.def»" -d "{\\"password\\":\\"«hunter2»\\"}"',
    'PGPASSWORD=«hunter2» psql && node s.js --password «x» --token=«a&b» --db-pass "«a b»" --port 1',
    'java -Dspring.datasource.password=«hunter2» -Djavax.net.ssl.keyStorePassword=«x» -jar a.jar',
    'mysql -u app -p«hunter2» shop; redis-cli -a «hunter2» ping',
    '{"user":"ada","password":"«a\\"b»","pin":«1234»,"deep":{"clientSecret": "«x»"},"tokens":«["a"]»}',
    'user=ada&user%5Bpassword%5D=«a%20b»&remember=1',
    '<login><password>«hunter2»</password></login>',
    "{ user: 'ada', password: '«hunter2»' }",
    'rejected «eyJhbGciOiJIUzI1NiJ9.e30.c2ln»',
    // None of these is one.
    'http://db:8080/find?email=a@b.example&author=ada&max_tokens=5',
    'node s.js --password "$DB_PASSWORD" --token-ttl 60 --auth=false --password-file pw.txt --no-auth x',
    'mysql://app:${DB_PASSWORD}@$DB_ADDR/shop',
    'at Auth.check(Auth.java:33) KeyError: 7, Basic authentication failed',
  ])('%s', (marked) => {
    expect(new Secrets().mask(marked.replace(/[«»]/g, ''))).toBe(marked.replace(/«.*?»/g, '…'));
  });

  test('in a URL that `load` prints', () => {
    expect(maskUrl('http://localhost:1/a?token=abc&n=1\x1b')).toBe('http://localhost:1/a?token=…&n=1\\u001b');
  });
});

test('a secret in settings is masked where it is declared, and wherever else it appears', () => {
  const settings = {
    env: { DB_PASS: 'p w&1', COPY: 'is p w&1', TOKEN_TTL: '60', MONKEY: 'yes please' },
    args: ['--password', 'a b', '--token=c d', '--user', 'ada', '--auth', '--fast'],
    request: {
      path: '/a/s3ssion-id/p%20w%261',
      headers: { Cookie: 'sid=s3ssion-id; a=b', Authorization: `Basic ${btoa('ada:letmein')}` },
      body: 'letmein, letmeinside',
      expect: { bodyHex: hex('\0letmein') },
    },
    requests: [
      { bodyHex: hex('{"password":"x"}') },
      { path: '/Auth/Login', bodyHex: '0a01' },
      { bodyHex: '0a01' },
    ],
  };
  expect(redact(settings)).toEqual({
    env: { DB_PASS: '…', COPY: 'is …', TOKEN_TTL: '60', MONKEY: 'yes please' },
    args: ['--password', '…', '--token=…', '--user', 'ada', '--auth', '--fast'],
    request: {
      path: '/a/…/…',
      headers: { Cookie: '…', Authorization: '…' },
      body: '…, letmeinside',
      expect: { bodyHex: '…' },
    },
    requests: [{ bodyHex: '…' }, { path: '/Auth/Login', bodyHex: '…' }, { bodyHex: '0a01' }],
  });
});

test('what is left of a secret that was cut is masked too', () => {
  const secrets = new Secrets();
  secrets.add('correct-horse-battery');
  expect(secrets.mask('body "got correct-ho..." (99 bytes)\n  | se-battery was sent')).toBe(
    'body "got …..." (99 bytes)\n  | … was sent',
  );
});

test('nothing of the bundled studies is masked', () => {
  for (const study of findStudies(['all'])) {
    expect(withoutSecrets(study.manifest.variants)).toEqual(study.manifest.variants);
    const { plan } = resolve(study, { profile: 'original' }, 2);
    expect(JSON.stringify(plan), study.name).not.toMatch(/…(?!\/)/);
  }
});

test('no hash depends on a secret, so none can be tried against it', () => {
  const planWith = (secret: string, pool: string) => {
    const variants = {
      plain: { about: 'x', env: { DATABASE_URL: `mysql://app:${secret}@db/x?pool=${pool}` } },
    };
    const scenarios = { steady: { about: `With ${secret}.`, load: { rate: [1] }, args: [secret] } };
    return standardPlan(loadStudy(makeStudy({ variants, scenarios }).file));
  };
  expect(planWith('hunter2', '1')).toEqual(planWith('letmein', '1'));
  expect(planWith('hunter2', '1').variants[0]!.hash).not.toBe(planWith('hunter2', '2').variants[0]!.hash);
});

test.each([
  ['at run (file:///home/ada/my app/server.mjs:3:9)', 'at run (…/server.mjs:3:9)'],
  ['File "/srv/shop/app.py", line 3', 'File "…/app.py", line 3'],
  ['getaddrinfo ENOTFOUND db-7; 10.1.2.3:5432, [fd00::7]', 'getaddrinfo ENOTFOUND …; …:5432, […]'],
  ['cwd=/home/ada, no connection to db-7:5432, db-7/10.1.2.3:1', 'cwd=…/…, no connection to …:5432, …/…:1'],
  ['no route to db.corp.internal or http://billing:80', 'no route to … or http://…:80'],
  [`\x1b[31mon ${hostname()}\x1b[0m \x08`, `on ${hostname() === 'localhost' ? 'localhost' : '…'} \\u0008`],
  ...['12:30:45 java.net.SocketException at java.base/java.io.File.x(File.java:1), 127.0.0.1:80'].map(
    (same) => [same, same],
  ),
])('a stored log names no machine: %j', (line, stored) => {
  expect(anonymous(line)).toBe(stored);
});

test('a long cause keeps its sentence and its error, and loses stack frames', () => {
  const frames = Array(19).fill(`  |     at ${'deep.'.repeat(100)}`);
  const cause = storableCause(['It ended.', '  | Error: pool exhausted', ...frames].join('\n'));
  expect(cause).toMatch(/^It ended\.\n {2}\| Error: pool exhausted\n/);
  expect(cause.length).toBeLessThanOrEqual(MAX_CAUSE_CHARS);
  expect(storableCause(cause)).toBe(cause);
});

test('a run stores why variants failed, and neither it nor its journal holds a secret', async () => {
  const study = makeStudy({
    services: { cache: { redis: {} } },
    defaults: {
      start: 'node leaky.mjs --password zq-argument',
      env: { DATABASE_URL: 'postgres://app:zq-url@db/x' },
      passEnv: ['LICENCE'],
      jvm: { flags: ['-Ddb.password=zq-flag'] },
      warmup: { minS: 0, maxS: 1 },
      request: { path: '/?key=zq-query', body: '{"password":"zq-body"}', expect: { body: 'ok' } },
    },
    variants: {
      dies: { about: 'x', env: { MODE: 'dies' }, services: { cache: null } },
      refuses: { about: 'x', env: { MODE: 'refuses' } },
      plain: { about: 'x' },
    },
    passes: { look: { about: 'x', variants: ['plain'] } },
  });
  writeFileSync(
    path.join(study.dir, 'leaky.mjs'),
    `import { createServer } from 'node:http';
    const { MODE, PORT, LICENCE, CACHE_PASSWORD = 'none' } = process.env;
    const told = 'saw ' + [LICENCE, process.argv[3], CACHE_PASSWORD].join(' ');
    console.log(told);
    if (MODE === 'dies') throw new Error('pool exhausted');
    createServer((request, reply) => {
      reply.statusCode = MODE === 'refuses' ? 401 : 200;
      reply.end(request.url === '/findings' ? JSON.stringify([{ what: told, count: 1 }]) : 'ok');
    }).listen(PORT, '127.0.0.1');`,
  );
  const textsIn = (dir: string) =>
    readdirSync(dir, { recursive: true, encoding: 'utf8' })
      .map((name) => path.join(dir, name))
      .filter((file) => statSync(file).isFile())
      .map((file) => readFileSync(file, 'utf8'));
  const args = ['run', study.file, '--out', study.out, '--profile', 'smoke', '--passes'];
  const { done } = startCli(args, { LICENCE: 'zq-passed' });
  let journal = '';
  const readJournal = () => (journal = textsIn(path.join(study.out, '.interrupted')).join());
  await expect.poll(readJournal, PATIENT).toContain('pool exhausted');
  const { status, stdout, stderr } = await done;

  expect(status).toBe(1);
  for (const text of [journal, ...textsIn(study.out), stdout, stderr]) expect(text).not.toContain('zq-');
  for (const text of [journal, ...textsIn(study.out)]) expect(text).not.toContain(study.home);
  const run = study.runs()[0]!;
  expect(run.rows.slice(0, 2).map((row) => row.status)).toEqual(['crashed', 'wrong-replies']);
  expect(run.causes![0]!.cause).toMatch(/status 1[^]*saw … … …\n[^]*Error: pool exhausted/);
  expect(run.passes![0]!.findings[0]!.what).toBe('saw … … none');
  for (const format of ['text', 'markdown', 'json'] as const) {
    const shown = printed(() => report(undefined, { data: study.out, format }, [])).stdout;
    expect(shown).toMatch(/dies[^]*pool exhausted[^]*refuses[^]*status 401/);
  }
});

test('load sends its secrets, and prints none, even where the server repeats them', async () => {
  const seen = new Set<string>();
  const server = createServer(({ url = '' }, reply) => {
    seen.add(url);
    reply.end(`no ${url.split('=')[1]} zq-body`);
  }).listen(0, '127.0.0.1');
  onTestFinished(() => void server.close());
  await once(server, 'listening');
  const url = `http://127.0.0.1:${(server.address() as AddressInfo).port}/?token=`;
  const options = '--users 1 --duration 0.5 --format csv --expect-body ok --body password=zq-body'.split(' ');
  const { stdout, stderr } = await cli('load', `${url}zq-one`, `${url}zq-two`, ...options);

  expect([...seen].sort()).toEqual(['/?token=zq-one', '/?token=zq-two']);
  expect(stdout).toContain(`${url}… (2)`);
  expect(stderr).toContain('no … …');
  expect(stdout + stderr).not.toContain('zq-');
});

test('a body as large as a manifest may be is masked too', () => {
  const filler = 'x'.repeat(1_000_000);
  const { body } = redact({ body: `{"a":"${filler}","password":"hunter2"}` });
  expect(body.replace(filler, '')).toBe('{"a":"","password":"…"}');
});

test('a variant that never answered rightly costs its claim, and is not said to have crashed', () => {
  const run = sampleRun();
  for (const row of run.rows)
    if (row.variant === 'fast') Object.assign(row, { status: 'wrong-replies', values: {} });
  expect(judge(run)[0]!.tests[0]!.reason).toContain('gave wrong replies');
  expect(headlines([run])[0]!.caveats).toEqual(['lost a claim to wrong replies']);
});

test.each([
  [{ cause: 'It ended.' }, /causes\.json: repetition 1 of .* but its row is ok/],
  [{ cause: 'It ended.', repetition: 9 }, /causes\.json: repetition 9 of .* but no row/],
  [{ cause: 'x'.repeat(MAX_CAUSE_CHARS + 1) }, /causes\.json:1: 0\.cause: Too big/],
])('validate refuses a cause that does not fit its run (%#)', (change, message) => {
  const run = sampleRun();
  const files = filesOf(run);
  const { scenario, variant, load } = run.rows[0]!;
  const file = path.join(path.dirname(Object.keys(files)[0]!), 'causes.json');
  const causes = JSON.stringify([{ scenario, variant, load, repetition: 1, ...change }]);
  expect(validateData(dataFolder(files, { [file]: causes })).problems).toEqual([
    expect.stringMatching(message),
  ]);
});
