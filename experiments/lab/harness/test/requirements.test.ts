/** `load` with requirements, a search for the rate, and a mix. */
import http from 'node:http';
import { randomUUID } from 'node:crypto';
import { text } from 'node:stream/consumers';
import { describe, expect, test } from 'vitest';
import { parseRequirement } from '../src/study/requirements.ts';
import { delaying, listening, queueing } from './load-support.ts';
import { startCli } from './support.ts';

async function load(url: string, options: string, more: string[] = [], env = {}) {
  const args = ['load', url, ...options.split(' '), ...more];
  const { status, stdout, stderr } = await startCli(args, { LOADBEARING_LOCK: randomUUID(), ...env }).done;
  return {
    status,
    stdout,
    stderr,
    json: options.includes('json') && status !== 2 ? JSON.parse(stdout) : undefined,
  };
}

const failing = (oneIn: number, code = 500) => {
  let count = 0;
  return listening(
    http.createServer((_, reply) =>
      setTimeout(() => reply.writeHead(++count % oneIn ? 200 : code).end(), 10),
    ),
  );
};

describe('a requirement', () => {
  test.each([
    ['p99<200ms', { figure: 99, limit: 200, orEqual: false }],
    [' P99.9 <= 1.5 s ', { figure: 99.9, limit: 1500, orEqual: true }],
    ['p(90)<500us', { figure: 90, limit: 0.5 }],
    ['search:mean<50ms', { request: 'search', figure: 'mean' }],
    ['errors<=0%', { figure: 'errors', limit: 0 }],
    ['throughput>1000/s', { figure: 'throughput', limit: 1000 }],
  ])('%j is read', (given, parsed) => expect(parseRequirement(given, ['search'])).toMatchObject(parsed));

  test.each([
    '',
    'p99',
    'p100<1s',
    'p99<200',
    'p99>200ms',
    'errors<0.1',
    'errors<0%',
    'throughput<5',
    'p99<-1ms',
    'buy:p99<1s',
    'constructor<1ms',
  ])('%j is refused', (given) =>
    expect(() => parseRequirement(given, ['search'])).toThrow('is not a requirement'),
  );

  test('that does not parse exits with 2 and an example, before any connection', async () => {
    const { status, stderr } = await load('http://127.0.0.1:1/', '--users 1 --duration 1 --require fast');
    expect([status, stderr]).toEqual([2, expect.stringContaining("'p99<200ms'")]);
  });

  test('that is missed exits with 3, and says by how much', async () => {
    const url = await delaying(() => 100);
    const { status, stdout } = await load(
      url,
      '--users 5 --duration 1 --require p90<50ms --require mean<20s --require throughput>100',
    );
    expect(status).toBe(3);
    expect(stdout).toMatch(
      /MISSED +p90<50ms: [\d,]+ ms, which is [\d.,]+ ms \([\d,]+%\) over\n +met +mean<20s/,
    );
    expect(stdout).toMatch(/MISSED +throughput>100: [\d.]+\/s, which is [\d.]+\/s \(\d+%\) short/);
  });

  test.each([
    ['errors<20%', 0, 'passed'],
    ['errors<5%', 3, 'missed'],
    ['p99<20s', 1, 'failed'],
  ])('%s exits with %i where one reply in ten is a 500', async (requirement, status, outcome) => {
    const seen = await load(
      await failing(10),
      `--users 5 --duration 1 --format json --require ${requirement}`,
    );
    expect([seen.status, seen.json.outcome]).toEqual([status, outcome]);
  });

  test('never passes where the generator was the limit', async () => {
    const { status, stdout } = await load(
      await delaying(() => 100),
      '--rate 100 --connections 2 --duration 1 --require mean<60s',
    );
    expect([status, stdout]).toEqual([1, expect.stringContaining('cannot be judged')]);
  });
});

