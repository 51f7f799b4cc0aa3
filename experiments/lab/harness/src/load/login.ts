/** Values that a server gives out when the lab logs in to it, such as a token that only that process accepts. */
import { Deployment } from '../deploy/deployment.ts';
import type { Lab } from '../deploy/lab.ts';
import { Failure, problemOf } from '../errors.ts';
import type { Reply } from '../host/ask.ts';
import { execute } from '../host/execute.ts';
import { LIMITS } from '../limits.ts';
import { addSecrets, maskOutput } from '../secrets.ts';
import type { Cell } from '../study/cell.ts';
import { requestsIn } from '../study/layers.ts';
import { headerOf, namesIn, syntaxOf } from '../study/placeholders.ts';
import { type Launch, launchKey, quickToStart } from '../study/programs.ts';
import { type Login, faultIn, linesIn, poolsFor } from '../study/values.ts';
import { Varying } from './varying.ts';

const QUOTED_CHARS = 200;

function loginsOf({ settings, values }: Launch): [name: string, Login][] {
  const used = requestsIn(settings).flatMap(([, request]) => namesIn(request));
  return [...(values ?? [])].flatMap(([name, value]) =>
    value.kind === 'login' && used.includes(name) ? [[name, value] as [string, Login]] : [],
  );
}

async function byCommand(
  { home }: Lab,
  { dir }: Launch,
  what: string,
  command: string,
  address: string,
): Promise<string[]> {
  const call = { argv: ['sh', '-c', command], cwd: dir, env: { SERVER_ADDR: address } };
  const lines = linesIn(await execute(home, what, call, { capture: true, timeoutS: LIMITS.valueCommandS }));
  const fault = faultIn(lines);
  if (fault) throw new Failure(`${what} ${fault}.`);
  return lines;
}

/** `field` may lead into the JSON with dots, as in "data.token". */
function takenFrom({ text, cookies = [] }: Reply, { field, cookie }: Login['spec']): string | undefined {
  if (cookie)
    return cookies
      .find((each) => each.startsWith(`${cookie}=`))
      ?.split(';')[0]!
      .slice(cookie.length + 1);
  let found: unknown;
  try {
    found = field!
      .split('.')
      .reduce<unknown>((json, key) => (json as Record<string, unknown>)[key], JSON.parse(text));
  } catch {
    return undefined;
  }
  return typeof found === 'string' || typeof found === 'number' ? `${found}` : undefined;
}

async function byRequest(
  lab: Lab,
  { settings, values }: Launch,
  what: string,
  spec: Login['spec'],
  address: string,
): Promise<string> {
  const { path, headers = {}, body, method = body === undefined ? 'GET' : 'POST' } = spec;
  const varying = new Varying(poolsFor(address, values));
  const syntax = syntaxOf(body, headerOf(spec, 'content-type'));
  const isUntypedJson = syntax === 'json' && !headerOf(spec, 'content-type');
  const asked = { address, tls: !!settings.client?.tls };
  const reply = await lab.hosts.server
    .ask(asked, varying.filled(path!, 'path'), LIMITS.valueCommandS * 1000, {
      method,
      headers: {
        ...(isUntypedJson && { 'content-type': 'application/json' }),
        ...Object.fromEntries(
          Object.entries(headers).map(([name, text]) => [name, varying.filled(text, 'header')]),
        ),
      },
      body: body && varying.filled(body, syntax),
      // A form's login sets its cookie on the redirect.
      redirect: 'manual',
    })
    .catch(() => undefined);
  const request = `The request was ${method} ${path}`;
  if (!reply) throw new Failure(`${what} got no reply. ${request}.`);
  const got = `${what} got status ${reply.status}`;
  if (reply.status >= 400)
    throw new Failure(
      `${got}. ${request}, and the reply: ${JSON.stringify(maskOutput(reply.text).slice(0, QUOTED_CHARS))}`,
    );
  const value = takenFrom(reply, spec);
  // This reply is not quoted, since it may hold the token under another name.
  if (!value)
    throw new Failure(
      `${got}, without ${spec.cookie ? `a cookie "${spec.cookie}"` : `a JSON field "${spec.field}"`}. ${request}.`,
    );
  return value;
}

/** Takes a server that is running and not frozen. From then on, its requests carry what it gave out. */
export async function logIn(lab: Lab, launch: Launch, address: string): Promise<void> {
  for (const [name, { spec, cells }] of loginsOf(launch)) {
    const what = `The login for value "${name}"`;
    const taken = spec.command
      ? await byCommand(lab, launch, what, spec.command, address)
      : [await byRequest(lab, launch, what, spec, address)];
    addSecrets(taken);
    cells.set(address, taken);
  }
}

/** Tries each variant's login on processes of its own, so that a wrong one ends the run before anything gets load. */
export async function requireLogins(lab: Lab, cells: Cell[]): Promise<void> {
  const keyOf = (cell: Cell): string =>
    launchKey(cell) +
    loginsOf(cell)
      .map(([name]) => name)
      .join();
  const distinct = new Map(
    cells.filter((cell) => loginsOf(cell).length > 0).map((cell) => [keyOf(cell), cell]),
  );
  for (const cell of distinct.values()) {
    const launch = { ...cell, settings: quickToStart(cell.settings) };
    const deployment = await Deployment.start(lab, launch, 1).catch(problemOf);
    // One that cannot start fails in its turn.
    if (typeof deployment === 'string') continue;
    const problem = await logIn(lab, cell, deployment.addresses[0]!)
      .catch(problemOf)
      .finally(() => deployment.stop());
    if (problem) throw new Failure(`Variant "${cell.variant}": ${problem}`);
  }
}
