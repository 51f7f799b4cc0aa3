/** Requests that a server may still be working on, though the generator has given them up. */
import type { Deployment } from '../deploy/deployment.ts';
import type { Lab } from '../deploy/lab.ts';
import { probe } from '../load/generator.ts';
import type { Outcome } from '../load/source.ts';
import { warmUpTraffic } from '../load/traffic.ts';
import type { Cell } from '../study/cell.ts';

const PROBES = 32;

export const leftBacklog = ({ abandoned = 0, timeouts = 0 }: Outcome): boolean => abandoned + timeouts > 0;

/** Whether a backlog clears in time: new requests on many connections queue behind it wherever it is. */
export async function shedsBacklog(
  lab: Lab,
  cell: Cell,
  deployment: Deployment,
  patienceS: number,
): Promise<boolean> {
  const traffic = warmUpTraffic(cell, deployment.addresses, 1);
  const requests = Array.from({ length: PROBES }, () => ({ ...traffic.requests[0]!, weight: undefined }));
  const probed = await probe(lab, { ...traffic, requests, connections: PROBES, timeout_s: patienceS });
  deployment.acknowledge({ ok_ever: probed.ok, requests_ok_ever: [probed.ok] });
  return probed.fault === undefined;
}
