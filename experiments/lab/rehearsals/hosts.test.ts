/** `run --hosts` across three network namespaces. They share this machine's CPUs, so no figure here is fit to publish. */
import path from 'node:path';
import { existsSync, readFileSync, readdirSync, statSync, writeFileSync } from 'node:fs';
import { afterAll, afterEach, beforeAll, describe, expect, test } from 'vitest';
import { summarize } from '#analysis';
import { ROOT, readRuns } from '#store';
import { ROLES } from '../harness/src/host/host.ts';
import { needTools } from '../harness/src/tools/install.ts';
import { CLI, makeStudy } from '../harness/test/support.ts';
import { Namespaces, addressOf, inside } from './namespaces.ts';
import { launch, outputOf, succeed, waitFor } from './support.ts';

const hosts = new Namespaces();
/** The idlers of one namespace would be foreign load to the other two. */
const ENV = { LOADBEARING_KEEP_AWAKE: '0' };
const WITHIN_30_S = { timeout: 30_000, interval: 250 };

beforeAll(async () => {
  // A run installs nothing on other hosts. These get this machine's tools, through the PATH of their sshd.
  await needTools([
    'taskset',
    'cc',
    'cargo',
    'jdk',
    'maven',
    'mariadb',
    'mariadb-client',
    'postgres',
    'psql',
    'redis',
  ]);
  await hosts.open();
});
afterAll(() => hosts.close());
afterEach(() => expect.poll(() => hosts.processes(), WITHIN_30_S).toEqual([]));

const start = (args: string[], env = {}) =>
  launch(ROOT, [process.execPath, CLI, ...args], { ...ENV, ...env });
const runArgs = (study: { file: string; out: string }, file = hosts.hostsFile()) => [
  'run',
  study.file,
  '--out',
  study.out,
  '--hosts',
  file,
];
const defaults = {
  start: 'node server.mjs',
  warmup: { minS: 0 },
  request: { path: '/', expect: { body: 'ok' } },
};

test('doctor says what each host has, and measures both links', async () => {
  const output = await succeed(ROOT, [process.execPath, CLI, 'doctor', '--hosts', hosts.hostsFile()]);
  for (const role of ROLES) expect(output).toContain(`(${role}-box):`);
  expect(output.match(/a round trip of [\d.]+ ms, [\d,.]+ Mbit\/s there/g)).toHaveLength(2);
});

test('a Spring scenario with its database agrees with one host within 3%, and its run names no host', async () => {
  const measure = async (name: string, ...more: string[]) => {
    const out = path.join(hosts.dir, name);
    const selection = [
      '--scenario',
      'far-write',
      '--variant',
      'webflux-r2dbc',
      '--profile',
      'standard',
      '--no-flame-graphs',
    ];
    const run = start(['run', 'spring-concurrency', ...selection, '--out', out, ...more]);
    if (more.length > 0) {
      const address = ` ${addressOf('services')}:`;
      const listening = () =>
        inside('services', 'ss', '-Hltnp')
          .split('\n')
          .filter((line) => line.includes('mariadbd'));
      // Asked any more often, it would make the machine noisy.
      await waitFor(run, 'MariaDB listened', () => listening().some((line) => line.includes(address)), 2000);
      expect(listening()).toEqual([expect.stringContaining(address)]);
    }
    await outputOf(run);
    return readRuns([out])[0]!;
  };
  const [one, three] = [await measure('one'), await measure('three', '--hosts', hosts.hostsFile())];

  const [alone, spread] = [one, three].map((run) =>
    summarize(run).map(({ metrics }) => metrics.throughput_rps!.value),
  );
  console.error(`Throughput on one host: ${alone}. On three: ${spread}.`);
  expect(spread).toHaveLength(1);
  for (const [index, rps] of spread!.entries()) expect(Math.abs(rps / alone![index]! - 1)).toBeLessThan(0.03);

  expect(three.info.runner).toBe('multi-host');
  expect(three.info.hosts!.map(({ roles }) => roles)).toEqual(ROLES.map((role) => [role]));
  expect(three.info.links).toMatchObject([
    { from: 'generator', to: 'server' },
    { from: 'server', to: 'services' },
  ]);
  for (const { values } of three.rows)
    for (const column of ['link_pct', 'rss_mb', 'services_cpu_pct']) expect(values[column]).toBeDefined();
  for (const file of readdirSync(three.dir))
    expect(readFileSync(path.join(three.dir, file), 'utf8'), file).not.toMatch(
      /198\.18\.|-box|"root"|loadbearing-hosts/,
    );
  await succeed(ROOT, [process.execPath, CLI, 'validate', three.dir]);
});

