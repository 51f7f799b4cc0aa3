/** One multiplexed connection of the system's OpenSSH. The user's keys, configuration and host-key checks all apply. */
import os from 'node:os';
import path from 'node:path';
import { spawn } from 'node:child_process';
import { existsSync, mkdtempSync } from 'node:fs';
import type { Socket } from 'node:net';
import type { Readable } from 'node:stream';
import { text } from 'node:stream/consumers';
import { setTimeout as sleep } from 'node:timers/promises';
import { LabFault, UsageError } from '../errors.ts';
import { guard } from '../host/watchdog.ts';
import { SshSession } from './session.ts';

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
/** For logging in, and for a short command. */
const PATIENCE_S = 60;

const optionsOf = (options: string[]): string[] => options.flatMap((option) => ['-o', option]);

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
    const end = guard(master.pid!);
    master.on('exit', end);
    const said = text(master.stderr);
    for (const deadline = performance.now() + PATIENCE_S * 1000; !existsSync(socket);) {
      if ((master.exitCode ?? master.signalCode) !== null)
        throw new UsageError(explain(name, destination, await said));
      if (performance.now() > deadline) {
        end();
        throw new UsageError(explain(name, destination, `Logging in took over ${PATIENCE_S} s.`));
      }
      await sleep(20);
    }
    master.unref();
    (master.stderr as Socket).unref();
    return new Ssh(name, args);
  }

  /** Runs a script of `sh`, whose $1, $2 and so on are `words`. */
  session(script: string, ...words: string[]): SshSession {
    return new SshSession([...optionsOf(SESSION_OPTIONS), ...this.args], script, words);
  }

  /** To its end, and gives its output. It has time for as long as it takes in its `input`. */
  async run(what: string, script: string, words: string[] = [], input?: Readable): Promise<string> {
    const session = this.session(script, ...words);
    let said = '';
    session.stderr.on('data', (data) => (said += data));
    const timer = setTimeout(() => {
      said += `it gave no answer within ${PATIENCE_S} s. Its login scripts must not wait for anything.`;
      session.kill();
    }, PATIENCE_S * 1000);
    if (input) input.on('data', () => timer.refresh()).pipe(session.stdin);
    else session.stdin.end();
    const [output, status] = await Promise.all([text(session.stdout), session.closed]);
    clearTimeout(timer);
    if (status === 0 && session.hasBegun) return output;
    const cause = status === 255 ? 'the connection was lost' : 'its login shell did not run the command';
    throw new LabFault(`${what} failed on ${this.name}: ${said.trim() || cause}`);
  }
}
