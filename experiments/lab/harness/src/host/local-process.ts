/** A command on this machine, with all that it starts. */
import path from 'node:path';
import type { Readable, Writable } from 'node:stream';
import { sum } from 'simple-statistics';
import { CpuAccount } from './cpu-account.ts';
import type { Process, Sample } from './host.ts';
import type { Kept } from './keeper.ts';
import { listenersAmong } from './listeners.ts';
import type { Log } from './log.ts';
import { residentMb } from './memory.ts';
import { pinAll, pinThread } from './pin.ts';
import { compilerThreads, readStat, runsJvm, statusKb, threadsOf } from './procfs.ts';
import { isAlive } from './tree.ts';

const WATCH_EVERY_MS = 50;

export class LocalProcess implements Process {
  readonly stdin: Writable | null;
  readonly stdout: Readable | null;
  readonly ended: Promise<string>;
  exit: string | undefined;
  private readonly account: CpuAccount;
  private watch?: NodeJS.Timeout;
  private frozen = false;
  private readonly jvms = new Set<number>();
  private readonly compilerCpuS = new Map<string, number>();

  constructor(
    private readonly kept: Kept,
    private readonly log: Log,
  ) {
    ({ stdin: this.stdin, stdout: this.stdout } = kept);
    this.account = new CpuAccount(kept.tree);
    // A write to a process that has ended is reported through `ended`.
    this.stdin?.on('error', () => undefined);
    this.ended = kept.ended.then((exit) => {
      clearInterval(this.watch);
      return (this.exit = exit);
    });
  }

  private pids(): number[] {
    return this.kept.tree
      .members()
      .filter(isAlive)
      .map(({ pid }) => pid);
  }

  async pin(cpus: number[], compilerCpus?: number[]): Promise<void> {
    await this.kept.started;
    pinAll(() => this.pids(), cpus);
    if (!compilerCpus) return;
    for (const dir of this.pids().flatMap(compilerThreads))
      pinThread(Number(path.basename(dir)), compilerCpus);
  }

  async freeze(): Promise<void> {
    this.frozen = true;
    await this.kept.started;
    await this.kept.tree.freeze();
  }

  async thaw(): Promise<void> {
    this.frozen = false;
    await this.kept.started;
    this.kept.tree.thaw();
  }

  async sample(): Promise<Sample> {
    const cpuS = this.account.totalS();
    if (this.account.needsWatching && this.exit === undefined)
      this.watch ??= setInterval(() => this.frozen || this.account.totalS(), WATCH_EVERY_MS).unref();
    const members = this.kept.tree.knownMembers().filter(isAlive);
    return {
      cpuS,
      peakRssMb: sum(members.map(({ pid }) => statusKb(pid, 'VmHWM'))) / 1024,
      threads: sum(members.map(({ threads }) => threads)),
    };
  }

  async threadCpuS(): Promise<Record<string, number>> {
    const threads = this.pids().flatMap(threadsOf);
    return Object.fromEntries(threads.map((dir) => [dir, readStat(dir)?.cpuS ?? 0]));
  }

  async residentMb(): Promise<number> {
    return residentMb(this.pids());
  }

  async jitCpuS(): Promise<number | undefined> {
    // This is read around every slice. Once a JVM is found, others can wait for the next freeze or sample.
    const members = this.jvms.size > 0 ? this.kept.tree.knownMembers() : this.kept.tree.members();
    for (const { pid } of members.filter((each) => !this.jvms.has(each.pid))) {
      for (const dir of compilerThreads(pid)) {
        this.jvms.add(pid);
        this.compilerCpuS.set(dir, 0);
      }
    }
    let total: number | undefined;
    for (const [dir, last] of this.compilerCpuS) {
      const now = readStat(dir)?.cpuS ?? last;
      this.compilerCpuS.set(dir, now);
      total = (total ?? 0) + now;
    }
    return total;
  }

  async jvmPid(): Promise<number | undefined> {
    return this.pids().find(runsJvm);
  }

  async listensOn(port: number): Promise<boolean> {
    return listenersAmong(this.pids(), port).length > 0;
  }

  async dropGrace(): Promise<void> {
    this.kept.dropGrace();
  }

  logTail(): string {
    return this.log.tail();
  }

  async refreshLog(): Promise<void> {}

  async stop(): Promise<void> {
    this.kept.kill();
    await this.ended;
    this.log.close();
  }
}
