/** A real Redis in a scratch folder. It has a password, and saves nothing. */
import path from 'node:path';
import { randomUUID } from 'node:crypto';
import { type Database, type LaidOut, loadWith, setUp } from './database.ts';
import type { Lab } from './lab.ts';

async function prepare({ hosts, builder }: Lab): Promise<string> {
  const { redis: server } = await hosts.services.needTools(['redis']);
  builder.versions.redis = server.version;
  return server.file;
}

async function layOut(lab: Lab, dir: string, address: string): Promise<LaidOut> {
  const [ip, port] = address.split(':') as [string, string];
  const password = randomUUID();
  const config = [`bind ${ip}`, `port ${port}`, `requirepass ${password}`, `dir "${dir}"`, 'save ""'];
  // Redis is one program, which is a server or a file checker by the name that it is called by.
  const write = 'ln -s "$PROGRAM" redis-server && printf "%s\\n" "$CONFIG" > redis.conf';
  const env = { PROGRAM: await prepare(lab), CONFIG: config.join('\n') };
  await setUp(lab.hosts.services, 'Setting up Redis', { argv: ['sh', '-c', write], cwd: dir, env });

  // Only with --pipe does a refused command fail the client.
  const client = [path.join(path.dirname(env.PROGRAM), 'redis-cli'), '-h', ip, '-p', port, '--pipe'];
  return {
    password,
    argv: [path.join(dir, 'redis-server'), path.join(dir, 'redis.conf')],
    load: loadWith(lab.hosts.services, 'Redis', client, { REDISCLI_AUTH: password }),
  };
}

export const redis: Database = { tools: ['redis'], client: 'redis', prepare, layOut };
