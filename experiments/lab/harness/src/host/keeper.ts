/** Starts a command under a keeper (keeper.pl), which holds its whole tree of processes together. */
import { type ChildProcess, spawn } from 'node:child_process';
import type { Socket } from 'node:net';
import { constants } from 'node:os';
import { createInterface } from 'node:readline';
import { fileURLToPath } from 'node:url';
import which from 'which';
import { LabFault } from '../errors.ts';
import { type Command, KEEPER_LOST, type StartOptions } from './host.ts';
import { readStat } from './procfs.ts';
import { ProcessTree } from './tree.ts';
import { guard } from './watchdog.ts';

const SCRIPT = fileURLToPath(new URL('keeper.pl', import.meta.url));
/** The number of the system call prctl. Newer architectures, such as arm64 and RISC-V, all have the same. */
const SYS_PRCTL = { x64: 157, ia32: 172, arm: 172, s390x: 172, ppc64: 171 }[process.arch as string] ?? 167;

export interface Kept extends Pick<ChildProcess, 'stdin' | 'stdout'> {
  tree: ProcessTree;
  /** Settles once the command has a process, or never will. */
  started: Promise<unknown>;
  /** Settles with how the command ended, once nothing of it is left. */
  ended: Promise<string>;
  dropGrace(): void;
  kill(): void;
}

function describeStatus(waitStatus: number): string {
  const signal = waitStatus & 0x7f;
  if (signal === 0) return `status ${waitStatus >> 8}`;
  return `signal ${Object.entries(constants.signals).find(([, number]) => number === signal)?.[0] ?? signal}`;
}

function spawnKeeper({ argv, cwd, env, inherit }: Command, options: StartOptions, log: number): ChildProcess {
  const { cpus, talk, mayDetach, graceS = 0 } = options;
  const perl = which.sync('perl', { nothrow: true });
  if (!perl) throw new LabFault('Perl is needed to start programs, and is not on the PATH.');
  const inherited = Object.entries(process.env).filter(([name]) => inherit?.includes(name) ?? true);
  const variables = [...inherited, ...Object.entries(env ?? {})].map(([name, value]) => [`_${name}`, value]);
  const command = cpus ? ['taskset', '-c', cpus.join(), ...argv] : argv;
  // Detached, so that a signal to the harness's whole process group spares it.
  return spawn(perl, [SCRIPT, String(SYS_PRCTL), mayDetach ? '1' : '0', String(graceS), ...command], {
    cwd,
    env: Object.fromEntries(variables) as NodeJS.ProcessEnv,
    detached: true,
    stdio: talk ? ['pipe', 'pipe', log, 'pipe'] : ['ignore', log, log, 'pipe'],
  });
}

/** `log` is an open file. */
export function startKept(command: Command, options: StartOptions, log: number): Kept {
  const keeper = spawnKeeper(command, options, log);
  const { pid, stdin, stdout } = keeper;
  const tree = new ProcessTree(pid);
  if (pid === undefined) {
    const ended = new Promise<string>((resolve) =>
      keeper.on('error', ({ code }: NodeJS.ErrnoException) =>
        resolve(code === 'ENOENT' ? `${code} on starting in ${command.cwd}` : `${KEEPER_LOST} (${code})`),
      ),
    );
    return { stdin, stdout, tree, started: ended, ended, dropGrace: () => undefined, kill: () => undefined };
  }

  const release = guard({ pid, startTicks: readStat(`/proc/${pid}`)!.startTicks });
  const line = keeper.stdio[3] as Socket;
  const reports = createInterface({ input: line }).on('error', () => undefined);
  line.on('error', () => undefined);
  let exit: string | undefined;
  reports.on('line', (report) => {
    // The first look makes the command known, in case its keeper is killed.
    if (report === 'started') tree.members();
    else exit = describeStatus(Number(report.split(' ')[1]));
  });
  const silent = new Promise((resolve) => line.on('close', resolve));
  const gone = new Promise<string>((resolve) =>
    keeper.on('exit', (code, signal) => {
      tree.close(code !== 0);
      release();
      resolve(signal ? `signal ${signal}` : `status ${code}`);
    }),
  );
  const ended = Promise.all([gone, silent]).then(([own]) => exit ?? `${KEEPER_LOST} (${own})`);
  const started = Promise.race([ended, new Promise((resolve) => reports.once('line', resolve))]);
  const dropGrace = (): void => void line.write('.');
  return { stdin, stdout, tree, started, ended, dropGrace, kill: () => void line.end() };
}
