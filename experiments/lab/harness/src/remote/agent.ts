/** The harness's stand-in on another host: what `LocalHost` does, on request. It lives for one SSH session. */
import os from 'node:os';
import { readFileSync, readlinkSync } from 'node:fs';
import type { Account, Command, Process, StartOptions } from '../host/host.ts';
import { interfaceOf } from '../host/link-probe.ts';
import { ownAccount } from '../host/local.ts';
import { lockHolder } from '../host/lock.ts';
import { type Machine, describeMachine } from '../host/machine.ts';
import { installCommands } from '../tools/advice.ts';
import { type Equipped, EquippedLocalHost } from '../tools/equipped.ts';
import { findTool } from '../tools/find.ts';
import { thisSystem } from '../tools/system.ts';
import { TOOLS, type ToolName } from '../tools/tools.ts';

export interface Facts {
  machine: Machine;
  account: Account;
  hostName: string;
  /** The same for two destinations that lead to one machine. */
  identity: string;
  hasAddress: boolean;
  heldBy?: string;
}

export function ownIdentity(): string {
  return readFileSync('/proc/sys/kernel/random/boot_id', 'utf8') + readlinkSync('/proc/self/ns/net');
}

export async function factsOf(address: string): Promise<Facts> {
  return {
    machine: describeMachine(),
    account: ownAccount(),
    hostName: os.hostname(),
    identity: ownIdentity(),
    hasAddress: interfaceOf(address) !== undefined,
    heldBy: await lockHolder(),
  };
}

/** Looks, and installs nothing. */
export function lacking(names: ToolName[]): { missing: ToolName[]; commands: string[] } {
  const missing = names.filter((name) => !findTool(TOOLS[name]));
  return { missing, commands: installCommands(missing, thisSystem()) };
}

type MethodOf<T> = {
  [Key in keyof T]: T[Key] extends (...args: never[]) => Promise<unknown> ? Key : never;
}[keyof T];
export type HostMethod = Exclude<MethodOf<Equipped>, 'copyOf'>;
export type ProcessMethod = MethodOf<Process>;

/** What the agent tells the harness. */
export interface Reports {
  /** Null ends the output. */
  output(id: number, text: string | null): void;
  ended(id: number, exit: string, logTail: string): void;
}

export interface Agent {
  ping(): void;
  facts(): Promise<Facts>;
  lacking: typeof lacking;
  onHost(method: HostMethod, args: unknown[]): Promise<unknown>;
  start(id: number, command: Command, options: StartOptions): void;
  /** Null ends the input. */
  input(id: number, text: string | null): void;
  onProcess(id: number, method: ProcessMethod, args: unknown[]): Promise<unknown>;
  logTail(id: number): string;
}

function invoke(target: object, method: string, args: unknown[]): Promise<unknown> {
  const methods = target as Record<string, (...args: unknown[]) => Promise<unknown>>;
  return methods[method]!(...args.map((arg) => arg ?? undefined));
}

export function agentAt(address: string, reports: () => Reports, ping: () => void): Agent {
  const host = new EquippedLocalHost(address);
  const processes = new Map<number, Process>();
  return {
    ping,
    lacking,
    facts: () => factsOf(address),
    onHost: (method, args) => invoke(host, method, args),
    start(id, command, options) {
      const child = host.start(command, options);
      processes.set(id, child);
      child.stdout?.setEncoding('utf8').on('data', (text: string) => reports().output(id, text));
      child.stdout?.on('close', () => reports().output(id, null));
      void child.ended.then((exit) => reports().ended(id, exit, child.logTail()));
    },
    input(id, text) {
      const { stdin } = processes.get(id)!;
      if (text === null) stdin?.end();
      else stdin?.write(text);
    },
    onProcess: (id, method, args) => invoke(processes.get(id)!, method, args),
    logTail: (id) => processes.get(id)!.logTail(),
  };
}
