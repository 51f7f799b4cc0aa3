/** The host that this very process runs on. */
import path from 'node:path';
import { mkdtempSync } from 'node:fs';
import getPort from 'get-port';
import { TOOLS_DIR } from '#store';
import { answers, keepsConnection } from './answers.ts';
import { type AskOptions, type Asked, type Reply, ask } from './ask.ts';
import { throttledS } from './cgroup.ts';
import type { Account, Command, CpuTimes, Host, Process, StartOptions } from './host.ts';
import { startKept } from './keeper.ts';
import { clearAway } from './leftovers.ts';
import { awaitProbe, interfaceOf, probeLink } from './link-probe.ts';
import { LocalProcess } from './local-process.ts';
import { acquireLock } from './lock.ts';
import { Log } from './log.ts';
import { pinProcess } from './pin.ts';
import * as procfs from './procfs.ts';
import { type Storage, findStorage, isOpenToAll } from './storage.ts';
import { guard } from './watchdog.ts';

export const LOOPBACK = '127.0.0.1';

export function ownAccount(): Account {
  const isRoot = process.getuid?.() === 0;
  return { user: process.env.USER ?? '', isRoot, node: process.execPath, toolsDir: TOOLS_DIR };
}

function newRoot({ dir }: Storage): string {
  const root = mkdtempSync(path.join(dir, 'loadbearing-'));
  guard(root);
  return root;
}

export class LocalHost implements Host {
  readonly isRemote = false;
  readonly account = ownAccount();
  readonly answers = answers;
  readonly keepsConnection = keepsConnection;
  readonly probeLink = probeLink;
  private readonly root = newRoot(findStorage());
  private openRoot?: string;
  private started = 0;

  constructor(readonly address = LOOPBACK) {}

  async lock(purpose: string, patienceS?: number): Promise<void> {
    await acquireLock(purpose, patienceS);
  }

  async copyOf(dir: string): Promise<string> {
    return dir;
  }

  start(command: Command, options: StartOptions = {}): Process {
    const log = new Log(path.join(this.root, `${++this.started}.log`));
    return new LocalProcess(startKept(command, options, log.descriptor), log);
  }

  async freeAddress(): Promise<string> {
    return `${this.address}:${await getPort({ host: this.address })}`;
  }

  async scratchDir(forOthers = false): Promise<string> {
    // Only root can give a folder away, and its TMPDIR may be closed to all others.
    const isClosed = forOthers && this.account.isRoot && !isOpenToAll(path.dirname(this.root));
    const root = isClosed ? (this.openRoot ??= newRoot(findStorage({ openToAll: true }))) : this.root;
    return mkdtempSync(path.join(root, 'scratch-'));
  }

  async removeScratch(dir: string): Promise<void> {
    clearAway([dir]);
  }

  async cpuTimes(cpus: number[]): Promise<CpuTimes> {
    return { ...procfs.cpuTimes(cpus), throttledS: throttledS() };
  }

  async ownCpuS(): Promise<number> {
    const { user, system } = process.cpuUsage();
    return (user + system) / 1e6;
  }

  async pinSelf(cpus: number[]): Promise<void> {
    pinProcess(process.pid, cpus);
  }

  ask(asked: Asked, urlPath: string, patienceMs: number, options?: AskOptions): Promise<Reply> {
    return ask(asked, urlPath, patienceMs, options);
  }

  async networkBytes(): Promise<[number, number]> {
    return procfs.networkBytes(interfaceOf(this.address)!);
  }

  awaitProbe(): Promise<string> {
    return awaitProbe(this.address);
  }
}
