/** A host that has been reached, found fit, and given the agent. */
import os from 'node:os';
import path from 'node:path';
import { createInterface } from 'node:readline';
import type { BirpcReturn } from 'birpc';
import { describeRoles } from '#analysis';
import { LabFault, UsageError } from '../errors.ts';
import { compareVersions } from '../tools/find.ts';
import type { Agent, Reports } from './agent.ts';
import { AGENT_FILE, agentBundle } from './bundle.ts';
import { HEARTBEAT, openChannel } from './channel.ts';
import { Copies } from './copies.ts';
import type { HostEntry } from './hosts-file.ts';
import { Ssh } from './ssh.ts';

const LEAST_NODE = '20.19';
/** A line each. */
const HELLO = `uname -sm; printf '%s\\n' "\${XDG_CACHE_HOME:-$HOME/.cache}" "$(node -v 2>/dev/null)"
for each in perl tar taskset; do command -v $each >/dev/null || printf '%s ' $each; done; echo .`;
const START_AGENT = 'exec node "$1" "$2" 3<&0 4>&1 </dev/null >&2';
/** The longest that an agent may leave the heartbeat unanswered. It answers nothing while it installs tools. */
const SILENCE_S = { usual: 90, installing: 3600 };

export interface Session {
  agent: BirpcReturn<Agent, Reports>;
  /** Settles when it is over, with the error that its calls then give. */
  ended: Promise<LabFault>;
  /** Gives the agent time for a call that may install tools. */
  whileInstalling<T>(call: Promise<T>): Promise<T>;
  close(): void;
}

export class Connection {
  private constructor(
    private readonly ssh: Ssh,
    readonly address: string,
    readonly copies: Copies,
    private readonly agentFile: string,
  ) {}

  get name(): string {
    return this.ssh.name;
  }

  static async open(
    { roles, ssh: destination, address }: HostEntry,
    sshConfig?: string,
  ): Promise<Connection> {
    const name = `the host of ${describeRoles(roles)} (${destination})`;
    const ssh = await Ssh.connect(name, destination!, sshConfig);
    const [system, cache, node, missing] = (await ssh.run('Looking around', HELLO)).trimEnd().split('\n');
    const own = `Linux ${os.machine()}`;
    if (system !== own)
      throw new UsageError(
        `Cannot use ${name}: it is ${system}, and programs are built here, for ${own}. Run from a machine like it.`,
      );
    const lacks = [
      ...(compareVersions(node!.slice(1), LEAST_NODE) < 0 ? [`Node ${LEAST_NODE} or newer`] : []),
      ...missing!.split(' ').slice(0, -1),
    ];
    if (lacks.length > 0)
      throw new UsageError(
        `Cannot use ${name}: it lacks ${lacks.join(', ')}. Install that where a command sent over SSH finds it.`,
      );
    const copies = new Copies(ssh, path.join(cache!, 'loadbearing/copies'));
    const { dir, files } = await agentBundle();
    return new Connection(ssh, address!, copies, path.join(await copies.of(dir, files), AGENT_FILE));
  }

  /** The agent ends by itself if this process does not get to its timers for 20 s. */
  startAgent(reports: Reports): Session {
    const child = this.ssh.session(START_AGENT, this.agentFile, this.address);
    createInterface({ input: child.stderr }).on('line', (line) => console.error(`On ${this.name}: ${line}`));
    const agent = openChannel<Agent, Reports>(child.stdout, child.stdin, reports);
    let [silentS, installations, why] = [0, 0, ''];
    // Counted, and not timed: while this process is held up, the answers wait unread.
    const heartbeat = setInterval(() => {
      agent.ping().then(
        () => (silentS = 0),
        () => undefined,
      );
      const mostS = installations > 0 ? SILENCE_S.installing : SILENCE_S.usual;
      if ((silentS += HEARTBEAT.everyMs / 1000) <= mostS) return;
      why = `: it gave no answer within ${mostS} s`;
      child.kill();
    }, HEARTBEAT.everyMs);
    const ended = child.closed.then(() => {
      const lost = new LabFault(`The connection to ${this.name} was lost${why}.`);
      clearInterval(heartbeat);
      agent.$close(lost);
      return lost;
    });
    const whileInstalling = <T>(call: Promise<T>): Promise<T> => {
      installations++;
      return call.finally(() => {
        installations--;
        silentS = 0;
      });
    };
    return { agent, ended, whileInstalling, close: () => child.stdin.end() };
  }

  /** For a few questions, with no process started. */
  async briefly<T>(work: (agent: Session['agent']) => Promise<T>): Promise<T> {
    const { agent, close } = this.startAgent({ output: () => undefined, ended: () => undefined });
    return work(agent).finally(close);
  }
}
