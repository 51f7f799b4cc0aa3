/** Another machine, through its agent. */
import { Failure, LabFault } from '../errors.ts';
import type { Account, Command, Process, StartOptions } from '../host/host.ts';
import type { Equipped } from '../tools/equipped.ts';
import type { HostMethod } from './agent.ts';
import type { Connection, Session } from './connection.ts';
import { RemoteProcess, type Via } from './remote-process.ts';

export class RemoteHost implements Equipped {
  readonly isRemote = true;
  readonly address: string;
  private readonly processes: RemoteProcess[] = [];
  private session?: Session;
  private lost?: LabFault;

  constructor(
    private readonly connection: Connection,
    readonly account: Account,
  ) {
    this.address = connection.address;
  }

  /** Not before the first call, since an installation on the harness's machine would leave the agent without a sign of life. */
  private open(): Session {
    const session = this.connection.startAgent({
      output: (id, text) => this.processes[id]!.noteOutput(text),
      ended: (id, exit, logTail) => this.processes[id]!.noteEnd(exit, logTail),
    });
    void session.ended.then((lost) => {
      this.lost = lost;
      for (const each of this.processes) each.noteLoss(lost);
    });
    return session;
  }

  private readonly via: Via = async (call) => {
    if (this.lost) throw this.lost;
    return call((this.session ??= this.open()).agent);
  };

  private remote<Method extends HostMethod>(method: Method): Equipped[Method] {
    return ((...args: unknown[]) => this.via((agent) => agent.onHost(method, args))) as Equipped[Method];
  }

  readonly lock = this.remote('lock');
  readonly freeAddress = this.remote('freeAddress');
  readonly scratchDir = this.remote('scratchDir');
  readonly cpuTimes = this.remote('cpuTimes');
  readonly ownCpuS = this.remote('ownCpuS');
  readonly answers = this.remote('answers');
  readonly keepsConnection = this.remote('keepsConnection');
  readonly ask = this.remote('ask');
  readonly networkBytes = this.remote('networkBytes');
  readonly awaitProbe = this.remote('awaitProbe');
  readonly probeLink = this.remote('probeLink');

  readonly needTools: Equipped['needTools'] = (names) =>
    this.via(() => this.session!.whileInstalling(this.remote('needTools')(names))).catch((error: Error) => {
      throw error instanceof LabFault ? error : new Failure(`On ${this.connection.name}: ${error.message}`);
    });

  /** These two are part of clearing up, which a host that is lost does by itself. */
  async removeScratch(dir: string): Promise<void> {
    if (!this.lost) await this.remote('removeScratch')(dir);
  }

  async pinSelf(cpus: number[]): Promise<void> {
    if (!this.lost) await this.remote('pinSelf')(cpus);
  }

  copyOf(dir: string, files: string[]): Promise<string> {
    return this.connection.copies.of(dir, files);
  }

  start(command: Command, options: StartOptions = {}): Process {
    const id = this.processes.length;
    const child = new RemoteProcess(id, this.via, options.talk);
    this.processes.push(child);
    this.via((agent) => agent.start(id, command, options)).catch((error: Error) => child.noteLoss(error));
    return child;
  }

  close(): void {
    this.session?.close();
  }
}
