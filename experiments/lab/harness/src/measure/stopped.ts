/** Whether a server has stopped serving, where no process of ours has ended to show it. */
import type { Lab } from '../deploy/lab.ts';
import { probe } from '../load/generator.ts';
import type { WindowResult } from '../load/source.ts';
import { type Target, trafficFor } from './target.ts';

const PATIENCE_S = 10;

/** Takes a target whose window is over. A pause, or a request that hung by itself, leaves it able to answer a new one. */
export async function whyStopped(
  lab: Lab,
  target: Target,
  result: WindowResult,
): Promise<string | undefined> {
  const { cell, deployment } = target;
  if (result.broken && (await deployment.wentAway())) return 'The server went away.';
  // An open loop may overload our own server on purpose, and counts every request that it leaves unanswered.
  const isSuspect = deployment.isOurs ? cell.loadModel === 'users' : !!result.ok_ever;
  if (!result.went_silent || !isSuspect) return undefined;
  const traffic = trafficFor(target);
  const timeout_s = Math.min(traffic.timeout_s, PATIENCE_S);
  const probed = await deployment.whileThawed(() => probe(lab, { ...traffic, timeout_s }));
  deployment.acknowledge(probed);
  return probed.silent ? 'The server stopped answering.' : undefined;
}
