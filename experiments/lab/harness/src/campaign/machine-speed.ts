/** A fixed piece of work on the server's CPUs: how fast this machine is today, and whether others are using it. */
import { median } from 'simple-statistics';
import type { Lab } from '../deploy/lab.ts';
import { allCpus } from '../host/cpu-plan.ts';
import { execute } from '../host/execute.ts';
import { harnessCpuS } from '../measure/observe.ts';
import { isNoisy } from '../measure/status.ts';

/** Compressing text has branches and cache misses as a server does, and no JIT compiler or special instruction. */
const WORK = `
  const { deflateSync } = require('node:zlib');
  let seed = 1;
  const text = Buffer.from(Array.from({ length: 50000 }, () => (seed = (seed * 48271) % 2147483647) % 5000).join(' '));
  const speeds = [];
  for (const end = performance.now() + 1000 * process.argv[1]; performance.now() < end; ) {
    const began = performance.now();
    deflateSync(text);
    speeds.push(text.length / 1000 / (performance.now() - began));
  }
  const { user, system } = process.cpuUsage();
  console.log(JSON.stringify({ speeds, cpuS: (user + system) / 1e6 }));
`;

const SPEED_S = 2;
const PROBE_S = 2;

/** An idle CPU has no time stolen from it, so noise can be told only while it works. */
async function probe(lab: Lab, seconds: number): Promise<{ speed: number; noise?: string }> {
  const { cpuSets } = lab;
  const station = lab.stations[0]!;
  const { host, idlers } = station;
  const cpus = allCpus(cpuSets);
  const sample = async () => ({
    ...(await host.cpuTimes(cpus)),
    ownS: await harnessCpuS(station),
    atS: lab.clock.nowS(),
  });
  const before = await sample();
  const command = { argv: [host.account.node, '-e', WORK, String(seconds)], cwd: '/', inherit: ['PATH'] };
  const output = await execute(host, 'Timing this machine', command, { cpus: cpuSets.server, capture: true });
  const after = await sample();
  const { speeds, cpuS } = JSON.parse(output) as { speeds: number[]; cpuS: number };
  const share = (key: Exclude<keyof typeof before, 'throttledS'>): number =>
    (100 * (after[key] - before[key])) / (after.atS - before.atS);
  const foreignPct = share('busyS') - share('ownS') - (100 * cpuS) / (after.atS - before.atS);
  const stealPct = share('stealS') / (idlers.length || cpuSets.server.length);
  const noise = isNoisy({ stealPct })
    ? `its host takes ${Math.round(stealPct)}% of the CPU time (steal)`
    : isNoisy({ stealPct, foreignPct })
      ? `other programs use ${Math.round(foreignPct)}% of a CPU`
      : undefined;
  return { speed: median(speeds), noise };
}

/** Megabytes a second that one of the server's CPUs compresses. */
export async function referenceSpeed(lab: Lab): Promise<number> {
  return Number((await probe(lab, SPEED_S)).speed.toPrecision(3));
}

/** Gives the seconds that it waited. `onNoise` is called before the first wait, with the cause. */
export async function untilQuiet(lab: Lab, mostS: number, onNoise: (cause: string) => void): Promise<number> {
  const beganS = lab.clock.nowS();
  const waitedS = (): number => lab.clock.nowS() - beganS;
  for (let told = false; waitedS() < mostS; told = true) {
    const { noise } = await probe(lab, PROBE_S);
    if (!noise) break;
    if (!told) onNoise(noise);
  }
  return waitedS();
}
