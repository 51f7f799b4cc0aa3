/** One variant's unmeasured pass: a fresh process answers some requests, and then says what it has found. */
import { type Finding, type PassResult, findingsSchema } from '#analysis';
import { Deployment } from '../deploy/deployment.ts';
import type { Lab } from '../deploy/lab.ts';
import { Failure } from '../errors.ts';
import { withLiveLog } from '../host/execute.ts';
import { probe } from '../load/generator.ts';
import { describeFault } from '../load/hints.ts';
import { logIn } from '../load/login.ts';
import { DEFAULT_TIMEOUT_S, trafficOf } from '../load/traffic.ts';
import { maskOutput } from '../secrets.ts';
import type { Inspection } from '../study/passes.ts';
import { requestsOf } from '../study/settings.ts';

/** Enough to tell what happens for every request from what happens once. */
const REQUESTS = 300;

async function fetchFindings(deployment: Deployment, path: string): Promise<Finding[]> {
  let json: unknown;
  try {
    const reply = await deployment.ask(deployment.addresses[0]!, path, DEFAULT_TIMEOUT_S * 1000);
    if (!reply.ok) throw new Error(`status ${reply.status}`);
    json = JSON.parse(reply.text);
  } catch (error) {
    throw new Failure(
      `The server gave no JSON at ${path}: ${error instanceof SyntaxError ? 'it does not parse' : (error as Error).message}.`,
    );
  }
  const { data, error } = findingsSchema.safeParse(json);
  if (data) return data;
  const { path: place, message } = error.issues[0]!;
  throw new Failure(`${path} must give a list of findings. At ${place.join('.') || 'the top'}: ${message}.`);
}

export async function inspect(lab: Lab, inspection: Inspection): Promise<PassResult> {
  const { pass, variant, settings, findingsPath } = inspection;
  const deployment = await Deployment.start(
    lab,
    { ...inspection, settings: { ...settings, instances: 1 } },
    1,
  );
  try {
    await logIn(lab, inspection, deployment.addresses[0]!);
    const load = { model: 'users', users: 1 } as const;
    const traffic = trafficOf(settings, deployment.addresses, load, DEFAULT_TIMEOUT_S, inspection);
    const probed = await probe(lab, traffic, Math.ceil(REQUESTS / requestsOf(settings).length));
    const { fault, ok } = probed;
    deployment.assertAlive();
    if (fault)
      throw new Failure(
        await withLiveLog(describeFault(fault, probed, settings, traffic), deployment.servers[0]!),
      );
    const findings = await fetchFindings(deployment, findingsPath);
    return {
      pass,
      variant,
      requests: ok,
      findings: findings
        .sort((a, b) => b.count - a.count)
        .map(({ what, count, stack }) => ({ what: maskOutput(what), count, stack: stack.map(maskOutput) })),
    };
  } finally {
    await deployment.stop();
  }
}
