/** This machine's physical cores, and which of them are the fast ones. */
import type { Provenance } from '#analysis';
import { allowedCpus, parseCpuList, readOptional, siblingsOf } from './procfs.ts';

function physicalCores(): number[][] {
  const cores = new Map<string, number[]>();
  for (const cpu of allowedCpus()) {
    const siblings = siblingsOf(cpu).join();
    cores.set(siblings, [...(cores.get(siblings) ?? []), cpu]);
  }
  return [...cores.values()];
}

/** Slowest first, since the server takes the last. Equal cores keep the kernel's order. */
export function describeCores(
  cores = physicalCores(),
  read = readOptional,
): Pick<Provenance['machine'], 'cores' | 'fastCpus'> {
  // Intel names its performance cores, and with hyperthreading gives all cores one capacity.
  const listed = read('/sys/devices/cpu_core/cpus')?.trim();
  const speedOf = (cpu: number): number =>
    listed
      ? Number(parseCpuList(listed).includes(cpu))
      : Number(read(`/sys/devices/system/cpu/cpu${cpu}/cpu_capacity`) ?? 0);
  const cpus = cores.flat();
  const best = listed ? 1 : Math.max(...cpus.map(speedOf));
  const fastCpus = cpus.filter((cpu) => speedOf(cpu) === best);
  if (fastCpus.length === cpus.length) return { cores };
  return { cores: cores.toSorted((a, b) => speedOf(a[0]!) - speedOf(b[0]!)), fastCpus };
}
