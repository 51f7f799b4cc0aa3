/** One multiplexed connection of the system's OpenSSH. The user's keys, configuration and host-key checks all apply. */
import os from 'node:os';
import path from 'node:path';
import { type ChildProcessWithoutNullStreams, spawn } from 'node:child_process';
import { once } from 'node:events';
import { existsSync, mkdtempSync } from 'node:fs';
import type { Socket } from 'node:net';
import type { Readable } from 'node:stream';
import { text } from 'node:stream/consumers';
import { setTimeout as sleep } from 'node:timers/promises';
import { LabFault, UsageError } from '../errors.ts';
import { guard } from '../host/watchdog.ts';

/** It never asks for a password or about a key, and gives up on a silent link after about 15 s. */
const MASTER_OPTIONS = [
  'BatchMode=yes',
  'ConnectTimeout=15',
  'ServerAliveInterval=4',
  'ServerAliveCountMax=3',
  'ControlPersist=no',
];
/** Without its master, a session would open a connection of its own. */
const SESSION_OPTIONS = ['ControlMaster=no', 'ProxyCommand=false', 'RemoteCommand=none'];

const optionsOf = (options: string[]): string[] => options.flatMap((option) => ['-o', option]);
/** ssh hands its command to the user's shell as one line. */
const quoted = (word: string): string => `'${word.replaceAll("'", `'\\''`)}'`;

function explain(name: string, destination: string, said: string): string {
  const advice = /Host key verification failed/.test(said)
    ? `Its host key is not known, or has changed. Check it, and accept it once with: ssh ${destination}`
    : `"ssh ${destination} true" must work without a question.`;
  return `Cannot connect to ${name}. ${advice}\n${said.trim().replace(/^/gm, '  | ')}`;
}

export class Ssh {
  private constructor(
    /** Such as: the host of the server (me@app-1). */
    readonly name: string,
    private readonly args: string[],
  ) {}

  /** The connection ends with the harness, however that ends. */
  static async connect(name: string, destination: string, configFile?: string): Promise<Ssh> {
    const dir = mkdtempSync(path.join(os.tmpdir(), 'loadbearing-ssh-'));
    guard(dir);
    const socket = path.join(dir, 'socket');
    const args = [...(configFile ? ['-F', configFile] : []), '-S', socket, '-T', '--', destination];
    const master = spawn('ssh', ['-M', '-N', ...optionsOf(MASTER_OPTIONS), ...args], {
      detached: true,
      stdio: ['ignore', 'ignore', 'pipe'],
    });
    master.on('exit', guard(master.pid!));
    const said = text(master.stderr);
    while (!existsSync(socket)) {
      if ((master.exitCode ?? master.signalCode) !== null)
        throw new UsageError(explain(name, destination, await said));
      await sleep(20);
    }
    master.unref();
    (master.stderr as Socket).unref();
    return new Ssh(name, args);
  }

  /** Runs a script of `sh`, whose $1, $2 and so on are `words`. */
  session(script: string, ...words: string[]): ChildProcessWithoutNullStreams {
    const command = ['sh', '-c', script, 'sh', ...words].map(quoted).join(' ');
    // Detached, so that Ctrl-C reaches the harness alone. It ends when its input closes.
    const child = spawn('ssh', [...optionsOf(SESSION_OPTIONS), ...this.args, command], { detached: true });
    child.stdin.on('error', () => undefined);
    return child;
  }

  /** To its end, and gives its output. */
  async run(what: string, script: string, words: string[] = [], input?: Readable): Promise<string> {
    const child = this.session(script, ...words);
    if (input) input.pipe(child.stdin);
    else child.stdin.end();
    const [output, said, [status]] = await Promise.all([
      text(child.stdout),
      text(child.stderr),
      once(child, 'close'),
    ]);
    if (status !== 0)
      throw new LabFault(`${what} failed on ${this.name}: ${said.trim() || 'the connection was lost'}`);
    return output;
  }
}
