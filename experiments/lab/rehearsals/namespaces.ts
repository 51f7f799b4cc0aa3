/** Network namespaces on one bridge, each with a real sshd. They stand in for machines, and need root. */
import path from 'node:path';
import { type ChildProcess, execFileSync, spawn } from 'node:child_process';
import { existsSync, mkdirSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { setTimeout as sleep } from 'node:timers/promises';
import { stringify } from 'yaml';
import { answers } from '../harness/src/host/answers.ts';
import { ROLES, type Role } from '../harness/src/host/host.ts';
import { send } from '../harness/src/host/leftovers.ts';
import { readStat } from '../harness/src/host/procfs.ts';
import { needTools } from '../harness/src/tools/install.ts';
import { toolDir } from '../harness/src/tools/tools.ts';

/** Of the range that RFC 2544 keeps for benchmarks. */
const SUBNET = `198.18.${process.pid % 250}`;
const BRIDGE = `lb${process.pid}`;
/** The port of an sshd under which the machine calls itself a 32-bit one. */
export const FOREIGN_PORT = 2232;
/** It gets its own users and its own /run, so that the real ones stay as they are. */
const START =
  'mount --bind "$1" /etc/passwd && mount -t tmpfs none /run && mkdir /run/sshd && shift && exec "$@"';

const run = (...[program, ...args]: string[]): string => execFileSync(program!, args, { encoding: 'utf8' });
const nameOf = (role: Role): string => `${BRIDGE}-${ROLES.indexOf(role)}`;
export const addressOf = (role: Role): string => `${SUBNET}.${ROLES.indexOf(role) + 2}`;
export const inside = (role: Role, ...argv: string[]): string =>
  run('ip', 'netns', 'exec', nameOf(role), ...argv);

export class Namespaces {
  readonly dir = mkdtempSync(path.join(tmpdir(), 'loadbearing-hosts-'));
  private readonly undo: string[][] = [];
  private readonly daemons: ChildProcess[] = [];

  /** As awkward a path as a shell can meet. */
  homeOf(role: Role): string {
    return path.join(this.dir, `the ${role}'s "home" $HOME`);
  }

  async open(): Promise<void> {
    if (process.getuid!() !== 0)
      throw new Error('This rehearsal makes network namespaces, which needs root.');
    const { sshd } = await needTools(['ip', 'ssh', 'sshd']);
    if (run('ip', 'route', 'show', 'root', `${SUBNET}.0/24`))
      throw new Error(`${SUBNET}.0/24 is in use here.`);
    for (const key of ['host', 'user'])
      run('ssh-keygen', '-q', '-t', 'ed25519', '-N', '', '-f', path.join(this.dir, key));
    this.make(['link', 'add', BRIDGE, 'type', 'bridge'], ['link', 'delete', BRIDGE]);
    run('ip', 'address', 'add', `${SUBNET}.1/24`, 'dev', BRIDGE);
    run('ip', 'link', 'set', BRIDGE, 'up');
    for (const role of ROLES) {
      const name = nameOf(role);
      this.make(['netns', 'add', name], ['netns', 'delete', name]);
      this.make(
        ['link', 'add', name, 'type', 'veth', 'peer', 'name', 'eth0', 'netns', name],
        ['link', 'delete', name],
      );
      run('ip', 'link', 'set', name, 'master', BRIDGE, 'up');
      inside(role, 'ip', 'address', 'add', `${addressOf(role)}/24`, 'dev', 'eth0');
      for (const device of ['lo', 'eth0']) inside(role, 'ip', 'link', 'set', device, 'up');
      mkdirSync(this.homeOf(role));
      await this.startDaemon(role, 22, [sshd.file]);
    }
    await this.startDaemon('services', FOREIGN_PORT, ['setarch', 'linux32', sshd.file]);
  }

  private make(command: string[], undo: string[]): void {
    run('ip', ...command);
    this.undo.unshift(undo);
  }

  /** One more way into a role's host, with this login shell and a home with these files. Gives its entry in a hosts file. */
  async login(role: Role, shell: string, files: Record<string, string>): Promise<object> {
    const home = mkdtempSync(path.join(this.dir, 'home-'));
    for (const [name, text] of Object.entries(files)) {
      mkdirSync(path.dirname(path.join(home, name)), { recursive: true });
      writeFileSync(path.join(home, name), text, { mode: 0o755 });
    }
    const port = FOREIGN_PORT + this.daemons.length;
    await this.startDaemon(role, port, [(await needTools(['sshd'])).sshd.file], `${home}:${shell}`);
    return { ssh: `ssh://${addressOf(role)}:${port}`, address: addressOf(role) };
  }

  private async startDaemon(
    role: Role,
    port: number,
    program: string[],
    homeAndShell = `${this.homeOf(role)}:/bin/sh`,
  ): Promise<void> {
    const [passwd, config] = ['passwd', 'sshd'].map((name) =>
      path.join(this.dir, `${name}-${role}-${port}`),
    ) as [string, string];
    const others = readFileSync('/etc/passwd', 'utf8').replace(/^(root|sshd):.*\n/gm, '');
    writeFileSync(passwd, `root:*:0:0::${homeAndShell}\nsshd:*:65533:65534::/run/sshd:/bin/false\n${others}`);
    // Newer versions are several programs, which an unpacked copy has elsewhere than it expects.
    const parts = Object.entries({ SshdSessionPath: 'sshd-session', SshdAuthPath: 'sshd-auth' })
      .map(([option, name]) => [option, path.join(toolDir('sshd'), 'usr/lib/openssh', name)] as const)
      .filter(([, file]) => program.at(-1)!.startsWith(toolDir('sshd')) && existsSync(file));
    const options = [
      `ListenAddress ${addressOf(role)}:${port}`,
      `HostKey ${this.dir}/host`,
      `AuthorizedKeysFile ${this.dir}/user.pub`,
      ...[
        'PasswordAuthentication no',
        'KbdInteractiveAuthentication no',
        'StrictModes no',
        'UsePAM no',
        'PidFile none',
      ],
      `SetEnv "PATH=${process.env.PATH}"`,
      'LogLevel ERROR',
      ...parts.map((part) => part.join(' ')),
    ];
    writeFileSync(config, `${options.join('\n')}\n`);
    const argv = [
      'netns',
      'exec',
      nameOf(role),
      'unshare',
      '--mount',
      'sh',
      '-c',
      START,
      'sh',
      passwd,
      ...program,
      '-D',
      '-e',
      '-f',
      config,
    ];
    const daemon = spawn('ip', argv, { stdio: ['ignore', 'ignore', 'inherit'] });
    this.daemons.push(daemon);
    for (
      const deadline = Date.now() + 30_000;
      !(await answers(`${addressOf(role)}:${port}`));
      await sleep(20)
    )
      if ((daemon.exitCode ?? daemon.signalCode) !== null || Date.now() > deadline)
        throw new Error('sshd did not start, or its namespace cannot be reached.');
  }

  /** Each role on its own host, but for `changes`. The name "stranger" leads to a host whose key is not known. */
  hostsFile(changes: Partial<Record<Role, object>> = {}): string {
    const file = path.join(mkdtempSync(path.join(this.dir, 'call-')), 'hosts.yaml');
    const config = [
      ...ROLES.map((role) => `Host ${role}-box\n  HostName ${addressOf(role)}`),
      `Host foreign\n  HostName ${addressOf('services')}\n  Port ${FOREIGN_PORT}`,
      `Host stranger\n  HostName ${addressOf('services')}\n  HostKeyAlias unknown`,
      `Host *\n  User root\n  IdentityFile ${this.dir}/user\n  IdentitiesOnly yes\n  HostKeyAlias known`,
      `  UserKnownHostsFile ${this.dir}/known_hosts\n  GlobalKnownHostsFile none\n`,
    ];
    writeFileSync(
      path.join(this.dir, 'known_hosts'),
      `known ${readFileSync(path.join(this.dir, 'host.pub'), 'utf8')}`,
    );
    writeFileSync(path.join(path.dirname(file), 'ssh config'), config.join('\n'));
    const all = Object.fromEntries(
      ROLES.map((role) => [role, { ssh: `${role}-box`, address: addressOf(role) }]),
    );
    writeFileSync(file, stringify({ ...all, ...changes, sshConfig: 'ssh config' }));
    return file;
  }

  /** Packets are dropped, and neither side is told. */
  setLink(role: Role, isUp: boolean): void {
    run('ip', 'link', 'set', nameOf(role), ...(isUp ? ['master', BRIDGE] : ['nomaster']));
  }

  private pidsOn(role: Role): number[] {
    return run('ip', 'netns', 'pids', nameOf(role)).split('\n').filter(Boolean).map(Number);
  }

  /** All that runs on the hosts, but sshd. */
  processes(): { role: Role; name: string; state: string }[] {
    return ROLES.flatMap((role) =>
      this.pidsOn(role).flatMap((pid) => {
        const stat = readStat(`/proc/${pid}`);
        return stat && !stat.name.startsWith('sshd') ? { role, name: stat.name, state: stat.state } : [];
      }),
    );
  }

  close(): void {
    for (const daemon of this.daemons) daemon.kill('SIGKILL');
    // Whatever is in these namespaces descends from the daemons.
    for (const role of ROLES.filter((each) => this.undo.some((command) => command.includes(nameOf(each)))))
      for (const pid of this.pidsOn(role)) send(pid, 'SIGKILL');
    for (const command of this.undo) run('ip', ...command);
    rmSync(this.dir, { recursive: true, force: true });
  }
}
