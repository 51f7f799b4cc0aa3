/** A real MariaDB in a scratch folder, with one database and one user who may touch nothing else. */
import path from 'node:path';
import { randomUUID } from 'node:crypto';
import type { Host } from '../host/host.ts';
import { type Database, type LaidOut, NAME, loadWith, oncePerHost, setUp } from './database.ts';
import type { Lab } from './lab.ts';

const TOOLS = ['mariadb', 'mariadb-client'] as const;

const asUser = ({ account }: Host): string[] => (account.isRoot ? ['--user=root'] : []);

async function makeTemplate({ hosts: { services: host }, builder }: Lab): Promise<string> {
  const { mariadb: server } = await host.needTools(TOOLS);
  builder.versions.mariadb = server.version;
  const dir = await host.scratchDir();
  const base = path.resolve(server.file, '../..');
  const install = [path.join(base, 'bin/mariadb-install-db'), '--no-defaults', `--basedir=${base}`];
  const options = [`--datadir=${dir}`, '--skip-test-db', '--skip-name-resolve', ...asUser(host)];
  await setUp(host, 'Setting up MariaDB', { argv: [...install, ...options], cwd: dir });
  return dir;
}

const prepare = oncePerHost(makeTemplate);

async function layOut(lab: Lab, dir: string, address: string): Promise<LaidOut> {
  const host = lab.hosts.services;
  const [ip, port] = address.split(':');
  const password = randomUUID();
  // Another host's connections may come from any of its addresses.
  const user = `${NAME}@'${host === lab.hosts.server ? ip : '%'}'`;
  const sql = [
    `CREATE DATABASE ${NAME} CHARACTER SET utf8mb4;`,
    `CREATE USER ${user} IDENTIFIED BY '${password}';`,
    `GRANT ALL ON ${NAME}.* TO ${user};`,
  ];
  // Flushed now, so that the kernel does not write the copy out during a measurement.
  const copy = 'cp -R "$TEMPLATE" data && printf "%s\\n" "$SQL" > start.sql && sync data/ib*';
  const env = { TEMPLATE: await prepare(lab), SQL: sql.join('\n') };
  await setUp(host, 'Setting up MariaDB', { argv: ['sh', '-c', copy], cwd: dir, env });

  const tools = await host.needTools(TOOLS);
  const client = tools['mariadb-client'].file;
  // The client would take its character set from the locale.
  const options = ['--no-defaults', '--default-character-set=utf8mb4'];
  const connection = [...options, `--host=${ip}`, `--port=${port}`, `--user=${NAME}`, NAME];
  return {
    password,
    argv: [
      tools.mariadb.file,
      '--no-defaults',
      `--datadir=${dir}/data`,
      `--tmpdir=${dir}`,
      `--init-file=${dir}/start.sql`,
      // Relative to the data folder, since a socket's whole path may not pass 107 bytes.
      '--socket=./socket',
      `--bind-address=${ip}`,
      `--port=${port}`,
      '--skip-name-resolve',
      // The harness's test of the port is a connection without a handshake, which counts as an error.
      '--log-warnings=1',
      ...asUser(host),
    ],
    load: loadWith(host, 'MariaDB', [client, ...connection], { MYSQL_PWD: password }),
  };
}

export const mariadb: Database = { tools: [...TOOLS], client: 'mariadb-client', prepare, layOut };
