/** What test/engine shows on a simulated host, with the real generator and real servers. */
import path from 'node:path';
import getPort from 'get-port';
import { describe, expect, test } from 'vitest';
import { answers } from '../src/host/answers.ts';
import { listenersAt, treeCpuS } from '../src/host/listeners.ts';
import { allowedCpus } from '../src/host/procfs.ts';
import { delaying, load, queueing } from './load-support.ts';
import { CLI, FIXTURES, PATIENT, start } from './support.ts';

function expectNear(value: number, truth: number, share = 0.05) {
  expect(value).toBeGreaterThan(truth * (1 - share));
  expect(value).toBeLessThan(truth * (1 + share));
}

/** A busy machine only adds to a latency, and a pause would only take from it. */
function expectAtLeast(ms: number, truthMs: number) {
  expect(ms).toBeGreaterThan(0.95 * truthMs);
  expect(ms).toBeLessThan(2 * truthMs);
}

test.each(['--users 4', '--rate 100', '--burst 4'])(
  'under %s, a server that takes twice as long gets a ratio near a half, in a narrow interval',
  async (level) => {
    const urls = [await delaying(() => 40), await delaying(() => 80)];
    const { ratio, low, high, stderr } = await load(urls, `${level} --duration 2`);
    for (const each of [ratio, low, high]) expectNear(each, 0.5, 0.1);
    expect(high).toBeGreaterThan(low);
    expect(stderr).toContain('does not cover restarts');
  },
);

test('a requirement on the ratio fails a slower URL, and passes a quicker one', async () => {
  const [quick, slow] = [await delaying(() => 10), await delaying(() => 30)];
  const gate = (...urls: string[]) => load(urls, '--users 4 --duration 4 --require ratio>0.95');
  expect(await gate(quick, slow)).toMatchObject({
    status: 3,
    stderr: expect.stringMatching(/these two processes alone.*MISSED/),
  });
  expect(await gate(slow, quick)).toMatchObject({ status: 0 });
});

describe.concurrent('two URLs give what each gives alone', () => {
  test('a stall counts in full, and the ratio is that of the printed means', async () => {
    let until = 0;
    const stalling = await delaying((count) => {
      if (count === 100) until = performance.now() + 2000;
      return Math.max(0, until - performance.now());
    });
    const { values, ratio, high, stderr } = await load(
      [await delaying(() => 20), stalling],
      '--rate 50 --duration 6s',
    );
    // A third of the requests wait for half the stall.
    expectAtLeast(values[1]!.mean_ms!, 2000 / 6);
    expectNear(ratio, values[0]!.mean_ms! / values[1]!.mean_ms!, 0.01);
    expect(high).toBeGreaterThan(1.5 * ratio);
    expect(values.map((each) => each.throughput_rps)).toEqual([50, 50]);
    expect(stderr).toContain('whole windows');
    expect(stderr).not.toContain('overloaded');
  });

  test('a stall that comes by the clock is met as often', async () => {
    const periodic = await delaying(() => Math.max(0, 1000 - (performance.now() % 2000)));
    const { values } = await load([await delaying(() => 20), periodic], '--rate 50 --duration 6');
    expectAtLeast(values[1]!.mean_ms!, 250);
  });

  test('the wait for a slow last reply is not charged to every user', async () => {
    const urls = [await delaying(() => 400), await delaying((count) => (count % 20 ? 100 : 2100))];
    const { values, ratio } = await load(urls, '--users 20 --duration 5');
    expectNear(ratio, 2, 0.2);
    expectNear(ratio, values[1]!.throughput_rps! / values[0]!.throughput_rps!, 0.01);
    for (const { throughput_rps, mean_ms } of values) expectNear((throughput_rps! * mean_ms!) / 1000, 20);
  });

  test('bursts are served at the rate at which they come', async () => {
    const { values } = await load(
      [await delaying(() => 20), await delaying(() => 20)],
      '--burst 50 --every 1s --duration 2',
    );
    expect(values).toMatchObject([1, 2].map(() => ({ ok: 100, throughput_rps: 50 })));
  });

  test('a slow server that keeps up is not understated', async () => {
    const { values } = await load(
      [await delaying(() => 300), await delaying(() => 300)],
      '--rate 100 --duration 3',
    );
    expect(values[0]!.offered).toBeGreaterThan(270);
    expect(values[0]!.throughput_rps).toBeGreaterThan(85);
  });

  test('a pause does not let an overloaded server catch up', async () => {
    const { values, stderr } = await load(
      [await delaying(() => 20), await queueing(1, 25)],
      '--rate 50 --duration 4',
    );
    expectNear(values[1]!.throughput_rps!, 40, 0.1);
    expect(values[1]!.mean_ms).toBeGreaterThan(450);
    expect(stderr).toMatch(/no ratio, since \S+ fell behind/);
  });
});