test('paths, arguments and variables arrive whole, and a build is copied once', async () => {
  const odd = `a "b" 'c' $HOME \`d\` \\ ; é`;
  const script = `it's "odd".mjs`;
  const study = makeStudy({
    defaults: { ...defaults, start: 'node', args: [script, odd], env: { GIVEN: odd }, passEnv: ['PASSED'] },
  });
  const check = `if (![process.argv[2], process.env.GIVEN, process.env.PASSED].every((each) => each === ${JSON.stringify(odd)})) process.exit(9);`;
  writeFileSync(path.join(study.dir, script), `${check} await import('./server.mjs');`);
  const cache = path.join(hosts.homeOf('server'), '.cache/loadbearing/copies');
  const copies = () => readdirSync(cache).map((name) => [name, statSync(path.join(cache, name)).ino]);
  const measure = () => outputOf(start(runArgs(study), { PASSED: odd }));

  await measure();
  const first = copies();
  await measure();
  expect(copies()).toEqual(first);
  writeFileSync(path.join(study.dir, 'more.txt'), 'x');
  await measure();
  expect(copies()).toHaveLength(first.length + 1);
});

test.each(['postgres', 'redis'])(
  '%s serves another host, with roles that share one and a role that stays here',
  async (kind) => {
    const check = {
      postgres:
        'PGPASSWORD=$DB_PASSWORD psql -XAt -h "${DB_ADDR%:*}" -p "${DB_ADDR#*:}" -U loadbearing -c "SELECT 1" && ! PGPASSWORD=x psql -h "${DB_ADDR%:*}" -p "${DB_ADDR#*:}" -U loadbearing -c "SELECT 1"',
      redis:
        'ping() { redis-cli -h "${DB_ADDR%:*}" -p "${DB_ADDR#*:}" ping; }; ping | grep NOAUTH && export REDISCLI_AUTH=$DB_PASSWORD && ping | grep PONG',
    }[kind];
    const study = makeStudy({
      services: { db: { [kind]: {} } },
      defaults: { ...defaults, services: { db: {} }, check },
    });
    const generator = kind === 'redis' ? undefined : { ssh: 'services-box', address: addressOf('services') };
    await outputOf(start(runArgs(study, hosts.hostsFile({ generator }))));
    expect(study.runs()[0]!.info.hosts).toHaveLength(kind === 'redis' ? 3 : 2);
  },
);

test.each([
  ['bash', '.bashrc'],
  ['tcsh', '.tcshrc'],
  ['fish', '.config/fish/config.fish'],
] as const)('a login shell may be %s, and may print anything', async (shell, rcFile) => {
  const file = shell === 'bash' ? '/bin/bash' : (await needTools([shell]))[shell].file;
  const server = await hosts.login('server', file, { [rcFile]: `echo '{"motd"'\nprintf 'Hi there'\n` });
  const study = makeStudy({ defaults });
  await outputOf(start([...runArgs(study, hosts.hostsFile({ server })), '--profile', 'smoke']));
  expect(study.runs()[0]!.rows[0]!.values).toMatchObject({
    failed: 0,
    throughput_rps: expect.closeTo(100, -1.5),
  });
});

test('a wait for a run that has ended fails at once, with its output', async () => {
  const run = start(['run', 'no-such-study']);
  await expect(waitFor(run, 'it measured', () => false)).rejects.toThrow(
    /^It ended with status 2 before it measured[^]*\|.*no-such-study/,
  );
});

test('a saturated link is measured, and flagged', async () => {
  inside(
    'server',
    'tc',
    'qdisc',
    'add',
    'dev',
    'eth0',
    'root',
    'tbf',
    'rate',
    '8mbit',
    'burst',
    '16kb',
    'latency',
    '100ms',
  );
  try {
    const scenario = (users: number) => ({
      about: 'Large replies.',
      load: { users: [users] },
      bound: 'wait',
      windowS: 3,
    });
    const study = makeStudy({
      defaults: { ...defaults, start: 'node large.mjs', request: { path: '/', expect: { status: 200 } } },
      scenarios: { few: scenario(1), many: scenario(20) },
    });
    const reply = 'setTimeout(() => reply.end(Buffer.alloc(20000)), 100)';
    writeFileSync(
      path.join(study.dir, 'large.mjs'),
      `import http from 'node:http'; http.createServer((_, reply) => ${reply}).listen(process.env.PORT, process.env.LOADBEARING_HOST);`,
    );
    await outputOf(start(runArgs(study)));
    const { info, rows } = study.runs()[0]!;
    expect(info.links![0]!.receiveMbps).toSatisfy((mbps: number) => mbps > 7 && mbps < 8.2);
    expect(rows.map(({ status }) => status)).toEqual(['ok', 'link-bound']);
  } finally {
    inside('server', 'tc', 'qdisc', 'delete', 'dev', 'eth0', 'root');
  }
});

