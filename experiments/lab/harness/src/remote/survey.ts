/** Reaches every host of a hosts file, and refuses an arrangement that cannot work. It starts and installs nothing. */
import dgram from 'node:dgram';
import { once } from 'node:events';
import { median } from 'simple-statistics';
import { describeRoles } from '#analysis';
import { shown } from '#store';
import { hideNames } from '../anonymous.ts';
import { UsageError } from '../errors.ts';
import type { Role } from '../host/host.ts';
import { needTool } from '../tools/install.ts';
import { type Facts, factsOf, ownIdentity } from './agent.ts';
import { Connection } from './connection.ts';
import type { HostEntry, HostsFile } from './hosts-file.ts';

export interface Surveyed extends Facts {
  /** Such as: the host of the server (me@app-1). */
  name: string;
  roles: Role[];
  address: string;
  /** These two are absent for the harness's own machine. */
  connection?: Connection;
  controlMs?: number;
}

const PINGS = 9;

/** The one that this machine would send from. Connecting a UDP socket sends nothing. */
async function addressTowards(peer: string, file: string): Promise<string> {
  const socket = dgram.createSocket('udp4');
  try {
    socket.connect(9, peer);
    await once(socket, 'connect');
    return socket.address().address;
  } catch {
    throw new UsageError(
      `${shown(file)}: a role stays on this machine, which has no route to ${peer}. Give that role a host too.`,
    );
  } finally {
    socket.close();
  }
}

async function surveyOne(entry: HostEntry, { file, sshConfig, entries }: HostsFile): Promise<Surveyed> {
  const { roles, ssh } = entry;
  if (!ssh) {
    const address = entry.address ?? (await addressTowards(entries.find((each) => each.ssh)!.address!, file));
    return {
      ...(await factsOf(address)),
      name: `the host of ${describeRoles(roles)} (this machine)`,
      roles,
      address,
    };
  }
  const connection = await Connection.open(entry, sshConfig);
  return connection.briefly(async (agent) => {
    const facts = await agent.facts();
    hideNames(
      ...ssh.replace(/^ssh:\/\/|:\d+$/g, '').split('@'),
      facts.hostName,
      facts.hostName.split('.')[0]!,
      facts.account.user,
    );
    const times: number[] = [];
    while (times.length < PINGS) {
      const began = performance.now();
      await agent.ping();
      times.push(performance.now() - began);
    }
    const { name, address } = connection;
    return { ...facts, name, roles, address, connection, controlMs: Number(median(times).toPrecision(2)) };
  });
}

/** In the file's order. The problems of all hosts are reported together. */
export async function surveyHosts(hostsFile: HostsFile): Promise<Surveyed[]> {
  await needTool('ssh');
  const settled = await Promise.allSettled(hostsFile.entries.map((entry) => surveyOne(entry, hostsFile)));
  const hosts = settled.flatMap((each) => (each.status === 'fulfilled' ? each.value : []));
  const problems = settled.flatMap((each) =>
    each.status === 'rejected' ? (each.reason as Error).message : [],
  );
  for (const host of hosts) {
    const twin = hosts.find(({ identity }) => identity === host.identity)!;
    if (!host.hasAddress)
      problems.push(
        `Cannot use ${host.name}: none of its interfaces has the address ${host.address}. In a cloud, give the private one.`,
      );
    if (host.connection && host.identity === ownIdentity())
      problems.push(`Cannot use ${host.name}: it is this machine. Leave out its "ssh".`);
    else if (twin !== host && twin.connection && host.connection)
      problems.push(`Cannot use ${host.name}: it is also ${twin.name}. Give both the same "ssh".`);
  }
  if (problems.length > 0) throw new UsageError(problems.join('\n'));
  return hosts;
}
