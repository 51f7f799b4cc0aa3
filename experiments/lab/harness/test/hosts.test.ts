/** What can be told of several hosts without any. `npm run rehearse -- hosts` has the rest. */
import path from 'node:path';
import { writeFileSync } from 'node:fs';
import { expect, test } from 'vitest';
import { anonymous, hideNames } from '../src/anonymous.ts';
import { allCpus, asideCpus, planHosts } from '../src/host/cpu-plan.ts';
import type { Role } from '../src/host/host.ts';
import { awaitProbe, probeLink } from '../src/host/link-probe.ts';
import { describeMachine } from '../src/host/machine.ts';
import { statusOf } from '../src/measure/status.ts';
import { readHostsFile } from '../src/remote/hosts-file.ts';
import { cli, makeStudy } from './support.ts';

function fileWith(text: string): string {
  const file = path.join(makeStudy({}).home, 'hosts.yaml');
  writeFileSync(file, text);
  return file;
}

const hostWith = (cpus: number, ...roles: Role[]) => ({
  roles,
  machine: { ...describeMachine(), cpuQuota: null, cores: Array.from({ length: cpus }, (_, cpu) => [cpu]) },
});

test('roles with one destination share a host, and one that is left out stays here, however the file was saved', () => {
  const text = 'server: { ssh: me@a, address: 10.0.0.2 }\nservices:\n  ssh: me@a\n  address: 10.0.0.2\n';
  const entries = [
    { roles: ['server', 'services'], ssh: 'me@a', address: '10.0.0.2' },
    { roles: ['generator'] },
  ];
  expect(readHostsFile(fileWith(text)).entries).toEqual(entries);
  const pasted = `\uFEFF${text.replaceAll('\n', '\r\n').replaceAll(': ', ':\u00a0')}`;
  expect(readHostsFile(fileWith(pasted)).entries).toEqual(entries);
});

test.each([
  ['', /no role has an "ssh"/],
  ['sever: { ssh: a, address: 10.0.0.2 }', /:1: .*"sever".*Did you mean "server"/],
  ['server:\n  ssh: a', /:1: .*address/],
  ['server:\n  ssh: -oProxyCommand=x\n  address: 10.0.0.2', /:2: .*ssh_config/],
  ['server:\n  ssh: a\n  address: app.example', /:3: .*IPv4/],
  ['server: { ssh: a, address: 0.0.0.0 }', /:1: .*IPv4/],
  ['server: { ssh: a, address: 127.0.0.1 }', /:1: the other hosts cannot reach 127/],
  [
    'server: { ssh: a, address: 10.0.0.2 }\nservices: { ssh: a, address: 10.0.0.3 }',
    /:2: .*the same address/,
  ],
  ['server: { ssh: a, address: 10.0.0.2 }\nsshConfig: gone', /:2: there is no file/],
])('%j is refused', (text, message) => {
  expect(() => readHostsFile(fileWith(text))).toThrow(message);
});

test('a host that cannot be reached is refused by name, before anything starts', async () => {
  const entry = '{ ssh: nowhere, address: 127.0.0.1 }';
  const file = fileWith(`server: ${entry}\ngenerator: ${entry}\nservices: ${entry}\nsshConfig: config`);
  // It opens no socket.
  writeFileSync(path.join(path.dirname(file), 'config'), 'ProxyCommand false\n');
  const study = makeStudy({});
  const { status, stderr } = await study.run('--hosts', file);
  expect([status, study.pids()]).toEqual([2, []]);
  expect(stderr).toMatch(/^Cannot connect to the host of the server, .* \(nowhere\)\./m);
});

test('the class and the file go together', async () => {
  const study = makeStudy({});
  expect(await study.run('--hosts', 'x', '--runner', '2-vcpu')).toMatchObject({
    status: 2,
    stderr: expect.stringContaining('multi-host'),
  });
  expect(await cli('calibrate', '--runner', 'multi-host')).toMatchObject({ status: 2 });
});

test('each host is shared out by itself', () => {
  const apart = planHosts([hostWith(4, 'server'), hostWith(2, 'generator'), hostWith(8, 'services')]);
  expect(apart).toMatchObject({ server: [0, 1, 2, 3], generator: [0], services: { length: 8 } });
  expect([allCpus(apart), asideCpus(apart)]).toEqual([
    [0, 1, 2, 3],
    [0, 1, 2],
  ]);
  expect(planHosts([hostWith(4, 'server', 'services'), hostWith(1, 'generator')])).toMatchObject({
    server: [2, 3],
    services: [0, 1],
  });
  expect(planHosts([hostWith(1, 'server'), hostWith(3, 'generator', 'services')])).toMatchObject({
    generator: [0],
    services: [1, 2],
  });
});

test('a full link is flagged while the server has room, and two hosts do not add up their CPU 0', () => {
  const cpuSets = planHosts([hostWith(1, 'server'), hostWith(1, 'generator'), hostWith(1, 'services')]);
  const status = (values: object) => statusOf({ server_cpu_pct: 30, ...values }, { cpuSets, warm: true });
  expect(status({ link_pct: 90 })).toBe('link-bound');
  expect(status({ link_pct: 80 })).toBe('ok');
  expect(status({ link_pct: 90, server_cpu_pct: 95 })).toBe('ok');
  expect(status({ generator_cpu_pct: 60, services_cpu_pct: 60 })).toBe('ok');
});

test('a probe gives a round trip and both bandwidths, and then closes its port', async () => {
  const address = await awaitProbe('127.0.0.1');
  for (const figure of Object.values(await probeLink(address))) expect(figure).toBeGreaterThan(0);
  await expect(probeLink(address)).rejects.toThrow('ECONNREFUSED');
});

test('the names of another host are kept out of what is stored', () => {
  hideNames('app-1', 'deploy');
  expect(anonymous('deploy failed on app-1')).not.toMatch(/deploy|app-1/);
});
