/** What a reader should know about the machine of a run. */
import type { Link, Provenance } from '../format/run.ts';
import { formatNumber } from './describe.ts';

type Place = Pick<Provenance, 'machine' | 'cpuSets'>;

const PARTY_NAMES = { server: 'the server', generator: 'the load generator', services: 'the services' };
const list = new Intl.ListFormat('en-GB');

/** One sentence for each way in which the CPUs are fewer cores than they seem. Empty where there is none. */
export function describeSharedCores({ machine, cpuSets }: Place): string[] {
  const { server, sharedCores = [] } = cpuSets;
  const sentences = sharedCores.map((parties) => `${describeRoles(parties)} share a physical core.`);
  if (server.length > 1 && machine.cores.some((core) => server.every((cpu) => core.includes(cpu))))
    sentences.push(`the server's ${server.length} CPUs are threads of one core.`);
  return sentences.map((sentence) => sentence.replace(/^t/, 'T'));
}

/** "the load generator and the services" */
export function describeRoles(roles: (keyof typeof PARTY_NAMES)[]): string {
  return list.format(roles.map((role) => PARTY_NAMES[role]));
}

export function describeLink({ from, to, roundTripMs, sendMbps, receiveMbps }: Link): string {
  const [there, back] = [sendMbps, receiveMbps].map(formatNumber);
  return `From ${PARTY_NAMES[from]} to ${PARTY_NAMES[to]}: a round trip of ${formatNumber(roundTripMs)} ms, ${there} Mbit/s there and ${back} back.`;
}

/** Undefined where the run did not record it. */
export function describeStorage({ fileSystem, fileSystemInMemory }: Place['machine']): string | undefined {
  return fileSystem && `files on ${fileSystem}${fileSystemInMemory ? ' (in memory)' : ''}`;
}

/** Sentences on what makes figures from this machine mean less than they seem to. */
export function machineWarnings(place: Place): string[] {
  const inMemory = 'Databases and scratch files are in memory, so nothing is flushed to a disk.';
  return [...describeSharedCores(place), ...(place.machine.fileSystemInMemory ? [inMemory] : [])];
}