describe('is refused at the start, by name:', () => {
  const refusal = async (changes: Parameters<Namespaces['hostsFile']>[0]) => {
    const study = makeStudy({});
    const { status, output } = await start(runArgs(study, hosts.hostsFile(changes))).done;
    expect([status, study.runs()]).toEqual([2, []]);
    return output;
  };
  const services = (ssh: string, address = addressOf('services')) => ({ services: { ssh, address } });

  test('a host that cannot be reached', async () => {
    hosts.setLink('generator', false);
    const output = await refusal({}).finally(() => hosts.setLink('generator', true));
    expect(output).toContain('Cannot connect to the host of the load generator (generator-box)');
  });

  test('a login script that hangs, and a Node that does', async () => {
    const output = await refusal({
      server: await hosts.login('server', '/bin/bash', { '.bashrc': 'sleep 70' }),
      services: await hosts.login('services', '/bin/bash', {
        '.bashrc': 'PATH=$HOME:$PATH',
        node: '#!/bin/sh\n[ "$1" = -v ] && echo v22.0.0 || exec sleep 100',
      }),
    });
    expect(output).toMatch(/the host of the server .*: it gave no answer within 60 s/);
    expect(output).toMatch(/the host of the services .*: it gave no answer within 90 s/);
  });

  test('an unknown host key', async () =>
    expect(await refusal(services('stranger'))).toContain(
      'the host of the services (stranger). Its host key is not known',
    ));

  test('another architecture', async () =>
    expect(await refusal(services('foreign'))).toMatch(
      /the host of the services \(foreign\): it is Linux (i686|armv8l)/,
    ));

  test('an address that the host does not have', async () =>
    expect(await refusal(services('services-box', addressOf('server')))).toContain(
      '(services-box): none of its interfaces',
    ));
});

test('a server that listens on loopback is told so at once', async () => {
  const study = makeStudy({ defaults: { ...defaults, env: { MODE: 'loopback' } } });
  expect(await start(runArgs(study)).done).toMatchObject({
    status: 1,
    output: expect.stringContaining('$LOADBEARING_HOST'),
  });
});

test.each(['the link drops', 'the harness is killed', 'both happen'])(
  'when %s, every remote process ends within 30 s, frozen or not, and --resume goes on',
  async (fault) => {
    const scenario = { about: 'Steady.', load: { users: [2] }, bound: 'wait', windowS: 3 };
    const study = makeStudy({
      services: { db: { redis: {} } },
      defaults: { ...defaults, services: { db: {} }, env: { DELAY_MS: 20 } },
      variants: { one: { about: 'One.' }, two: { about: 'Two.' } },
      scenarios: { first: scenario, second: scenario },
    });
    const args = runArgs(study);
    const run = start(args);
    const { child, done } = run;
    const finished = () => {
      const folder = path.join(study.out, '.interrupted');
      const file = existsSync(folder) && readdirSync(folder).find((name) => name.endsWith('.json'));
      if (!file) return [];
      return Object.values(JSON.parse(readFileSync(path.join(folder, file), 'utf8')).finished).flat() as {
        row: object;
      }[];
    };
    await waitFor(run, 'the first scenario was finished', () => finished().length === 2);
    await waitFor(run, 'a server was frozen', () =>
      hosts.processes().some(({ role, state }) => role === 'server' && state === 'T'),
    );
    const kept = finished().map(({ row }) => row);

    const began = performance.now();
    if (fault !== 'the harness is killed') hosts.setLink('server', false);
    if (fault !== 'the link drops') child.kill('SIGKILL');
    try {
      await expect.poll(() => hosts.processes(), WITHIN_30_S).toEqual([]);
      console.error(`All had ended ${((performance.now() - began) / 1000).toFixed(1)} s after ${fault}.`);
      const { status, output } = await done;
      if (fault === 'the link drops')
        expect([status, output]).toEqual([1, expect.stringContaining('the server (server-box) was lost')]);
    } finally {
      hosts.setLink('server', true);
    }

    await outputOf(start([...args, '--resume']));
    const { info, rows } = study.runs()[0]!;
    expect([info.resumed, rows.length]).toEqual([true, 4]);
    for (const row of kept)
      expect(rows).toContainEqual(
        expect.objectContaining({ values: expect.objectContaining((row as { values: object }).values) }),
      );
  },
);
