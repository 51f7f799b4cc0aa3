/** Servers that the lab starts and cannot pin, count or freeze. */
import path from 'node:path';
import { once } from 'node:events';
import { copyFileSync, existsSync, readFileSync } from 'node:fs';
import { describe, expect, onTestFinished, test, vi } from 'vitest';
import { needTool } from '../src/tools/install.ts';
import { dataFolder } from './data-folder.ts';
import { FIXTURES, PATIENT, isGone, makeStudy, start } from './support.ts';

const LAUNCHER = path.join(FIXTURES, 'launcher.mjs');
const busy = { about: 'x', load: { users: [2] }, bound: 'cpu', windowS: 2, settleS: 0.1 };
const COUNTED = ['cpu_us_per_op', 'server_cpu_pct', 'rss_mb', 'threads', 'foreign_cpu_pct'];

/** Gives the commands that ask it for a server. */
async function startDaemon() {
  const socket = path.join(dataFolder(), 'socket');
  const { child } = start(process.execPath, [LAUNCHER, 'daemon', socket]);
  onTestFinished(() => void child.kill());
  await once(child.stdout, 'data');
  return { run: `node "${LAUNCHER}" run "${socket}"`, detach: `node "${LAUNCHER}" detach "${socket}"` };
}

describe('a server that a daemon starts', () => {
  test('takes turns with its rival on equal terms, with CPU and memory empty, and is ended', async () => {
    const { run } = await startDaemon();
    const study = makeStudy({
      variants: {
        contained: { about: 'x', start: run },
        plain: { about: 'x', check: 'for pid in $(cat $PIDS); do cp /proc/$pid/status ../$pid; done' },
      },
      scenarios: { busy },
    });
    const { status, stderr } = await study.run();
    expect(status, stderr).toBe(0);
    const { rows } = study.runs()[0]!;
    expect(rows).toHaveLength(2);
    for (const { values } of rows) {
      expect(values).toMatchObject({ failed: 0, turns_taken: expect.toSatisfy((turns) => turns > 1) });
      expect(COUNTED.filter((column) => values[column] !== undefined)).toEqual([]);
    }
    const cpusIn = (file: string) => /^Cpus_allowed_list:.*/m.exec(readFileSync(file, 'utf8'))![0];
    expect(study.pids().map((pid) => cpusIn(path.join(study.home, String(pid))))).toEqual(
      [1, 2].map(() => cpusIn('/proc/self/status')),
    );
    expect(study.pids().map(isGone)).toEqual([true, true]);
    expect(stderr).not.toContain('still runs');
  });

  test('is measured after its command has ended, has no CPU in its timeline, and is named if it stays', async () => {
    const { detach } = await startDaemon();
    const study = makeStudy({
      variants: { plain: { about: 'x', start: detach } },
      scenarios: { steady: { about: 'x', load: { rate: [20] }, timeline: true } },
    });
    const { status, stderr } = await study.run('--profile', 'smoke');
    expect(status, stderr).toBe(0);
    const { rows, timelines } = study.runs()[0]!;
    expect(rows[0]!.values).toMatchObject({ failed: 0, throughput_rps: expect.closeTo(20, -1) });
    expect(JSON.stringify(timelines)).toMatch(/^(?!.*server_).*client_ok/);
    expect(stderr).toMatch(/The server at 127\.0\.0\.1:\d+ still runs/);
  });

  test("as a service, has no CPU figure, and leaves the server's", async () => {
    const { run } = await startDaemon();
    const study = makeStudy({
      services: { backend: { start: run } },
      variants: { plain: { about: 'x', services: { backend: {} } } },
      scenarios: { busy },
    });
    expect(await study.run('--profile', 'smoke')).toMatchObject({ status: 0 });
    const { values } = study.runs()[0]!.rows[0]!;
    expect([values.services_cpu_pct, values.foreign_cpu_pct]).toEqual([undefined, undefined]);
    expect(values.server_cpu_pct).toBeGreaterThan(0);
  });

  test('ends with a harness that is killed', async () => {
    const { run } = await startDaemon();
    const study = makeStudy({
      variants: { plain: { about: 'x', start: run } },
      scenarios: { busy: { ...busy, load: { rate: [10] }, windowS: 60 } },
    });
    const { child } = study.launch();
    await vi.waitUntil(() => study.pids().length === 1, PATIENT);
    child.kill('SIGKILL');
    await vi.waitUntil(() => study.pids().every(isGone), { timeout: 10_000 });
  });
});

test('a command that ends well and starts nothing has failed', async () => {
  const study = makeStudy({ variants: { plain: { about: 'x', start: 'echo done' } } });
  const { status, stderr } = await study.run('--profile', 'smoke');
  expect(status).toBe(1);
  expect(stderr).toContain('The server ended with status 0, and nothing listened on $PORT within 10 s.');
});

test.each([
  ['without "jvm" keeps its own flags, and is never frozen', { start: 'java -Xmx64m' }, false],
  [
    'with "jvm" gets its flags before its own, and is frozen',
    { start: 'java', jvm: { heapMb: 64 }, env: { JDK_JAVA_OPTIONS: '-Xms32m' } },
    true,
  ],
])('a JVM %s', async (_, settings, isFrozen) => {
  await needTool('jdk');
  const study = makeStudy({
    variants: { plain: { about: 'x', ...settings, args: ['-XX:+UseG1GC', 'Watchful.java'] } },
    scenarios: { busy },
  });
  copyFileSync(path.join(FIXTURES, 'Watchful.java'), path.join(study.dir, 'Watchful.java'));
  const { status, stderr } = await study.run('--profile', 'smoke');
  expect(status, stderr).toBe(0);
  const { values } = study.runs()[0]!.rows[0]!;
  expect(values.rss_mb).toBeGreaterThan(0);
  expect(existsSync(path.join(study.home, 'thawed'))).toBe(isFrozen);
  expect(readFileSync(path.join(study.home, 'heap'), 'utf8')).toBe('64');
});
