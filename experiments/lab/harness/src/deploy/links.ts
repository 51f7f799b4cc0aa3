/** The network between a lab's hosts: how fast it is, and how much of it a window used. */
import { type Link, describeRoles } from '#analysis';
import { Failure } from '../errors.ts';
import type { Role } from '../host/host.ts';
import type { Lab } from './lab.ts';

/** Who connects to whom. */
const CALLS: [Role, Role][] = [
  ['generator', 'server'],
  ['server', 'services'],
];

export async function measureLinks({ hosts }: Lab): Promise<Link[]> {
  const links: Link[] = [];
  for (const [from, to] of CALLS.filter(([a, b]) => hosts[a] !== hosts[b])) {
    const address = await hosts[to].awaitProbe();
    const figures = await hosts[from].probeLink(address).catch(({ message }: Error) => {
      throw new Failure(
        `The host of ${describeRoles([from])} cannot reach that of ${describeRoles([to])} at ${address}: ${message.replace(/\.$/, '')}. ` +
          'Check the address, and let the hosts reach each other on all TCP ports above 1023.',
      );
    });
    links.push({ from, to, ...figures });
  }
  return links;
}

/**
 * For each host and direction, how long its link would take to carry all that it has carried so far. A host's bandwidth
 * is the most that any of its links showed. Empty on one machine.
 */
export async function linkSeconds({ stations, links }: Lab): Promise<number[]> {
  const all = stations.map(async ({ host, roles }) => {
    const rates = links.flatMap(({ from, to, sendMbps, receiveMbps }) =>
      roles.includes(from) ? [[sendMbps, receiveMbps]] : roles.includes(to) ? [[receiveMbps, sendMbps]] : [],
    );
    if (rates.length === 0) return [];
    const mbps = (way: number): number => Math.max(...rates.map((each) => each[way]!));
    return (await host.networkBytes()).map((bytes, way) => (8 * bytes) / 1e6 / mbps(way));
  });
  return (await Promise.all(all)).flat();
}

/** Adds what was carried between two readings to `totals`. */
export function carried(before: number[], after: number[], totals: number[] = []): number[] {
  return after.map((seconds, index) => seconds - before[index]! + (totals[index] ?? 0));
}

export function busiestLinkS(totals: number[]): number | undefined {
  return totals.length > 0 ? Math.max(...totals) : undefined;
}
