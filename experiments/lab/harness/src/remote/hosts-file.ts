/** The file that says which machine plays which role. site/docs/guides/hosts.md explains it. */
import os from 'node:os';
import path from 'node:path';
import { existsSync } from 'node:fs';
import { isIPv4 } from 'node:net';
import * as z from 'zod';
import { fromCaller, shown } from '#store';
import { UsageError } from '../errors.ts';
import { ROLES, type Role } from '../host/host.ts';
import { object } from '../study/schema.ts';
import { YamlFile } from '../study/yaml-file.ts';

const entry = object({
  ssh: z
    .string()
    .regex(
      /^[^-\s\p{C}][^\s\p{C}]*$/u,
      'expected a destination as ssh takes it, such as "me@app-1". Options go in your ssh_config',
    )
    .optional(),
  address: z
    .string()
    .refine(
      (text) => isIPv4(text) && text !== '0.0.0.0',
      'expected one IPv4 address of that machine, such as 10.0.0.2',
    ),
}).optional();

const schema = object({
  server: entry,
  generator: entry,
  services: entry,
  sshConfig: z.string().min(1).optional(),
});

export interface HostEntry {
  roles: Role[];
  /** Absent for the harness's own machine. */
  ssh?: string;
  /** Absent only there. */
  address?: string;
}

export interface HostsFile {
  file: string;
  sshConfig?: string;
  /** The server's comes first. */
  entries: HostEntry[];
}

/** For a runner, whose workflow gives no path. */
export function defaultHostsFile(): string {
  const config = process.env.XDG_CONFIG_HOME || path.join(os.homedir(), '.config');
  return process.env.LOADBEARING_HOSTS || path.join(config, 'loadbearing/hosts.yaml');
}

export function readHostsFile(given: string): HostsFile {
  const file = fromCaller(given);
  const yaml = new YamlFile(file, 'hosts file');
  const data = yaml.parse(schema);
  const entries: HostEntry[] = [];
  for (const role of ROLES) {
    const { ssh, address } = data[role] ?? {};
    const same = entries.find((each) => each.ssh === ssh);
    if (same?.address && address && same.address !== address)
      throw yaml.error(
        [role, 'address'],
        `the ${role} shares a host with the ${same.roles[0]}, so it needs the same address, ${same.address}.`,
      );
    if (same) Object.assign(same, { roles: [...same.roles, role], address: same.address ?? address });
    else entries.push({ roles: [role], ssh, address });
  }
  if (entries.every(({ ssh }) => !ssh))
    throw new UsageError(
      `${shown(file)}: no role has an "ssh" destination. Give one, or run without --hosts.`,
    );
  const onLoopback = entries.length > 1 && entries.find(({ address }) => address?.startsWith('127.'));
  if (onLoopback)
    throw yaml.error(
      [onLoopback.roles[0]!, 'address'],
      `the other hosts cannot reach ${onLoopback.address}. Give the address that they know it by.`,
    );
  const sshConfig =
    data.sshConfig && path.resolve(path.dirname(file), data.sshConfig.replace(/^~(?=\/)/, os.homedir()));
  if (sshConfig && !existsSync(sshConfig))
    throw yaml.error(['sshConfig'], `there is no file ${shown(sshConfig)}.`);
  return { file, sshConfig, entries };
}
