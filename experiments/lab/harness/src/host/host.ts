/** Everything the harness does to a process goes through here. Calls are asynchronous, so that a host can be remote. */
import type { Profiler } from 'node:inspector';
import type { Readable, Writable } from 'node:stream';
import type { AskOptions, Asked, Reply } from './ask.ts';
import type { LinkFigures } from './link-probe.ts';

export interface Command {
  argv: string[];
  cwd: string;
  env?: Record<string, string>;
  /** If given, it inherits only these of the harness's variables. */
  inherit?: string[];
}

/**
 * Enough to find and start a program. Any other variable of the caller's could change a variant unrecorded, or send a
 * client elsewhere, as PGSSLMODE, MYSQL_HOST and http_proxy do.
 */
export const INHERITED = ['PATH', 'HOME', 'USER', 'LANG', 'TMPDIR', 'JAVA_HOME', 'LD_LIBRARY_PATH'];

export interface StartOptions {
  cpus?: number[];
  /** Connect to its standard input and output, instead of logging the output. */
  talk?: boolean;
  /** If the command exits with 0, what it started goes on in its place, as a daemon does. Otherwise that is killed. */
  mayDetach?: boolean;
  /** It gets SIGTERM and so long to end before it is killed, however the harness ends. */
  graceS?: number;
}

export interface Sample {
  /** With that of processes that have ended. */
  cpuS: number;
  peakRssMb: number;
  threads: number;
}

/** Running totals of a JVM's garbage collector. */
export interface Collections {
  pausesMs: number[];
  fullCount: number;
  /** These two are unknown with a concurrent collector, and during a long pause. */
  heapMb?: number;
  allocatedMb?: number;
}

export type Runtime = 'jvm' | 'node' | 'python' | 'go' | 'native';

/** One process of a tree, with its CPU seconds: all, those in the kernel, and those of its first thread. */
export interface ProcessUse {
  pid: number;
  runtime: Runtime;
  cpuS: number;
  kernelS: number;
  mainThreadS: number;
}

/** How `exit` begins where the lab lost its own hold on a process. */
export const KEEPER_LOST = 'the loss of its keeper';

/** A process with all its descendants, however they fork or detach. */
export interface Process {
  readonly stdin: Writable | null;
  readonly stdout: Readable | null;
  /** Settles with `exit` once the process has ended. */
  readonly ended: Promise<string>;
  /** Such as "status 1" or "signal SIGKILL"; undefined while it runs. */
  readonly exit: string | undefined;
  /** A JVM's compiler threads go to `compilerCpus`, if given. */
  pin(cpus: number[], compilerCpus?: number[]): Promise<void>;
  /** Settles once it does no more work, which can take a while if it has many busy threads. */
  freeze(): Promise<void>;
  thaw(): Promise<void>;
  sample(): Promise<Sample>;
  /** The CPU seconds of each living thread, by its folder in /proc. */
  threadCpuS(): Promise<Record<string, number>>;
  /** Pages that its processes share count once. Too slow to read within a window. */
  residentMb(): Promise<number>;
  /** CPU seconds used by the JVM's compiler threads; undefined where there are none. */
  jitCpuS(): Promise<number | undefined>;
  hasJvm(): Promise<boolean>;
  /** Of its JVMs, since the first call. Undefined where they cannot be read. Not while frozen. */
  collections(): Promise<Collections | undefined>;
  processes(): Promise<ProcessUse[]>;
  /** These two talk to one of its processes, which only its own host can reach. */
  tellJvm(pid: number, words: string[]): Promise<string>;
  profileNode(pid: number, seconds: number): Promise<Profiler.Profile>;
  /** Whether one of them listens on that TCP port itself, and not Docker or systemd on its behalf. */
  listensOn(port: number): Promise<boolean>;
  /** From now on it is killed at once, whatever its `graceS`. */
  dropGrace(): Promise<void>;
  /** Of a process on another host, as it was at its end or at the last `refreshLog`. */
  logTail(): string;
  refreshLog(): Promise<void>;
  stop(): Promise<void>;
}

export interface CpuTimes {
  /** With the other threads of their physical cores, since work there slows them too. */
  busyS: number;
  stealS: number;
  /** By the quota that the lab runs under, if there is one. It covers all CPUs. */
  throttledS?: number;
}

/** Whom a host's programs run as. */
export interface Account {
  user: string;
  isRoot: boolean;
  /** The path of Node there. */
  node: string;
  /** Where the lab keeps its own tools there. */
  toolsDir: string;
}

export interface Host {
  /** The IP address that its programs listen on. */
  readonly address: string;
  readonly isRemote: boolean;
  readonly account: Account;
  /** Holds the machine's lock for as long as the harness runs. */
  lock(purpose: string, patienceS?: number): Promise<void>;
  /** Where the harness's folder `dir` is on this host, with at least these files in and around it. */
  copyOf(dir: string, files: string[]): Promise<string>;
  start(command: Command, options?: StartOptions): Process;
  /** host:port that nothing listens on. */
  freeAddress(): Promise<string>;
  /**
   * A new folder, on a disk if there is one, that goes away with the harness at the latest. One `forOthers` lies where
   * another user can get to it, once it is theirs.
   */
  scratchDir(forOthers?: boolean): Promise<string>;
  removeScratch(dir: string): Promise<void>;
  cpuTimes(cpus: number[]): Promise<CpuTimes>;
  /** What the harness itself has used on this host. */
  ownCpuS(): Promise<number>;
  /** Keeps that use to some CPUs. */
  pinSelf(cpus: number[]): Promise<void>;
  /** These three are asked from this host, since the harness may reach it over SSH alone. */
  answers(address: string, readyPath?: string, tls?: boolean): Promise<boolean>;
  keepsConnection(address: string): Promise<boolean>;
  ask(asked: Asked, path: string, patienceMs: number, options?: AskOptions): Promise<Reply>;
  /** Through the interface that has its address. */
  networkBytes(): Promise<[sent: number, received: number]>;
  /** Gives the host:port for one `probeLink` from another host. */
  awaitProbe(): Promise<string>;
  probeLink(address: string): Promise<LinkFigures>;
}

/** The parties to a measurement. Each has a host and CPUs of its own, which it may share with another. */
export const ROLES = ['server', 'generator', 'services'] as const;
export type Role = (typeof ROLES)[number];
