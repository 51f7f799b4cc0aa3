import { setTimeout as sleep } from 'node:timers/promises';
import { MAX_FOREIGN_CPU_PCT, RUNNERS, describeSharedCores } from '#analysis';
import { UsageError } from '../errors.ts';
import { planCpus } from '../host/cpu-plan.ts';
import { lockHolder } from '../host/lock.ts';
import { type Machine, describeMachine, requireLinux } from '../host/machine.ts';
import { cpuTimes } from '../host/procfs.ts';
import { LIMITS } from '../limits.ts';
import { installCommands } from '../tools/advice.ts';
import { findTool } from '../tools/find.ts';
import { thisSystem } from '../tools/system.ts';
import { TOOLS, type ToolName } from '../tools/tools.ts';
import { describeHardware, doctorHosts } from './doctor-hosts.ts';
import { left, paragraphs, table } from './render/blocks.ts';

/** Nothing can be measured without these. The other tools serve only some commands. */
const ESSENTIAL = ['taskset', 'perl', 'cc', 'cargo'];

function describeClass(runner: (typeof RUNNERS)[number], machine: Machine): string {
  try {
    const cpuSets = planCpus(runner, machine.cores, machine.cpuQuota);
    const { server, generator, services } = cpuSets;
    const shared = describeSharedCores({ machine, cpuSets })
      .map((sentence) => `\n${sentence}`)
      .join('');
    return `server on ${server.join()}, generator on ${generator.join()}, services on ${services.join()}${shared}`;
  } catch (error) {
    if (!(error instanceof UsageError)) throw error;
    return `not here: ${error.message}`;
  }
}

async function warningsOf(machine: Machine): Promise<string[]> {
  const before = cpuTimes(machine.cores.flat());
  await sleep(1000);
  const busyPct = Math.round(100 * (cpuTimes(machine.cores.flat()).busyS - before.busyS));
  const holder = await lockHolder();
  return [
    holder && `The machine is held by ${holder}. A run would wait for it.`,
    busyPct > MAX_FOREIGN_CPU_PCT &&
      `Other programs are using ${busyPct}% of a CPU. Rows may be marked noisy.`,
    machine.fileSystemInMemory &&
      'Databases and scratch files would be in memory. Set TMPDIR to a folder on a disk.',
    machine.openFiles < LIMITS.connections &&
      `The hard limit on open files is ${machine.openFiles}. Variants with thousands of workers or connections need more.`,
  ].filter((warning) => typeof warning === 'string');
}

/** Looks, and installs nothing. */
export async function doctor({ hosts }: { hosts?: string }): Promise<number> {
  if (hosts !== undefined) return doctorHosts(hosts);
  requireLinux();
  const machine = describeMachine();
  const warnings = await warningsOf(machine);
  const tools = Object.entries(TOOLS).map(([name, tool]) => ({ name, tool, found: findTool(tool) }));
  const missing = tools.filter(({ found }) => !found).map(({ name }) => name as ToolName);
  const commands = installCommands(missing, thisSystem()).map((command) => `  ${command}`);
  const advice = 'A command sets up what it needs, where it can. To install all of it by hand:';
  const toolRows = tools.map(({ name, tool, found }) => [name, found?.version ?? 'missing', tool.purpose]);
  const classRows = RUNNERS.filter((runner) => runner !== 'multi-host').map((runner) => [
    runner,
    describeClass(runner, machine),
  ]);
  console.log(
    paragraphs([
      `${describeHardware(machine)}, Node ${process.versions.node}`,
      table(['runner', 'CPUs'].map(left), classRows, 'text'),
      table(['tool', 'version', 'it'].map(left), toolRows, 'text'),
      missing.length ? [advice, ...commands].join('\n') : '',
      warnings.join('\n'),
    ]),
  );
  return missing.some((name) => ESSENTIAL.includes(name)) ? 1 : 0;
}