describe.concurrent('--find-rate', () => {
  test('closes in on a limit, and draws the curve', async () => {
    const { status, stdout, stderr } = await load(
      await queueing(1, 25),
      '--find-rate --require p50<100ms --duration 3',
    );
    expect(status, stderr).toBe(0);
    const found = Number(/up to ([\d.]+) requests a second/.exec(stdout)![1]);
    expect(Math.abs(found / 40 - 1), stdout).toBeLessThanOrEqual(0.05);
    expect(stdout).toMatch(/\| marks p50<100ms[^]*█ +\| +met[^]*█\|█.*missed/);
    expect(stderr).toContain('up to 10,000/s');
  });

  test('stops at its upper limit, and says that the truth may be higher', async () => {
    const { json } = await load(
      await delaying(() => 5),
      '--find-rate --max-rate 60 --require p50<5s --duration 0.5 --format json',
    );
    expect(json.searches[0]).toMatchObject({ outcome: 'passed', rate: 60, atLeast: true });
    expect(json.searches[0].steps.map(({ load }: { load: number }) => load)).toEqual([25, 50, 60]);
  });

  test('takes the load off a server that fails, long before the step is over', async () => {
    let requests = 0;
    const url = await listening(
      http.createServer((_, reply) => reply.writeHead(++requests > 100 ? 500 : 200).end()),
    );
    const { status, stdout, stderr } = await load(
      url,
      '--find-rate --rate 100 --require p50<5s --duration 60 --warmup 0',
    );
    expect([status, requests < 1000]).toEqual([1, true]);
    expect(stderr).toContain('Backing off');
    expect(stdout).toContain('gave no right reply for 30 s');
  });
});

test('a mix with values and think time has figures and requirements for each request, and shows no token', async () => {
  const seen = new Set<string>();
  const url = await listening(
    http.createServer(async (request, reply) => {
      const { method, headers } = request;
      seen.add(`${method} ${request.url} ${headers['x-who']} ${await text(request)}`);
      reply.writeHead(method === 'POST' ? 401 : 200).end(`${headers['x-who']} may not`);
    }),
  );
  const { status, stdout, stderr, json } = await load(
    `${url}api/`,
    '--users 20 --think 100ms --duration 1 --format json --value id=1..2 --value who=env:WHO --require errors<50% --require buy:errors<1%',
    [
      '--mix',
      'read 3 /items/{{id}}',
      '--mix',
      'buy 1 /orders {"who": "{{who}}"}',
      '-H',
      'X-Who: {{who}}',
      '--expect-contains',
      'may',
    ],
    { WHO: 'open"sesame' },
  );
  expect([...seen].sort()).toEqual([
    'GET /api/items/1 open"sesame ',
    'GET /api/items/2 open"sesame ',
    'POST /api/orders open"sesame {"who": "open\\"sesame"}',
  ]);
  const [{ requests, requirements, figures }] = json.results;
  expect([requests.read.failed_pct, requests.buy.failed_pct]).toEqual([0, 100]);
  // A busy machine makes the generator late, which is exit status 1.
  expect(status).toBe(json.results[0].doubt ? 1 : 3);
  expect(requirements.map(({ met }: { met: boolean }) => met)).toEqual([true, false]);
  expect(figures.offered).toBeLessThan(300);
  expect(stdout + stderr).not.toContain('sesame');
});

test.each([
  [['--mix', 'read 0 /'], 'a weight must be a number above 0'],
  [['--mix', '/items'], "'search 80 /search?q=lamp'"],
  [['--mix', 'read 1 /{{id}}'], 'which no --value declares'],
  [['--value', 'token=sesame'], 'id=1..1000'],
  [
    ['--value', 'token=command:exit 4', '--body', '{{token}}'],
    '--value token: its command failed with status 4',
  ],
  [['--find-rate'], '--find-rate offers rates'],
  [['--insecure'], 'are for an https:// URL'],
])('%j is a wrong call', async (args, message) => {
  const { status, stderr } = await load('http://127.0.0.1:1/', '--users 1 --duration 1', args);
  expect([status, stderr.includes('sesame')]).toEqual([2, false]);
  expect(stderr).toContain(message);
});
