import path from 'node:path';
import { once } from 'node:events';
import { readFileSync, readdirSync, statSync, writeFileSync } from 'node:fs';
import { createServer } from 'node:http';
import type { AddressInfo } from 'node:net';
import { hostname } from 'node:os';
import { expect, onTestFinished, test } from 'vitest';
import { MAX_CAUSE_CHARS, headlines, judge } from '#analysis';
import { filesOf, sampleRun } from '#analysis/fixtures';
import { validateData } from '#store';
import { anonymous } from '../src/anonymous.ts';
import { privateCause, publicCause } from '../src/campaign/causes.ts';
import { report } from '../src/cli/report.ts';
import { addSecrets, maskOutput } from '../src/secrets.ts';
import { findStudies, loadStudy, standardPlan } from '../src/study/catalog.ts';
import { resolve } from '../src/study/resolve.ts';
import { dataFolder, printed } from './data-folder.ts';
import { PATIENT, makeStudy, startCli } from './support.ts';

test('a value that was handed over is masked in every spelling that a request gives it, and where it was cut', () => {
  addSecrets(['p w&"é1', 'Bearer correct-horse-battery', '200']);
  expect(maskOutput('is p w&"é1, p%20w%26%22%C3%A91, "p w&\\"é1", "p w&\\"\\xc3\\xa91", 200')).toBe(
    'is …, …, "…", "…", 200',
  );
  expect(maskOutput('se-battery was sent, correct-horse-battery, "got correct-ho..." (99 bytes)')).toBe(
    '… was sent, …, "got …..." (99 bytes)',
  );
});

test('of what the lab never saw, only a labelled password is masked', () => {
  expect(maskOutput('{User:app Password:hunter2}')).toBe('{User:app Password:…}');
  const text = 'SORT_KEY=name password: reset on port 5432';
  expect(maskOutput(text)).toBe(text);
});

test('a bundled study stores its settings as they are written', () => {
  for (const study of findStudies(['all'])) {
    const { plan, scenarios } = resolve(study, { profile: 'original' }, 2);
    expect(plan.scenarios[0]!.cells[0]!.settings, study.name).toEqual(scenarios[0]!.cells[0]!.settings);
  }
});

test('variants of any other study are told apart, and its prose is left alone', () => {
  const variants = {
    off: { about: 'With AUTH=sesame.', env: { AUTH: 'sesame' } },
    on: { about: 'x', env: { AUTH: 'letmein' } },
  };
  const plan = standardPlan(loadStudy(makeStudy({ variants }).file));
  expect(plan.variants[0]!.hash).not.toBe(plan.variants[1]!.hash);
  expect(plan.variants[0]!.about).toBe('With AUTH=sesame.');
  expect(JSON.stringify(plan)).not.toContain('letmein');
});

test.each([
  ['The server ended with status 3. The end of its log:\n  | zq', 'The server ended with status 3.'],
  ['Service "db" ended with signal SIGKILL. Its log is empty.', 'Service "db" ended with signal SIGKILL.'],
  [
    'The server did not answer request "buy" rightly: status 401, expected 2xx.',
    'The server did not answer request "buy" rightly: status 401.',
  ],
  ['Some replies were wrong, such as: body "zq", expected "zq".', 'Some replies were wrong.'],
  ['The check "psql -p zq" failed with status 1.', 'The check failed.'],
  ['The build of "make zq" failed with status 2.', 'The build failed.'],
  ['Anything new, with zq.', 'It failed.'],
])("a private study's cause has only the lab's own words: %j", (problem, stored) => {
  expect(privateCause(problem).replace(/ Only the terminal.*/, '')).toBe(stored);
});

test.each([
  ['at run (file:///home/ada/my app/server.mjs:3:9)', 'at run (…/server.mjs:3:9)'],
  ['File "/srv/shop/app.py", line 3', 'File "…/app.py", line 3'],
  ['no route to 10.1.2.3:5432, [fd00::7]', 'no route to …:5432, […]'],
  [`the build saw ${process.env.LOADBEARING_LOCK}`, 'the build saw …'],
  [`\x1b[31mon ${hostname()}\x1b[0m \x08`, `on ${hostname() === 'localhost' ? 'localhost' : '…'} \\u0008`],
  ...['12:30:45 java.net.SocketException at java.base/java.io.File.x(File.java:1), 127.0.0.1:80'].map(
    (same) => [same, same],
  ),
])('a stored log names no machine: %j', (line, stored) => {
  expect(anonymous(line)).toBe(stored);
});

test('a long cause keeps its sentence and its error, and loses stack frames', () => {
  const frames = Array(19).fill(`  |     at ${'deep.'.repeat(100)}`);
  const cause = publicCause(['It ended.', '  | Error: pool exhausted', ...frames].join('\n'));
  expect(cause).toMatch(/^It ended\.\n {2}\| Error: pool exhausted\n/);
  expect(cause.length).toBeLessThanOrEqual(MAX_CAUSE_CHARS);
});

test('the terminal shows why variants failed, and neither the run nor its journal holds a secret', async () => {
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
      unbuilt: { about: 'x', build: 'echo "built with $LICENCE"; false' },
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
  await expect.poll(readJournal, PATIENT).toContain('ended with status 1');
  const { status, stdout, stderr } = await done;

  expect(status).toBe(1);
  expect(stderr).toMatch(/status 1[^]*saw … zq-argument …\n[^]*Error: pool exhausted/);
  expect(stderr).toContain('| built with …');
  expect(stderr).toContain('1 times: saw … zq-argument none');
  for (const text of [journal, ...textsIn(study.out), stdout])
    for (const secret of ['zq-', study.home, 'pool exhausted']) expect(text).not.toContain(secret);
  const run = study.runs()[0]!;
  expect(run.rows.slice(0, 2).map((row) => row.status)).toEqual(['crashed', 'wrong-replies']);
  expect(run.passes![0]!.findings).toEqual([{ what: 'Finding 1', count: 1, stack: [] }]);
  for (const format of ['text', 'markdown', 'json'] as const) {
    const shown = printed(() => report(undefined, { data: study.out, format }, [])).stdout;
    expect(shown).toMatch(/dies[^]*ended with status 1[^]*refuses[^]*status 401/);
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
  const options = '--users 1 --duration 0.5 --format csv --expect-body ok --body {{b}} --value b=env:B'.split(
    ' ',
  );
  const { stdout, stderr } = await startCli(['load', `${url}zq-one`, `${url}zq-two`, ...options], {
    B: 'zq-body',
  }).done;

  expect([...seen].sort()).toEqual(['/?token=zq-one', '/?token=zq-two']);
  expect(stdout).toContain(`${url}… (2)`);
  expect(stderr).toContain('no … …');
  expect(stdout + stderr).not.toContain('zq-');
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
