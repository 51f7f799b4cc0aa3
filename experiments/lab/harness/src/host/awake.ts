/**
 * Keeps CPUs from going idle, as the kernel's `idle=poll` does. A virtual CPU that idles is given back to its host,
 * and a busy host can take milliseconds to return it, on every wake-up.
 */
import path from 'node:path';
import { once } from 'node:events';
import { fileURLToPath } from 'node:url';
import type { Host, Process } from './host.ts';
import type { Machine } from './machine.ts';
import { switchOf } from './switches.ts';

const SCRIPT = fileURLToPath(new URL('idler.pl', import.meta.url));
/** The number of the system call sched_yield. Newer architectures, such as arm64 and RISC-V, all have the same. */
const SYS_SCHED_YIELD =
  { x64: 24, ia32: 158, arm: 158, s390x: 158, ppc64: 158 }[process.arch as string] ?? 124;

/** An idler would use up a quota, and would slow the other thread of its core. */
export function mayKeepAwake(
  { cores, cpuQuota }: Pick<Machine, 'cores' | 'cpuQuota'>,
  cpus: number[],
): boolean {
  const sharesCore = cores.some((core) => core.filter((cpu) => cpus.includes(cpu)).length > 1);
  return (switchOf('LOADBEARING_KEEP_AWAKE') ?? true) && cpuQuota === null && !sharesCore;
}

/** Gives an idler for each CPU, or none where the system refuses their priority. */
export async function startIdlers(host: Host, cpus: number[]): Promise<Process[]> {
  const cwd = await host.copyOf(path.dirname(SCRIPT), [SCRIPT]);
  const argv = ['chrt', '--idle', '0', 'perl', path.basename(SCRIPT), String(SYS_SCHED_YIELD)];
  const idlers = cpus.map((cpu) => host.start({ argv, cwd, inherit: ['PATH'] }, { cpus: [cpu], talk: true }));
  await Promise.all(idlers.map(({ stdout, ended }) => Promise.race([once(stdout!, 'data'), ended])));
  if (idlers.every(({ exit }) => exit === undefined)) return idlers;
  await Promise.all(idlers.map((idler) => idler.stop()));
  return [];
}