describe.concurrent("a window's edges", () => {
  test.each([
    ['slow replies', () => 500, '--rate 100 --duration 2', 100],
    ['slow replies after a warm-up', () => 500, '--rate 100 --duration 1 --warmup 500ms', 100],
    ['replies slower than the window', () => 2500, '--rate 20 --duration 1', 20],
    ['a heavy tail', (count: number) => (count % 10 ? 1 : 1500), '--rate 50 --duration 2', 50],
    ['a low rate', () => 1, '--rate 0.5 --duration 3', 0.5],
  ])('lose nothing of an open loop with %s', async (_, delay, options, rate) => {
    const { rps, values, stderr } = await load([await delaying(delay)], options);
    expect([rps, values[0]!.unfinished]).toEqual([rate, 0]);
    expect(stderr).not.toContain('overloaded');
  });

  test.each([
    ['answers in waves', () => delaying(() => 1000), 10],
    ['queues them', () => queueing(1, 200), 5],
  ])('do not misstate a closed loop whose server %s', async (_, server, rate) => {
    expectNear((await load([await server()], '--users 10 --duration 2')).rps, rate, 0.12);
  });
});

describe.concurrent('an open loop that falls behind', () => {
  test.each([
    ['one worker', 1, 20, '--rate 3000 --connections 200'],
    ['slow workers', 25, 500, '--rate 3000 --connections 200'],
    ['bursts', 1, 20, '--burst 20 --every 200'],
  ])('names the server, with the rate that it served: %s', async (_, workers, workMs, options) => {
    const { rps, stderr } = await load([await queueing(workers, workMs)], `${options} --duration 2`);
    expectNear(rps, 50, 0.2);
    expect(stderr).toContain('the server is overloaded: it served');
    expect(stderr).not.toContain('--connections');
  });

  test('names the pool where the server had room', async () => {
    const { stderr } = await load([await delaying(() => 500)], '--rate 100 --connections 20 --duration 2');
    expect(stderr).toContain('raise --connections');
    expect(stderr).not.toContain('overloaded');
  });
});

describe('other programs', () => {
  /** In a process of its own: this one's children, the hogs among them, would count as the server's. */
  async function startServer(env = {}) {
    const port = await getPort();
    const { child } = start(process.execPath, [path.join(FIXTURES, 'server.mjs')], { PORT: port, ...env });
    await expect.poll(() => answers(`127.0.0.1:${port}`), PATIENT).toBe(true);
    return { child, address: `127.0.0.1:${port}` };
  }

  test('that fill the CPUs make a row noisy', async () => {
    const { address } = await startServer();
    const hogs = allowedCpus().map(() => start('timeout', ['60', 'sh', '-c', 'while :; do :; done']).child);
    const call = start(process.execPath, [
      CLI,
      'load',
      `http://${address}/`,
      '--users',
      '4',
      '--duration',
      '1',
    ]);
    const { stdout, stderr } = await call.done.finally(() => hogs.forEach((hog) => hog.kill()));
    expect(stdout).toContain('noisy');
    expect(stderr).toContain('other programs used');
  });

  test('do not include the process behind the port', async () => {
    const { child, address } = await startServer({ MODE: 'hog' });
    const listeners = await listenersAt(address);
    expect(listeners).toEqual([child.pid]);
    const beforeS = treeCpuS(listeners);
    await expect.poll(() => treeCpuS(listeners) - beforeS, PATIENT).toBeGreaterThan(0.05);
    child.kill();
  });
});
