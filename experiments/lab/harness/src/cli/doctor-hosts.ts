import { describeLink, describeStorage } from '#analysis';
import { closeLab, labAt, surveySpread } from '../deploy/lab.ts';
import { measureLinks } from '../deploy/links.ts';
import type { CpuSets } from '../host/cpu-plan.ts';
import type { Role } from '../host/host.ts';
import type { Machine } from '../host/machine.ts';
import { lacking } from '../remote/agent.ts';
import type { Surveyed } from '../remote/survey.ts';
import { TOOLS, type ToolName } from '../tools/tools.ts';
import { paragraphs } from './render/blocks.ts';

/** What some study needs there. The clients are for a study's own check of its database. */
const ROLE_TOOLS: Record<Role, ToolName[]> = {
  server: ['jdk', 'mariadb-client', 'psql'],
  generator: [],
  services: ['mariadb', 'mariadb-client', 'postgres', 'psql', 'redis'],
};

export function describeHardware(machine: Machine): string {
  const { cpuModel, cores, memoryMb, kernel } = machine;
  return `${cpuModel}: ${cores.flat().length} CPUs on ${cores.length} cores, ${memoryMb} MB, Linux ${kernel}, ${describeStorage(machine)}`;
}

async function describeHost(host: Surveyed, cpuSets: CpuSets): Promise<string> {
  const { name, roles, machine, connection, heldBy } = host;
  const wanted = [...new Set(roles.flatMap((role) => ROLE_TOOLS[role]))];
  const { missing, commands } = await (connection?.briefly((agent) => agent.lacking(wanted)) ??
    lacking(wanted));
  const lines = [
    describeHardware(machine),
    roles.map((role) => `${role} on ${cpuSets[role].join()}`).join(', '),
    ...(heldBy ? [`It is held by ${heldBy}. A run would wait for it.`] : []),
    ...missing.map((tool) => `It lacks ${tool}, which ${TOOLS[tool].purpose}.`),
    ...(missing.length > 0
      ? ['A run as root sets up what it needs. To install all of it by hand:']
      : ['It lacks nothing.']),
    ...commands.map((command) => `  ${command}`),
  ];
  return [`${name.replace(/^t/, 'T')}:`, ...lines.map((line) => `  ${line}`)].join('\n');
}

/** Installs nothing. It leaves a copy of the agent on each host, and fills each link for two seconds. */
export async function doctorHosts(file: string): Promise<number> {
  const venue = await surveySpread(file);
  const hosts = venue.spread!;
  console.log(paragraphs(await Promise.all(hosts.map((host) => describeHost(host, venue.cpuSets)))));
  const lab = labAt(venue);
  try {
    // The probe would disturb a measurement.
    const isHeld = hosts.some(({ heldBy }) => heldBy);
    const links = isHeld
      ? ['The links were not measured, since a host is in use.']
      : (await measureLinks(lab)).map(describeLink);
    console.log(['', ...links].join('\n'));
    return 0;
  } finally {
    closeLab(lab);
  }
}
